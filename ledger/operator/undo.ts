import {
  activityOf,
  type EntryFilter,
  findEntries,
  undoneBy,
  withoutEffects,
} from "../audit/log.ts";
import { entryAt } from "../chain.ts";
import type { Db } from "../db.ts";
import type { Draft } from "../draft.ts";
import { Failure } from "../failure.ts";
import { entriesWith } from "../imports.ts";
import { Reversal } from "./reversal.ts";

export interface Stretch extends Pick<EntryFilter, "since" | "until" | "by"> {
  readonly deletesOnly?: boolean;
}

function reversibleOps(db: Db, seq: number): string[] {
  if (withoutEffects(db, seq).action === "erase") return [];
  const ops = Object.keys(activityOf(db, seq));
  // The tally leaves out citations that are withdrawn, which may be all that an entry did.
  const all = ops.length > 0 ? ops : entryAt(db, seq).effects.map(({ op }) => op);
  return all.filter((op) => op !== "destroy");
}

/** The entries that undoing this one reverses, newest first: an import goes whole. */
export function entriesOfUndo(db: Db, seq: number): number[] {
  if (withoutEffects(db, seq).action === "erase") {
    throw new Failure(
      "blocked",
      `Entry ${seq} is an erasure, and what is erased cannot come back.`,
    );
  }
  const by = undoneBy(db, seq);
  if (by !== undefined) {
    throw new Failure(
      "blocked",
      `Entry ${seq} was undone already, by entry ${by}. \`claimbook undo ${by}\` brings it back.`,
    );
  }
  const entries = entriesWith(db, seq);
  if (entries.some((each) => reversibleOps(db, each).length > 0)) return entries.reverse();
  throw new Failure("blocked", `Entry ${seq} changed nothing, so there is nothing to undo.`);
}

/** The entries of a stretch that have something to reverse, newest first. */
export function entriesOfStretch(db: Db, stretch: Stretch): number[] {
  const chosen = new Set<number>();
  for (const seq of findEntries(db, stretch)) {
    const ops = reversibleOps(db, seq);
    // An entry that is undone counts again if the stretch reverses its undo too.
    const by = undoneBy(db, seq);
    if (ops.length === 0 || chosen.has(seq) || (by !== undefined && !chosen.has(by))) continue;
    if (!stretch.deletesOnly) for (const each of entriesWith(db, seq)) chosen.add(each);
    else if (ops.every((op) => /^(retract|withdraw)/.test(op))) chosen.add(seq);
  }
  return [...chosen].sort((a, b) => b - a);
}

/** Reverses entries, given newest first. If later writes stand in the way, it throws. */
export function undo(draft: Draft, entries: readonly number[]): void {
  const reversal = new Reversal(draft);
  for (const seq of entries) reversal.reverse(seq);
  reversal.finish();
}
