import { type Change, countChanges, diff } from "../ledger/audit/diff.ts";
import { type LogLine, logLine } from "../ledger/audit/log.ts";
import { headOf } from "../ledger/chain.ts";
import { claimById, viewOf } from "../ledger/claims.ts";
import type { Db } from "../ledger/db.ts";
import { isTooLong, limits, pastLimit } from "../ledger/limits.ts";
import {
  assertObservation,
  retractClaim,
  settleConflict,
  supersedeClaim,
} from "../ledger/operator/decisions.ts";
import { reinstateClaim, reinstateSubject } from "../ledger/operator/reinstate.ts";
import { setTrust } from "../ledger/operator/trust-rules.ts";
import { undo } from "../ledger/operator/undo.ts";
import { UNKNOWN_TYPE } from "../ledger/statement.ts";
import type { Store, WriteOptions } from "../ledger/store.ts";
import type { TrustScope } from "../ledger/trust.ts";
import { append, type Decide, type Request } from "../ledger/write.ts";
import { osUser } from "./config/places.ts";

/** What the operator typed. It is the entry's payload. */
export type Typed<Fields = unknown> = Readonly<Fields> & { readonly reason?: string };

/** What one of the operator's writes did. */
export interface Done<Result> {
  readonly store: Store;
  readonly entry: LogLine;
  readonly result: Result;
  /** The first of its changes, out of `total`. */
  readonly changes: Change[];
  readonly total: number;
}

const MOST_CHANGES_KEPT = 1000;

export function operatorRequest(action: string, typed: Typed): Request {
  for (const value of Object.values(typed)) {
    if (typeof value === "string" && isTooLong(value)) throw pastLimit(limits.text, "This text");
  }
  return {
    action,
    actor: { asserted_by: "operator", user: osUser() },
    payload: [Buffer.from(JSON.stringify(typed))],
    reason: typed.reason,
  };
}

function write<Result>(
  store: Store,
  action: string,
  typed: Typed,
  decide: Decide<Result>,
  options?: WriteOptions,
): Promise<Done<Result>> {
  const request = operatorRequest(action, typed);
  return store.transact((db) => {
    const result = append(db, request, decide);
    const { seq } = headOf(db);
    const changes = diff(db, seq - 1, seq, MOST_CHANGES_KEPT);
    const total =
      changes.length < MOST_CHANGES_KEPT ? changes.length : countChanges(db, seq - 1, seq);
    return { store, result, entry: logLine(db, seq), changes, total };
  }, options);
}

/** The operator's writes, for the commands and the audit page alike. */
export const operator = {
  assert: (store: Store, typed: Typed<{ subject: string; text: string; type?: string }>) =>
    write(store, "assert", typed, (draft) => {
      const { subject, text, type = UNKNOWN_TYPE } = typed;
      return viewOf(draft.db, assertObservation(draft, subject, text, type));
    }),

  retract: (store: Store, typed: Typed<{ id: string }>) =>
    write(store, "retract", typed, (draft) => retractClaim(draft, claimById(draft.db, typed.id))),

  reinstate: (store: Store, typed: Typed<{ id?: string; subject?: string }>) =>
    write(store, "reinstate", typed, (draft) => {
      if (typed.id !== undefined) reinstateClaim(draft, claimById(draft.db, typed.id));
      if (typed.subject !== undefined) reinstateSubject(draft, typed.subject);
    }),

  supersede: (store: Store, typed: Typed<{ id: string; text: string }>) =>
    write(store, "supersede", typed, (draft) =>
      viewOf(draft.db, supersedeClaim(draft, claimById(draft.db, typed.id), typed.text)),
    ),

  /** `keep` is the id of one of the two, or "both". */
  settle: (store: Store, typed: Typed<{ one: string; other: string; keep: string }>) =>
    write(store, "review", typed, (draft) => {
      const claim = (id: string) => claimById(draft.db, id);
      const kept = typed.keep === "both" ? undefined : claim(typed.keep);
      settleConflict(draft, claim(typed.one), claim(typed.other), kept);
    }),

  trust(store: Store, rule: Typed<{ scope: TrustScope; name: string; weight: number | null }>) {
    const { scope, name, weight, reason } = rule;
    const typed = { [scope]: name, weight: String(weight ?? "default"), reason };
    return write(store, "trust", typed, (draft) => setTrust(draft, scope, name, weight));
  },

  /** Its result is the entries that `choose` gave. */
  undo: (
    store: Store,
    typed: Typed<{ seq?: string }>,
    choose: (db: Db) => number[],
    options?: WriteOptions,
  ) =>
    write(
      store,
      "undo",
      typed,
      (draft) => {
        const entries = choose(draft.db);
        undo(draft, entries);
        return entries;
      },
      options,
    ),
};
