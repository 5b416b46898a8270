import { claimAt, lastClaim } from "../../ledger/claims.ts";
import type { Db } from "../../ledger/db.ts";

export interface Moments {
  /** The first and last instants at which a claim may have been said. */
  readonly since?: string;
  readonly until?: string;
  /** The entry just after which it must have been active. */
  readonly asOf?: number;
}

/** The claims from one number to another. */
export interface Stretch {
  readonly first: number;
  readonly last: number;
}

/** Outside this stretch, no claim was said or believed at these moments. */
export function stretchOf(db: Db, { since, until, asOf }: Moments): Stretch {
  const last = claimsUpTo(db, asOf);
  if (!since && !until) return { first: 1, last };
  // Clocks step back and dates are as given, so neither can be searched by halves.
  const ends = (key: string, table: string, time: string): Stretch | undefined => {
    const sql = `SELECT ${key} FROM ${table} WHERE ${time} BETWEEN ? AND ? ORDER BY ${key}`;
    const period = [since || "0000", until || "9999-13"];
    const first = db.count(`${sql} LIMIT 1`, period);
    return first ? { first, last: db.count(`${sql} DESC LIMIT 1`, period) } : undefined;
  };
  const entries = ends("seq", "entries", "time");
  const stretches = [
    entries && { first: claimsUpTo(db, entries.first - 1) + 1, last: claimsUpTo(db, entries.last) },
    ends("claim", "settings", "date"),
  ].filter((each) => each !== undefined);
  return {
    first: Math.min(last + 1, ...stretches.map((each) => each.first)),
    last: Math.min(last, Math.max(0, ...stretches.map((each) => each.last))),
  };
}

/** How many claims there were just after an entry, or are now. No index holds their entries. */
function claimsUpTo(db: Db, seq: number | undefined): number {
  let [low, high] = [0, lastClaim(db)?.n ?? 0];
  while (seq !== undefined && low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (claimAt(db, middle).entry <= seq) low = middle;
    else high = middle - 1;
  }
  return high;
}
