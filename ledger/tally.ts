import { type Claim, isInGraph, Kind, NO_SUBJECT, SHOWN_KINDS, Status } from "./claim.ts";
import { activeEntity } from "./claims.ts";
import { type Db, list } from "./db.ts";
import type { Effect } from "./effect.ts";
import { totalsOf } from "./graph.ts";

/** What an entry does to one name. */
interface Change {
  hasOtherEntity: boolean;
  observations: number;
  relations: number;
}

type Counted = Pick<Claim, "kind" | "subject" | "object" | "origin">;

/** How many effects of each kind an entry has: under `op`, or `op kind` for those on a claim. */
export type Activity = Record<string, number>;

const NAMES_KEPT = 3;

/** Gathers what one entry adds up to, so that each row that sums it is written once. */
export class Tally {
  readonly #activity: Activity = {};
  readonly #origins = new Map<number, number[]>();
  readonly #named = new Set<number>();
  readonly #subjects = new Map<number, Change>();
  readonly #totals = { [Kind.entity]: 0, [Kind.observation]: 0, [Kind.relation]: 0 };

  /** Notes an effect for the log, which then need not read a large entry to describe it. */
  note(op: Effect["op"], claim?: Counted): void {
    const key = claim ? `${op} ${SHOWN_KINDS[claim.kind]}` : op;
    this.#activity[key] = (this.#activity[key] ?? 0) + 1;
    if (claim && claim.subject !== NO_SUBJECT) this.#named.add(claim.subject);
  }

  /** Counts a claim that takes on a status (1) or leaves it (-1). */
  count({ kind, subject, object, origin }: Counted, status: Status, change: 1 | -1): void {
    const byStatus = this.#origins.get(origin) ?? [];
    byStatus[status] = (byStatus[status] ?? 0) + change;
    this.#origins.set(origin, byStatus);
    if (status !== Status.ACTIVE || !isInGraph(kind)) return;
    this.#totals[kind] += change;
    const own = this.#changeOf(subject);
    if (kind === Kind.entity) own.hasOtherEntity = true;
    if (kind === Kind.observation) own.observations += change;
    if (object === null) return;
    own.relations += change;
    if (object !== subject) this.#changeOf(object).relations += change;
  }

  write(db: Db, seq: number): void {
    const [before, added] = [totalsOf(db), this.#totals];
    db.run("INSERT INTO activity VALUES (?, ?, ?, ?, ?, ?, ?, ?)", [
      seq,
      JSON.stringify(this.#activity),
      list([...this.#named].slice(0, NAMES_KEPT)),
      this.#named.size,
      before.entities + added[Kind.entity],
      before.observations + added[Kind.observation],
      before.relations + added[Kind.relation],
      this.#subjects.size > 0 ? seq : before.changed,
    ]);
    for (const [origin, byStatus] of this.#origins) {
      byStatus.forEach((claims, status) => {
        db.run(
          `INSERT INTO origin_counts VALUES (?, ?, ?, ?)
           ON CONFLICT DO UPDATE SET claims = claims + excluded.claims, entry = excluded.entry`,
          [origin, status, claims, seq],
        );
      });
    }
    for (const [name, change] of this.#subjects) writeSubject(db, name, change, seq);
  }

  #changeOf(name: number): Change {
    let change = this.#subjects.get(name);
    if (!change) {
      change = { hasOtherEntity: false, observations: 0, relations: 0 };
      this.#subjects.set(name, change);
    }
    return change;
  }
}

/** SQLite rewrites every index on a column that is set, so only what has changed is. */
function writeSubject(db: Db, name: number, change: Change, seq: number): void {
  const { hasOtherEntity, observations, relations } = change;
  const entity = hasOtherEntity ? activeEntity(db, name)?.n : null;
  db.run(
    `INSERT INTO subjects VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
       ${hasOtherEntity ? "entity = excluded.entity," : ""}
       ${relations ? "relations = relations + excluded.relations," : ""}
       observations = observations + excluded.observations, touched = excluded.touched`,
    [name, entity, observations, relations, seq],
  );
}
