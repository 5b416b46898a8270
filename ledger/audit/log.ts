import { entryAt } from "../chain.ts";
import { type Db, sqlLimit } from "../db.ts";
import type { Actor, Context, Outcome } from "../entry.ts";
import type { Hash } from "../hash.ts";
import type { Activity } from "../tally.ts";
import { shownText, textId } from "../texts.ts";
import { isEntryBy } from "./actor.ts";
import { summaryOf } from "./summary.ts";

export interface EntryFilter {
  /** The first and last entries that count. */
  readonly since?: number;
  readonly until?: number;
  /** An asserter, a client, a token, a connection or an OS user. */
  readonly by?: string;
  readonly subject?: string;
  readonly limit?: number;
}

/** An entry as the log shows it: with its texts, and its effects summed up. */
export interface LogLine {
  readonly seq: number;
  readonly time: string;
  readonly action: string;
  readonly actor: Actor;
  readonly hash: Hash;
  readonly prev: Hash;
  readonly payload: readonly Hash[];
  readonly outcome: "ok" | "failed";
  readonly summary: string;
  readonly source?: string;
  readonly import?: number;
  readonly reason?: string;
  readonly undone_by?: number;
}

const CLAIMS_OF_SUBJECT = "SELECT n FROM claim_rows WHERE subject = @subject OR object = @subject";

/** The numbers of the entries that pass a filter, newest first. */
export function findEntries(db: Db, filter: EntryFilter): number[] {
  const { since, until, by, subject, limit = Number.POSITIVE_INFINITY } = filter;
  const conditions = [
    since !== undefined && "seq >= @since",
    until !== undefined && "seq <= @until",
    by !== undefined && isEntryBy(by),
    subject !== undefined &&
      `seq IN (SELECT entry FROM citations WHERE claim IN (${CLAIMS_OF_SUBJECT})
        UNION SELECT withdrawn FROM citations WHERE claim IN (${CLAIMS_OF_SUBJECT})
        UNION SELECT entry FROM changes WHERE claim IN (${CLAIMS_OF_SUBJECT}))`,
  ].filter(Boolean);
  return db.values(
    `SELECT seq FROM entries WHERE ${conditions.join(" AND ") || "true"}
     ORDER BY seq DESC LIMIT @limit + 0`,
    {
      ...filter,
      subject: subject === undefined ? null : (textId(db, subject) ?? null),
      limit: sqlLimit(limit),
    },
  );
}

type Json = "actor" | "context" | "outcome" | "payload";

export interface EntryWithoutEffects
  extends Pick<LogLine, "seq" | "time" | "action" | "hash" | "prev"> {
  readonly actor: Actor;
  readonly context: Context;
  readonly outcome: Outcome;
  readonly payload: readonly Hash[];
}

/** Reads an entry but for its effects, which in an import are megabytes. */
export function withoutEffects(db: Db, seq: number): EntryWithoutEffects {
  const row = db.row<Omit<EntryWithoutEffects, Json> & Record<Json, string>>(
    "SELECT seq, time, action, actor, context, prev, hash, outcome, payload FROM entries WHERE seq = ?",
    seq,
  );
  if (!row) return entryAt(db, seq);
  return {
    ...row,
    actor: JSON.parse(row.actor),
    context: JSON.parse(row.context),
    outcome: JSON.parse(row.outcome),
    payload: JSON.parse(row.payload),
  };
}

export function logLine(db: Db, seq: number): LogLine {
  const { time, action, actor, hash, prev, payload, context, outcome } = withoutEffects(db, seq);
  return {
    seq,
    time,
    action,
    actor,
    hash,
    prev,
    payload,
    outcome: outcome.ok ? "ok" : "failed",
    summary: outcome.ok
      ? summaryOf(db, seq, activityOf(db, seq), outcome.ignored?.length ?? 0)
      : `failed: ${shownText(db, outcome.message) ?? "the call held an erased text"}`,
    source: shownText(db, context.source),
    import: context.import?.id,
    reason: shownText(db, context.reason),
    undone_by: undoneBy(db, seq),
  };
}

export function undoneBy(db: Db, seq: number): number | undefined {
  return db.value("SELECT by FROM undone WHERE entry = ?", seq);
}

export function activityOf(db: Db, seq: number): Activity {
  return JSON.parse(db.value<string>("SELECT counts FROM activity WHERE entry = ?", seq) ?? "{}");
}
