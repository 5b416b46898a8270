import { damagedAt } from "./chain.ts";
import { type Claim, Kind, NO_SUBJECT, Status } from "./claim.ts";
import { firstId, nextId } from "./claim-id.ts";
import { claimAt, lastClaim } from "./claims.ts";
import type { Db } from "./db.ts";
import type { Assertion, Cited, Destruction, Effect } from "./effect.ts";
import type { Entry, Heading } from "./entry.ts";
import { sha256 } from "./hash.ts";
import { forgetErasedNames, indexName } from "./names.ts";
import { Tally } from "./tally.ts";
import { Texts } from "./texts.ts";
import { type Origin, reweighOrigins, weigh } from "./trust.ts";

/** Applies one entry's effects to the derived tables. Writes and replays both come through here. */
export class Projection {
  readonly #db: Db;
  readonly #texts: Texts;
  readonly #heading: Heading;
  readonly #tally = new Tally();
  #originId: number | undefined;
  #last: Pick<Claim, "n" | "id"> | undefined;

  constructor(db: Db, texts: Texts, heading: Heading) {
    this.#db = db;
    this.#texts = texts;
    this.#heading = heading;
  }

  /** The number that the next new claim must have. */
  get nextNumber(): number {
    return (this.#lastClaim()?.n ?? 0) + 1;
  }

  apply(effect: Effect): void {
    const db = this.#db;
    const { seq } = this.#heading;
    if (!("claim" in effect)) this.#tally.note(effect.op);
    switch (effect.op) {
      case "assert":
        this.#assert(effect);
        break;
      case "cite":
        this.#cite(effect);
        this.#tally.note(effect.op, claimAt(db, effect.claim));
        break;
      case "withdraw":
      case "renew":
        db.run("UPDATE citations SET withdrawn = ? WHERE claim = ? AND entry = ?", [
          effect.op === "withdraw" ? seq : null,
          effect.claim,
          effect.entry,
        ]);
        break;
      case "retract":
        this.#change(effect, Status.RETRACTED);
        break;
      case "reinstate":
        this.#change(effect, Status.ACTIVE);
        break;
      case "supersede":
        this.#change(effect, Status.SUPERSEDED, effect.by);
        break;
      case "erase":
        this.#change(effect, Status.ERASED);
        break;
      case "destroy":
        this.#destroy(effect);
        break;
      case "settle":
        db.run("INSERT OR REPLACE INTO settled VALUES (?, ?, ?)", ...effect.claims, seq);
        break;
      case "unsettle":
        db.run("DELETE FROM settled WHERE older = ? AND newer = ?", ...effect.claims);
        break;
      case "undo":
        db.run("INSERT OR REPLACE INTO undone VALUES (?, ?)", effect.entry, seq);
        break;
      case "redo":
        db.run("DELETE FROM undone WHERE entry = ?", effect.entry);
        break;
      case "trust":
        db.run("DELETE FROM trust WHERE scope = ? AND name = ?", effect.scope, effect.name);
        if (effect.weight !== null) {
          db.run(
            "INSERT INTO trust VALUES (?, ?, ?, ?)",
            effect.scope,
            effect.name,
            effect.weight,
            seq,
          );
        }
        reweighOrigins(db);
        break;
      default:
        effect satisfies never;
    }
  }

  /** Called after the entry's last effect. */
  finish(): void {
    const { seq, context } = this.#heading;
    this.#tally.write(this.#db, seq);
    if (!context.import) return;
    const { id, file, size, end, skipped } = context.import;
    this.#db.run("INSERT OR REPLACE INTO imports VALUES (?, ?, ?, ?, ?, ?, ?)", [
      id,
      context.source,
      file,
      size,
      end,
      skipped,
      seq,
    ]);
  }

  #assert(effect: Assertion): void {
    if (effect.claim !== this.nextNumber) {
      throw damagedAt(this.#heading.seq, `asserts claim number ${effect.claim} out of its turn`);
    }
    const kind = Kind[effect.kind];
    const subject = effect.subject ? this.#texts.idOf(effect.subject) : NO_SUBJECT;
    const content = this.#texts.idOf(effect.content);
    const object = effect.object ? this.#texts.idOf(effect.object) : null;
    const id = this.#newId();
    this.#last = { n: effect.claim, id };
    this.#db.run(
      "INSERT INTO claim_rows VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
      ...[effect.claim, id, kind, Status.ACTIVE, subject, content, object],
      ...[this.#heading.seq, this.#origin()],
    );
    if (kind === Kind.entity) indexName(this.#db, subject);
    const { date = null } = this.#heading.context;
    if (date || effect.turn) {
      this.#db.run(
        "INSERT INTO settings VALUES (?, ?, ?, ?)",
        effect.claim,
        date,
        effect.turn ?? [null, null],
      );
    }
    const claim = { kind, subject, object, origin: this.#origin() };
    this.#tally.note(effect.op, claim);
    this.#tally.count(claim, Status.ACTIVE, 1);
    this.#cite(effect);
  }

  #cite({ claim, line, labels, mentions, span }: Cited & { readonly claim: number }): void {
    const { seq, actor, context } = this.#heading;
    this.#db.run(
      "INSERT INTO citations VALUES (?, ?, ?, ?, ?, NULL, ?, ?, ?, ?)",
      ...[claim, seq, this.#origin(), Number(actor.asserted_by === "operator"), line],
      ...[context.type, span?.start, span?.end, span?.page],
    );
    for (const label of labels ?? []) {
      this.#db.run(
        "INSERT OR IGNORE INTO labels VALUES (?, ?, ?)",
        claim,
        this.#texts.idOf(label),
        seq,
      );
    }
    for (const name of mentions ?? []) {
      this.#db.run(
        "INSERT OR IGNORE INTO mentions VALUES (?, ?, ?)",
        claim,
        this.#texts.idOf(name),
        seq,
      );
    }
  }

  #change(
    { op, claim: n }: Extract<Effect, { claim: number }>,
    status: Status,
    successor: number | null = null,
  ): void {
    const claim = claimAt(this.#db, n);
    this.#tally.note(op, claim);
    this.#tally.count(claim, claim.status, -1);
    this.#tally.count(claim, status, 1);
    this.#db.run("UPDATE claim_rows SET status = ? WHERE n = ?", status, n);
    this.#db.run("INSERT OR REPLACE INTO changes VALUES (?, ?, ?, ?)", [
      n,
      this.#heading.seq,
      status,
      successor,
    ]);
  }

  #destroy({ texts, chunks }: Destruction): void {
    const sql = "INSERT OR IGNORE INTO destroyed VALUES (?, ?, ?, ?)";
    for (const hash of texts) this.#db.run(sql, "text", hash, null, this.#heading.seq);
    for (const { hash, copy } of chunks) this.#db.run(sql, "chunk", hash, copy, this.#heading.seq);
    if (texts.length > 0) forgetErasedNames(this.#db);
  }

  #lastClaim(): Pick<Claim, "n" | "id"> | undefined {
    this.#last ??= lastClaim(this.#db);
    return this.#last;
  }

  #newId(): number {
    const last = this.#lastClaim();
    const { time, actor } = this.#heading;
    return last ? nextId(last.id) : firstId(sha256(time + JSON.stringify(actor)));
  }

  #origin(): number {
    this.#originId ??= this.#findOrAddOrigin();
    return this.#originId;
  }

  #findOrAddOrigin(): number {
    const { seq, actor, context } = this.#heading;
    const origin: Origin = {
      asserter: actor.asserted_by,
      client: actor.client ?? null,
      token: actor.token ?? null,
      source: context.source ?? null,
      import: context.import?.id ?? null,
      confidence: context.confidence,
    };
    const source = origin.source && this.#texts.idOf(origin.source);
    const key = [
      origin.asserter,
      origin.client,
      origin.token,
      source,
      origin.import,
      origin.confidence,
    ];
    return (
      this.#db.value<number>(
        `SELECT id FROM origins
         WHERE asserter = ? AND client IS ? AND token IS ? AND source IS ? AND import IS ?
         AND confidence = ?`,
        key,
      ) ??
      this.#db.run("INSERT INTO origins VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", key, [
        weigh(this.#db, origin).effective,
        seq,
      ])
    );
  }
}

export function replay(db: Db, entry: Entry, texts = new Texts(db)): void {
  const projection = new Projection(db, texts, entry);
  for (const effect of entry.effects) projection.apply(effect);
  projection.finish();
}
