import { undoneBy } from "../audit/log.ts";
import { entryAt } from "../chain.ts";
import { type Claim, Kind, Status } from "../claim.ts";
import {
  activeEntity,
  activeObservations,
  activeTwin,
  citingEntries,
  claimAt,
  formerEntity,
  isCited,
  lastChange,
} from "../claims.ts";
import type { Db } from "../db.ts";
import type { Draft } from "../draft.ts";
import type { Effect } from "../effect.ts";
import { ruleWeight } from "../trust.ts";
import { Obstacles } from "./obstacles.ts";

interface Ruling {
  readonly entry: number;
  readonly status: Status;
  readonly successor: number | null;
}

/** The last status that a claim was given by an entry that is neither an undo nor undone. */
function lastRuling(db: Db, { n }: Claim): Ruling | undefined {
  return db.row(
    `SELECT entry, status, successor FROM changes CROSS JOIN activity USING (entry)
     WHERE claim = ? AND counts ->> 'undo' IS NULL AND entry NOT IN (SELECT entry FROM undone)
     ORDER BY entry DESC LIMIT 1`,
    n,
  );
}

/**
 * Switches entries off, or on again, and then gives each claim that they touch the status that the
 * entries in force give it. So the order in which entries are undone and redone does not matter.
 */
export class Reversal {
  readonly #draft: Draft;
  readonly #db: Db;
  readonly #obstacles: Obstacles;
  /** The claims to settle, each with the oldest reversed entry that touches it. */
  readonly #touched = new Map<number, number>();
  #reversing = 0;

  constructor(draft: Draft) {
    this.#draft = draft;
    this.#db = draft.db;
    this.#obstacles = new Obstacles(draft.db);
  }

  /** Entries must come newest first. */
  reverse(seq: number): void {
    if (undoneBy(this.#db, seq) !== undefined) return;
    this.#reversing = seq;
    for (const effect of this.#switch(seq, false).toReversed()) {
      if (effect.op === "undo" || effect.op === "redo") {
        this.#switch(effect.entry, effect.op === "undo");
      }
    }
  }

  /** Throws if later writes stand in the way. */
  finish(): void {
    const changed = [...this.#touched].filter(([n, since]) => this.#settle(n, since));
    for (const [n] of changed) this.#checkGraph(claimAt(this.#db, n));
    this.#obstacles.refuse(this.#reversing);
  }

  /** Returns the entry's effects, or none if it is switched so already. */
  #switch(seq: number, on: boolean): readonly Effect[] {
    if (on === (undoneBy(this.#db, seq) === undefined)) return [];
    this.#draft.emit({ op: on ? "redo" : "undo", entry: seq });
    const { effects } = entryAt(this.#db, seq);
    // All that an undo did follows from the entries that it switched.
    if (effects.some(({ op }) => op === "undo")) return effects;
    for (const effect of on ? effects : effects.toReversed()) this.#switchEffect(effect, seq, on);
    return effects;
  }

  #switchEffect(effect: Effect, seq: number, on: boolean): void {
    if ("claim" in effect) this.#touched.set(effect.claim, this.#reversing);
    switch (effect.op) {
      case "assert":
      case "cite":
        this.#switchCitation(effect.claim, seq, on);
        break;
      case "renew":
      case "withdraw":
        this.#switchCitation(effect.claim, effect.entry, on === (effect.op === "renew"));
        break;
      case "retract":
      case "supersede":
        if (!on) this.#checkLaterRuling(effect.claim, (status) => status !== Status.ACTIVE);
        break;
      case "settle":
        this.#draft.emit({ ...effect, op: on ? "settle" : "unsettle" });
        break;
      case "trust":
        this.#setTrust(on ? effect : { ...effect, weight: effect.was, was: effect.weight });
        break;
      // A reinstatement is a ruling, an erasure stays, and only an undo has the others.
      case "reinstate":
      case "erase":
      case "destroy":
      case "unsettle":
      case "undo":
      case "redo":
        break;
      default:
        effect satisfies never;
    }
  }

  #switchCitation(n: number, entry: number, on: boolean): void {
    const db = this.#db;
    const withdrawn = db.count(
      "SELECT withdrawn FROM citations WHERE claim = ? AND entry = ?",
      n,
      entry,
    );
    if (on === (withdrawn === 0)) {
      const claim = claimAt(db, n);
      if (claim.status !== Status.ERASED)
        this.#blockedBy(withdrawn || lastChange(db, claim), claim);
      return;
    }
    this.#draft.emit({ op: on ? "renew" : "withdraw", claim: n, entry });
    if (on) return;
    this.#checkLaterRuling(
      n,
      (status, claim) => status === Status.SUPERSEDED && !isCited(db, claim),
    );
  }

  #checkLaterRuling(n: number, isInTheWay: (status: Status, claim: Claim) => boolean): void {
    const claim = claimAt(this.#db, n);
    const ruling = lastRuling(this.#db, claim);
    if (!ruling || ruling.entry <= this.#reversing || ruling.status === Status.ERASED) return;
    if (isInTheWay(ruling.status, claim)) this.#blockedBy(ruling.entry, claim);
  }

  #setTrust(effect: Extract<Effect, { op: "trust" }>): void {
    const db = this.#db;
    const { scope, name, was } = effect;
    if ((ruleWeight(db, scope, name) ?? null) !== was) {
      const seq = db
        .values<number>("SELECT entry FROM activity WHERE counts ->> 'trust' ORDER BY entry DESC")
        .find((each) =>
          entryAt(db, each).effects.some(
            (other) => other.op === "trust" && other.scope === scope && other.name === name,
          ),
        );
      this.#obstacles.add(seq ?? this.#reversing);
    }
    this.#draft.emit(effect);
  }

  /** A claim lives while one citation remains. Returns whether its status changed. */
  #settle(n: number, since: number): boolean {
    const db = this.#db;
    const claim = claimAt(db, n);
    if (claim.status === Status.ERASED) return false;
    const ruling = lastRuling(db, claim);
    const citing = citingEntries(db, claim);
    const ruled = ruling?.status ?? Status.ACTIVE;
    const status = ruled === Status.ACTIVE && citing.length === 0 ? Status.RETRACTED : ruled;
    if (status === claim.status) return false;
    if (status === Status.ACTIVE) {
      this.#draft.emit({ op: "reinstate", claim: claim.n });
      return true;
    }
    if (claim.status === Status.ACTIVE) {
      for (const entry of citing) if (entry > since) this.#blockedBy(entry, claim);
    }
    if (ruling?.successor) this.#draft.supersede(claim, ruling.successor);
    else this.#draft.retract(claim);
    return true;
  }

  /** No two active claims hold one place, and no observation is active without its entity. */
  #checkGraph(claim: Claim): void {
    const db = this.#db;
    const { kind, subject } = claim;
    if (claim.status === Status.ACTIVE) {
      const isOrphan = kind === Kind.observation && !activeEntity(db, subject);
      const other = isOrphan ? formerEntity(db, subject) : activeTwin(db, claim);
      // An entity that this undo takes away is reported with the observations that it leaves.
      const isTakenAway = isOrphan && other && lastChange(db, other) === this.#draft.heading.seq;
      if (other && !isTakenAway) this.#blockedBy(this.#causeOf(other), claim);
    } else if (kind === Kind.entity && !activeEntity(db, subject)) {
      for (const left of activeObservations(db, subject)) {
        for (const entry of citingEntries(db, left)) this.#blockedBy(entry, claim);
      }
    }
  }

  /** The entry, other than this undo, that a claim has its status from. */
  #causeOf(claim: Claim): number {
    const last = lastChange(this.#db, claim);
    if (last < this.#draft.heading.seq) return last;
    return lastRuling(this.#db, claim)?.entry ?? claim.entry;
  }

  #blockedBy(entry: number, claim: Claim): void {
    this.#obstacles.add(entry < this.#draft.heading.seq ? entry : this.#causeOf(claim), claim);
  }
}
