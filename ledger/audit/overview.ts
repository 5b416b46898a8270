import { headOf } from "../chain.ts";
import { Status } from "../claim.ts";
import { type Db, LIMIT, sqlLimit } from "../db.ts";
import { type Counts, textOf, totalsOf } from "../graph.ts";
import { ERASED_MARK } from "../texts.ts";

export interface Subject {
  readonly id: string;
  readonly name: string;
  readonly type: string;
  readonly observations: number;
  readonly relations: number;
  readonly touched_at: string;
}

/** The active entities, the last touched first. */
export function subjects(db: Db, limit: number): Subject[] {
  return db.rows(
    `SELECT printf('%012x', c.id) AS id, ${textOf("s.name")} AS name, ${textOf("c.content")} AS type,
       observations, relations, (SELECT time FROM entries WHERE seq = touched) AS touched_at
     FROM subjects s CROSS JOIN claim_rows c ON c.n = entity WHERE entity IS NOT NULL
     ORDER BY touched DESC, s.name DESC ${LIMIT}`,
    sqlLimit(limit),
  );
}

/** How many of the claims that a party was the first to assert have each status. */
export interface Share {
  readonly name: string;
  readonly active: number;
  readonly retracted: number;
  readonly superseded: number;
  readonly erased: number;
}

export interface Stats extends Counts {
  readonly entries: number;
  readonly by_asserter: Share[];
  readonly by_client: Share[];
  readonly by_source: Share[];
}

export function stats(db: Db): Stats {
  const sharesBy = (column: string, name = column): Share[] =>
    db.rows(`SELECT ${name} AS name,
        sum(claims * (status = ${Status.ACTIVE})) AS active,
        sum(claims * (status = ${Status.RETRACTED})) AS retracted,
        sum(claims * (status = ${Status.SUPERSEDED})) AS superseded,
        sum(claims * (status = ${Status.ERASED})) AS erased
      FROM origin_counts JOIN origins ON id = origin WHERE ${column} IS NOT NULL
      GROUP BY ${column} ORDER BY active DESC, name`);
  const { entities, observations, relations } = totalsOf(db);
  return {
    entries: headOf(db).seq,
    entities,
    observations,
    relations,
    by_asserter: sharesBy("asserter"),
    by_client: sharesBy("client"),
    by_source: sharesBy("source", `coalesce(${textOf("source")}, '${ERASED_MARK}')`),
  };
}
