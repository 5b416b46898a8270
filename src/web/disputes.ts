import { stillStands, subjectsToCompare } from "../../ledger/audit/conflict-changes.ts";
import { type Dispute, disputesIn, type Pair } from "../../ledger/audit/conflicts.ts";
import { isInChain } from "../../ledger/audit/version.ts";
import { EMPTY_HEAD, type Head, headOf } from "../../ledger/chain.ts";
import type { Claim } from "../../ledger/claim.ts";
import type { Db } from "../../ledger/db.ts";
import { messageOf } from "../../ledger/failure.ts";
import type { Store } from "../../ledger/store.ts";
import { briefly } from "./briefly.ts";
import type { Pool } from "./pool.ts";

const SUBJECTS_PER_JOB = 400;

/**
 * A store's disputes, kept up to date in the background. After the first pass, whose results can be
 * read as they come, only the subjects that were touched are compared again.
 */
export class Disputes {
  readonly #store: Store;
  readonly #pool: Pool;
  readonly #found = new Map<number, readonly Pair[]>();
  #head: Head = EMPTY_HEAD;
  #waiting = new Set<number>();
  #comparing: readonly number[] = [];
  #working: Promise<void> | undefined;
  #error: string | undefined;

  constructor(store: Store, pool: Pool) {
    this.#store = store;
    this.#pool = pool;
  }

  /** Takes in what was written. A little work is waited for, and much goes on behind. */
  async catchUp(): Promise<void> {
    await this.#store.read((db) => {
      const head = headOf(db);
      if (head.hash === this.#head.hash) return;
      const since = isInChain(db, this.#head) ? this.#head.seq : 0;
      if (since === 0) this.#found.clear();
      for (const [subject, pairs] of this.#found) this.#keep(db, subject, pairs);
      this.#waiting = new Set([...subjectsToCompare(db, since), ...this.#waiting]);
      this.#head = head;
      this.#error = undefined;
    });
    if (this.#waiting.size > 0 && this.#error === undefined) {
      this.#working ??= this.#work().finally(() => {
        this.#working = undefined;
      });
    }
    if (this.#left <= SUBJECTS_PER_JOB) await briefly(this.#working);
  }

  get progress(): { found: number; subjectsLeft: number; error?: string } {
    return { found: this.all().length, subjectsLeft: this.#left, error: this.#error };
  }

  about(subject: number): readonly Pair[] {
    return this.#found.get(subject) ?? [];
  }

  of({ n, subject }: Claim): Dispute[] {
    return disputesIn(this.about(subject)).get(n) ?? [];
  }

  /** The newest first. */
  all(): Pair[] {
    return [...this.#found.values()].flat().sort((a, b) => b.claims[1] - a.claims[1]);
  }

  claims(): Set<number> {
    return new Set(this.all().flatMap(({ claims }) => claims));
  }

  get #left(): number {
    return this.#waiting.size + this.#comparing.length;
  }

  #keep(db: Db, subject: number, pairs: readonly Pair[] = []): void {
    const standing = pairs.filter((pair) => stillStands(db, pair));
    if (standing.length > 0) this.#found.set(subject, standing);
    else this.#found.delete(subject);
  }

  async #work(): Promise<void> {
    while (this.#waiting.size > 0 && this.#error === undefined) {
      const subjects = [...this.#waiting].slice(0, SUBJECTS_PER_JOB);
      for (const subject of subjects) this.#waiting.delete(subject);
      this.#comparing = subjects;
      try {
        const results = await this.#pool.run("disputes", this.#store, subjects);
        await this.#store.read((db) => {
          for (const [index, subject] of subjects.entries())
            this.#keep(db, subject, results[index]);
        });
      } catch (error) {
        this.#error = messageOf(error);
        for (const subject of subjects) this.#waiting.add(subject);
      }
      this.#comparing = [];
    }
  }
}
