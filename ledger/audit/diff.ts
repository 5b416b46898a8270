import { Status } from "../claim.ts";
import { type ClaimView, recordedStatusAt, viewOf } from "../claims.ts";
import { type Db, sqlLimit } from "../db.ts";
import { isAssertedAfter } from "./query.ts";

/** A claim as it is today, and what happened to it between two moments. */
export interface Change extends ClaimView {
  readonly change: "added" | "reinstated" | "retracted" | "superseded" | "erased";
}

const VERBS = {
  [Status.ACTIVE]: "reinstated",
  [Status.RETRACTED]: "retracted",
  [Status.SUPERSEDED]: "superseded",
  [Status.ERASED]: "erased",
} as const;

const CHANGED = `SELECT n, false AS isNew, ${recordedStatusAt("@to")} AS after FROM claim_rows c
  WHERE n IN (SELECT claim FROM changes WHERE entry > @from AND entry <= @to)
    AND entry <= @from AND after <> ${recordedStatusAt("@from")}
  UNION ALL SELECT n, true, ${Status.ACTIVE} FROM claim_rows c
  WHERE ${isAssertedAfter("@from")} AND entry <= @to
    AND ${recordedStatusAt("@to")} = ${Status.ACTIVE}`;

/** What differs between the state just after one entry and just after a later one. */
export function diff(db: Db, from: number, to: number, limit: number): Change[] {
  return db
    .rows<{ n: number; isNew: number; after: Status }>(`${CHANGED} ORDER BY n LIMIT @limit + 0`, {
      from,
      to,
      limit: sqlLimit(limit),
    })
    .map(({ n, isNew, after }) => ({ change: isNew ? "added" : VERBS[after], ...viewOf(db, n) }));
}

export function countChanges(db: Db, from: number, to: number): number {
  return db.count(`SELECT count(*) FROM (${CHANGED})`, { from, to });
}
