import type { Projection } from "./apply.ts";
import { type Claim, Kind, type KindName } from "./claim.ts";
import { isCitedByOperator, viewOf } from "./claims.ts";
import type { Db } from "./db.ts";
import type { Cited, Effect, Span, Turn } from "./effect.ts";
import type { Heading, Ignored } from "./entry.ts";
import { Failure } from "./failure.ts";
import type { Hash } from "./hash.ts";
import { Lookup } from "./lookup.ts";
import type { Fact, Statement } from "./statement.ts";
import type { Texts } from "./texts.ts";

/** Where in its payload a statement stands, and the labels that came with it. */
export interface Place {
  readonly line?: number;
  readonly labels?: readonly string[];
  readonly mentions?: readonly string[];
  readonly span?: Span;
  readonly turn?: Turn;
}

/**
 * An entry while it is being decided. Each effect is applied as it is made, inside the write's
 * transaction, so that the rest of the decision sees it.
 */
export class Draft extends Lookup {
  readonly heading: Heading;
  readonly effects: Effect[] = [];
  readonly ignored: Ignored[] = [];
  readonly #projection: Projection;
  readonly #cited = new Set<number>();

  constructor(db: Db, texts: Texts, heading: Heading, projection: Projection) {
    super(db, texts);
    this.heading = heading;
    this.#projection = projection;
  }

  emit(effect: Effect): void {
    this.#projection.apply(effect);
    this.effects.push(effect);
  }

  /** Cites the active claim that says this, or else asserts a new one. */
  state(statement: Statement): { readonly n: number; readonly isNew: boolean } {
    const known = this.active(statement);
    if (known) this.cite(known);
    return { n: known?.n ?? this.assert(statement), isNew: !known };
  }

  /** The number that the next new claim will have. */
  get nextNumber(): number {
    return this.#projection.nextNumber;
  }

  /** Makes a new claim, and returns its number. */
  assert({ kind, subject, content, object }: Statement, place: Place = {}): number {
    const claim = this.nextNumber;
    this.#cited.add(claim);
    this.emit({
      op: "assert",
      claim,
      kind: Kind[kind] as KindName,
      subject: subject === undefined ? undefined : this.texts.keep(subject),
      content: this.texts.keep(content),
      object: object === undefined ? undefined : this.texts.keep(object),
      turn: place.turn,
      ...this.#citing(place),
    });
    return claim;
  }

  cite({ n }: Claim, place: Place = {}): void {
    if (this.#cited.has(n)) return;
    this.#cited.add(n);
    this.emit({ op: "cite", claim: n, ...this.#citing(place) });
  }

  retract(claim: Claim): void {
    this.guardOperator(claim);
    this.emit({ op: "retract", claim: claim.n });
  }

  supersede(claim: Claim, by: number): void {
    this.guardOperator(claim);
    this.emit({ op: "supersede", claim: claim.n, by });
  }

  /** Records an observation that was sent but is not stored as a claim. */
  ignore({ subject, content }: Fact): void {
    this.ignored.push({ subject: this.texts.keep(subject), content: this.texts.keep(content) });
  }

  #citing({ line, labels, mentions, span }: Place): Cited {
    return {
      line,
      labels: this.#keptUnlessErased(labels),
      mentions: this.#keptUnlessErased(mentions),
      span,
    };
  }

  #keptUnlessErased(texts: readonly string[] | undefined): Hash[] | undefined {
    if (!texts?.length) return undefined;
    return texts
      .map((text) => text.toWellFormed())
      .filter((text) => !this.texts.find(text)?.erased)
      .map((text) => this.texts.keep(text));
  }

  /** Refuses the whole request if it is an agent's, and the operator has cited this claim. */
  guardOperator(claim: Claim): void {
    if (this.heading.actor.asserted_by === "operator" || !isCitedByOperator(this.db, claim)) return;
    const { id, subject, content } = viewOf(this.db, claim.n);
    throw new Failure(
      "blocked",
      `Nothing was changed: the operator asserted claim ${id} (${subject ? `${subject}: ` : ""}${content?.slice(0, 200)}), ` +
        `and only the operator can remove it, with \`claimbook retract ${id}\`.`,
    );
  }
}
