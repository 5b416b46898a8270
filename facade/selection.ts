import { type Claim, Kind, Status } from "../ledger/claim.ts";
import { type Db, EACH_LISTED, list } from "../ledger/db.ts";
import {
  allEntities,
  allRelations,
  type Counts,
  type EntityRow,
  entitiesNamed,
  foremostNames,
  type RelationRow,
  relationsAt,
  relationsTouching,
  totalsOf,
} from "../ledger/graph.ts";
import { textsHolding } from "../ledger/search.ts";
import { textId } from "../ledger/texts.ts";

/** The part of the graph that a read asks for. Nothing is loaded before it is needed. */
export interface Selection {
  /** Its entities, in the reference's order. */
  entities(): Iterable<EntityRow>;
  relations(order?: "ASC" | "DESC"): Iterable<RelationRow>;
  counts(): Counts;
  /** At least `count` of its entities if it has as many, those most worth showing first. */
  ranked(count: number): EntityRow[];
  /** The claims to keep before any other, if it must be cut. */
  pinned(): Claim[];
  /** The numbers of the observations that matched, by their entity's name. */
  readonly matches?: ReadonlyMap<number, readonly number[]>;
}

/** Flattens the top of each ranking, so that being good in both beats being first in one. */
const RANK_OFFSET = 20;

export function wholeGraph(db: Db): Selection {
  let pinned: Claim[] | undefined;
  return {
    entities: () => allEntities(db),
    relations: (order) => allRelations(db, order),
    counts: () => totalsOf(db),
    pinned: () => (pinned ??= operatorClaims(db)),
    ranked(count) {
      const scores = new Map(this.pinned().map(({ subject }) => [subject, 1]));
      for (const by of ["touched", "relations"] as const) {
        foremostNames(db, by, count).forEach((name, rank) => {
          scores.set(name, (scores.get(name) ?? 0) + 1 / (RANK_OFFSET + rank));
        });
      }
      const score = (name: number): number => scores.get(name) ?? 0;
      // A pinned claim's subject need not be an entity, so those do not count.
      const best = [...scores.keys()]
        .sort((a, b) => score(b) - score(a))
        .slice(0, count + this.pinned().length);
      return entitiesNamed(db, best).sort((a, b) => score(b.subject) - score(a.subject));
    },
  };
}

function operatorClaims(db: Db): Claim[] {
  return db.rows(`SELECT * FROM claim_rows WHERE status = ${Status.ACTIVE} AND n IN (
    SELECT claim FROM citations INDEXED BY operator_citations WHERE operator AND withdrawn IS NULL
  ) ORDER BY n DESC`);
}

export function named(db: Db, names: readonly string[]): Selection {
  const ids = names.flatMap((name) => textId(db, name) ?? []);
  return around(db, entitiesNamed(db, ids));
}

/** As one piece of JSON, since a common word has many, and each row is dear to hand over. */
const CLAIMS_SAYING = `SELECT json_group_array(json_array(n, kind, subject))
  FROM ${EACH_LISTED} claim_rows INDEXED BY claims_by_content ON content = listed.value
  WHERE kind <= ${Kind.observation} AND status = ${Status.ACTIVE}`;

export function matching(db: Db, query: string): Selection {
  if (query === "") return around(db, [...allEntities(db)]);
  const texts = textsHolding(db, query);
  const claims = db.value(CLAIMS_SAYING, list(texts));
  const matches = new Map<number, number[]>();
  for (const [n, kind, subject] of JSON.parse(claims as string) as [number, Kind, number][]) {
    if (!matches.has(subject)) matches.set(subject, []);
    if (kind === Kind.observation) matches.get(subject)?.push(n);
  }
  // A text that matched may also be a name.
  return { ...around(db, entitiesNamed(db, [...texts, ...matches.keys()])), matches };
}

/** These entities, and the relations with either end among them. */
export function around(db: Db, entities: EntityRow[]): Selection {
  const names = entities.filter(({ relations }) => relations > 0).map(({ subject }) => subject);
  const relations = relationsTouching(db, names);
  return {
    entities: () => entities,
    relations: (order) => relationsAt(db, order === "DESC" ? relations.toReversed() : relations),
    counts: () => ({
      entities: entities.length,
      observations: entities.reduce((sum, { observations }) => sum + observations, 0),
      relations: relations.length,
    }),
    ranked: () => entities,
    pinned: () => [],
  };
}
