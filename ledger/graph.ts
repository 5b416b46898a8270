import { Kind, Status } from "./claim.ts";
import { statusAt } from "./claims.ts";
import { type Db, EACH_LISTED, IN_LIST, LIMIT, list } from "./db.ts";

// The active claims as the reference sees them: a graph of entities and relations.

export interface Entity {
  readonly name: string;
  readonly entityType: string;
  readonly observations: string[];
}

export interface Relation {
  readonly from: string;
  readonly to: string;
  readonly relationType: string;
}

export interface Graph {
  readonly entities: Entity[];
  readonly relations: Relation[];
}

export interface Counts {
  readonly entities: number;
  readonly observations: number;
  readonly relations: number;
}

/** An active entity without its observations. `subject` is the id of its name. */
export interface EntityRow {
  readonly n: number;
  readonly subject: number;
  readonly name: string;
  readonly entityType: string;
  readonly observations: number;
  readonly relations: number;
}

export interface ObservationRow {
  readonly n: number;
  readonly text: string;
}

export interface RelationRow extends Relation {
  readonly n: number;
}

export function textOf(column: string): string {
  return `(SELECT text FROM texts WHERE id = ${column})`;
}

const ENTITY = `s.entity AS n, s.name AS subject, ${textOf("s.name")} AS name,
  ${textOf("(SELECT content FROM claim_rows WHERE n = s.entity)")} AS entityType,
  s.observations, s.relations`;
const ENTITIES_NAMED = `SELECT ${ENTITY} FROM ${EACH_LISTED} subjects s ON s.name = listed.value
  WHERE s.entity IS NOT NULL`;

const OBSERVATIONS = `SELECT n, ${textOf("c.content")} AS text FROM claim_rows c`;
const OF_ENTITY = `subject = ? AND status = ${Status.ACTIVE} AND kind = ${Kind.observation}`;
const OBSERVATION_TEXTS = `SELECT ${textOf("c.content")} FROM claim_rows c
  WHERE ${OF_ENTITY} ORDER BY n`;
const OBSERVATIONS_BEFORE = `${OBSERVATIONS} WHERE ${OF_ENTITY} AND n < ? ORDER BY n DESC ${LIMIT}`;

const RELATION = `n, ${textOf("c.subject")} AS "from", ${textOf("c.object")} AS "to",
  ${textOf("c.content")} AS relationType`;
const RELATIONS = `SELECT ${RELATION} FROM claim_rows c`;
const RELATIONS_AT = `SELECT ${RELATION} FROM ${EACH_LISTED} claim_rows c ON n = listed.value`;
const IS_RELATION = `status = ${Status.ACTIVE} AND kind = ${Kind.relation}`;

const [RELATIONS_FROM, RELATIONS_TO] = ["subject", "object"].map(
  (end) => `SELECT n FROM ${EACH_LISTED} claim_rows INDEXED BY claims_by_${end}
    ON ${end} = listed.value WHERE ${IS_RELATION}`,
);
const RELATIONS_TOUCHING = `${RELATIONS_FROM} UNION ALL ${RELATIONS_TO}`;

/** So many rows are read at once, which is quicker than one by one. They are few enough to hold. */
const PAGE = 64;

export function plainRelation({ from, to, relationType }: Relation): Relation {
  return { from, to, relationType };
}

/** How much is active, and the last entry that changed it. */
export function totalsOf(db: Db): Counts & { readonly changed: number } {
  return (
    db.row(`SELECT entities, observations, relations, changed FROM activity
      ORDER BY entry DESC LIMIT 1`) ?? { entities: 0, observations: 0, relations: 0, changed: 0 }
  );
}

export function allEntities(db: Db): Iterable<EntityRow> {
  return db.each(`SELECT ${ENTITY} FROM subjects s WHERE s.entity IS NOT NULL ORDER BY s.entity`);
}

export function entitiesNamed(db: Db, names: Iterable<number>): EntityRow[] {
  return db.rows<EntityRow>(ENTITIES_NAMED, list(new Set(names))).sort((a, b) => a.n - b.n);
}

/** The names of the entities that were touched last, or that have the most relations. */
export function foremostNames(db: Db, by: "touched" | "relations", count: number): number[] {
  return db.values(
    `SELECT name FROM subjects WHERE entity IS NOT NULL AND ${by} > 0
     ORDER BY ${by} DESC, name DESC ${LIMIT}`,
    count,
  );
}

export function observationTexts(db: Db, { subject, observations }: EntityRow): Iterable<string> {
  if (observations === 0) return [];
  return db[observations > PAGE ? "eachValue" : "values"]<string>(OBSERVATION_TEXTS, subject);
}

/** An entity's observations, newest first. It reads in pages, so many can be open at once. */
export function* newestObservations(db: Db, name: number): Generator<ObservationRow> {
  for (let before = Number.MAX_SAFE_INTEGER, size = 2; ; size = Math.min(size * 4, PAGE)) {
    const page = db.rows<ObservationRow>(OBSERVATIONS_BEFORE, name, before, size);
    yield* page;
    const last = page[size - 1];
    if (!last) return;
    before = last.n;
  }
}

export function observationAt(db: Db, n: number): ObservationRow {
  return db.row(`${OBSERVATIONS} WHERE n = ?`, n) as ObservationRow;
}

export function* relationsAt(db: Db, numbers: readonly number[]): Generator<RelationRow> {
  for (let at = 0; at < numbers.length; at += PAGE) {
    yield* db.rows<RelationRow>(RELATIONS_AT, list(numbers.slice(at, at + PAGE)));
  }
}

export function allRelations(db: Db, order: "ASC" | "DESC" = "ASC"): Iterable<RelationRow> {
  return db.each(
    `${RELATIONS} INDEXED BY active_relations WHERE ${IS_RELATION} ORDER BY n ${order}`,
  );
}

/** The numbers of the active relations with either end among these names, oldest first. */
export function relationsTouching(db: Db, names: readonly number[]): number[] {
  if (names.length === 0) return [];
  const bound = list(names);
  return [...new Set(db.values<number>(RELATIONS_TOUCHING, bound, bound))].sort((a, b) => a - b);
}

/** The same with both ends among them. */
export function relationsAmong(db: Db, names: readonly number[]): number[] {
  const bound = list(names);
  return db.values(`${RELATIONS_FROM} AND object ${IN_LIST} ORDER BY n`, bound, bound);
}

const WAS_ACTIVE = `c.entry <= @seq AND ${statusAt("@seq")} = ${Status.ACTIVE}`;

/** The entities as they stood just after an entry, less what has been erased since. */
export function* entitiesAsOf(db: Db, seq: number): Generator<Entity> {
  const entities = db.each<Omit<EntityRow, "observations" | "relations">>(
    `SELECT n, subject, ${textOf("c.subject")} AS name, ${textOf("c.content")} AS entityType
     FROM claim_rows c WHERE kind = ${Kind.entity} AND ${WAS_ACTIVE} ORDER BY n`,
    { seq },
  );
  for (const { subject, name, entityType } of entities) {
    const observations = db.values<string>(
      `SELECT ${textOf("c.content")} FROM claim_rows c
       WHERE subject = @subject AND kind = ${Kind.observation} AND ${WAS_ACTIVE} ORDER BY n`,
      { seq, subject },
    );
    yield { name, entityType, observations };
  }
}

export function* relationsAsOf(db: Db, seq: number): Generator<Relation> {
  const sql = `${RELATIONS} WHERE kind = ${Kind.relation} AND ${WAS_ACTIVE} ORDER BY n`;
  for (const row of db.each<RelationRow>(sql, { seq })) yield plainRelation(row);
}
