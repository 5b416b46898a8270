import { entryAt } from "../chain.ts";
import { Kind, SHOWN_KINDS, Status } from "../claim.ts";
import type { Db } from "../db.ts";
import type { Effect } from "../effect.ts";
import type { Activity } from "../tally.ts";
import { shownText, textById } from "../texts.ts";
import { counted, someOf } from "../wording.ts";
import { clipped } from "./clip.ts";
import { type End, endOfLink } from "./end.ts";

const ON_CLAIMS = {
  assert: "added",
  cite: "repeated",
  reinstate: "reinstated",
  supersede: "superseded",
  retract: "retracted",
  erase: "erased",
};

const MOST_NAMED = 3;

/** An entry with more stored bytes of effects than this is described from its tally alone. */
const MOST_BYTES_READ = 4096;

/** What an entry did, in a line. */
export function summaryOf(db: Db, seq: number, activity: Activity, ignored: number): string {
  const parts = Object.entries(ON_CLAIMS).flatMap(([op, verb]) => {
    const counts = [...new Set(Object.values(SHOWN_KINDS))].flatMap((kind) => {
      const count = activity[`${op} ${kind}`];
      return count ? counted(count, kind) : [];
    });
    return counts.length > 0 ? `${verb} ${counts.join(", ")}` : [];
  });
  if (ignored > 0) parts.push(`ignored ${counted(ignored, "observation")}`);
  const what = [...parts, ...otherParts(db, seq, activity)].join("; ") || "changed nothing";
  const names = db
    .values<number>("SELECT value FROM activity, json_each(first_names) WHERE entry = ?", seq)
    .map((id) => nameOf(db, id));
  const total = db.count("SELECT names FROM activity WHERE entry = ?", seq);
  return total > 0 ? `${someOf(names, names.length, total)}: ${what}` : what;
}

/** A link may start at a claim, which is named by its words and not by its id. */
function nameOf(db: Db, subject: number): string {
  const text = textById(db, subject);
  const startsLink = db.has(
    `SELECT 1 FROM claim_rows WHERE subject = ? AND kind = ${Kind.link}
     AND status IN (${Status.ACTIVE}, ${Status.RETRACTED}, ${Status.SUPERSEDED}, ${Status.ERASED})`,
    subject,
  );
  const { id, name }: End = startsLink ? endOfLink(db, text) : { name: text };
  return id === undefined ? clipped(name) : `"${name}"`;
}

/** The effects that are not on claims. */
function otherParts(db: Db, seq: number, activity: Activity): string[] {
  const { undo, redo, trust, settle, unsettle, destroy } = activity;
  const isWorthReading =
    (undo || trust) &&
    db.has(
      `SELECT 1 FROM entries WHERE seq = ? AND octet_length(effects) < ${MOST_BYTES_READ}`,
      seq,
    );
  // The tally leaves out withdrawn citations, which may be all that an entry did.
  const isUntallied = Object.keys(activity).length === 0;
  const effects = isWorthReading || isUntallied ? entryAt(db, seq).effects : [];
  const entries = (op: "undo" | "redo", count: number): string => {
    const numbers = effects.flatMap((effect) => (effect.op === op ? effect.entry : []));
    if (numbers.length === 0 || count > MOST_NAMED) return counted(count, "entry");
    return `${count === 1 ? "entry" : "entries"} ${numbers.sort((a, b) => a - b).join(", ")}`;
  };
  return [
    isUntallied && effects.length > 0 && `withdrew ${counted(effects.length, "citation")}`,
    undo && `undid ${entries("undo", undo)}`,
    redo && `brought back ${entries("redo", redo)}`,
    trust &&
      ((trust === 1 && trustChange(db, effects)) || `changed ${counted(trust, "trust weight")}`),
    settle && `kept both sides of ${counted(settle, "conflict")}`,
    unsettle && `reopened ${counted(unsettle, "conflict")}`,
    destroy && (isErasure(db, seq) ? "removed text for good" : "its payload is kept blanked"),
  ].filter((part) => typeof part === "string");
}

function isErasure(db: Db, seq: number): boolean {
  return db.has("SELECT 1 FROM entries WHERE seq = ? AND action = 'erase'", seq);
}

function trustChange(db: Db, effects: readonly Effect[]): string | undefined {
  const rule = effects.find((effect) => effect.op === "trust");
  if (!rule) return undefined;
  const party = `the ${rule.scope} ${shownText(db, rule.name)}`;
  return `set the trust in ${party} to ${rule.weight ?? "its default"}`;
}
