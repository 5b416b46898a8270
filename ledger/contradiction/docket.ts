import type { Clause } from "./clause.ts";

export interface Reading {
  /** Only readings with the same topic are ever compared. */
  readonly topic: string;
  /** Readings of one topic with the same answer are interchangeable. */
  readonly answer: string;
  /** Set where only grammar, and no vocabulary, suggests that the topic has one answer. */
  readonly presumed?: boolean;
}

export interface Rule<R extends Reading> {
  read(clause: Clause): readonly R[];
  /** Why the two cannot both hold, if they cannot. */
  clash(older: R, newer: R): string | undefined;
}

/** Claims go by their position, oldest first. */
export interface Clash {
  readonly older: number;
  readonly newer: number;
  readonly reason: string;
}

interface Filed<R> {
  readonly claim: number;
  readonly reading: R;
}

/** Each reading meets only this many of the newest answers, which keeps the work linear. */
const RIVALS = 8;

/** A topic that was presumed to have one answer, and has more than this, is a log or a list. */
const MOST_REVISIONS = 4;

/** The readings that one rule makes of an entity's claims, by topic. */
export class Docket<R extends Reading> {
  readonly #rule: Rule<R>;
  readonly #topics = new Map<string, Filed<R>[]>();
  readonly #wanted: ReadonlySet<string> | undefined;

  /** Given `about`, it keeps to the topics of those clauses. */
  constructor(rule: Rule<R>, about?: readonly Clause[]) {
    this.#rule = rule;
    this.#wanted = about && new Set(about.flatMap(rule.read).map(({ topic }) => topic));
  }

  file(claim: number, clause: Clause): void {
    if (this.#wanted?.size === 0) return;
    for (const reading of this.#rule.read(clause)) {
      if (this.#wanted?.has(reading.topic) === false) continue;
      const filed = this.#topics.get(reading.topic);
      if (filed) filed.push({ claim, reading });
      else this.#topics.set(reading.topic, [{ claim, reading }]);
    }
  }

  /** Pairs each reading with the newest one that it clashes with. */
  *clashes(): Generator<Clash> {
    for (const filed of this.#topics.values()) {
      if (filed.length < 2) continue;
      const rivals = newestAnswers(filed);
      if (rivals.length > MOST_REVISIONS && filed.every((one) => one.reading.presumed)) continue;
      for (const one of filed) {
        const clash = this.#firstClash(one, rivals);
        if (clash) yield clash;
      }
    }
  }

  #firstClash(one: Filed<R>, rivals: readonly Filed<R>[]): Clash | undefined {
    for (const rival of rivals) {
      if (rival.claim === one.claim || rival.reading.answer === one.reading.answer) continue;
      const [older, newer] = one.claim < rival.claim ? [one, rival] : [rival, one];
      const reason = this.#rule.clash(older.reading, newer.reading);
      if (reason) return { older: older.claim, newer: newer.claim, reason };
    }
    return undefined;
  }
}

function newestAnswers<R extends Reading>(filed: readonly Filed<R>[]): Filed<R>[] {
  const newest = new Map<string, Filed<R>>();
  for (const one of filed.toReversed()) {
    if (!newest.has(one.reading.answer)) newest.set(one.reading.answer, one);
    if (newest.size === RIVALS) break;
  }
  return [...newest.values()];
}
