import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../../ledger/failure.ts";
import type { Near } from "../../../ledger/recall/nearness.ts";
import type { Store } from "../../../ledger/store.ts";
import type { Neighbour } from "../../../ledger/vectors/space.ts";
import type { Progress } from "../../../ledger/verify.ts";
import { CurrentModel } from "./current-model.ts";
import { BATCH, Filler } from "./filler.ts";
import { keepingAlive } from "./keep-alive.ts";
import { Spaces } from "./spaces.ts";

export interface MeaningState {
  readonly meaning: "not_armed" | "queued" | "ready" | "failed";
  readonly cause?: string;
}

/** How long a search waits for the last few vectors, so that it finds what was just stored. */
const SETTLE_MS = 1000;
const MOST_SIMILAR = 1000;

/** Search by meaning, for every store of one home. Only `catchUp` ever throws. */
export class Meaning {
  readonly #current: CurrentModel;
  readonly #filler: Filler;
  readonly #spaces = new Spaces();

  constructor(home: string) {
    this.#current = new CurrentModel(home);
    this.#filler = new Filler(this.#current);
  }

  /** Also wakes a store that is behind, so that `queued` always means that work is under way. */
  async state(store: Store): Promise<MeaningState> {
    try {
      const model = this.#current.get();
      if (!model) return { meaning: "not_armed" };
      const isBehind = (await this.#filler.waiting(store)) > 0;
      if (isBehind) this.wake(store);
      const cause = model.failure?.message ?? (isBehind ? this.#filler.causeFor(store) : undefined);
      if (cause !== undefined) return { meaning: "failed", cause };
      // Search by meaning works without the reranker, so its failure is only told.
      return { meaning: isBehind ? "queued" : "ready", cause: model.rerankerFailure?.message };
    } catch (error) {
      return { meaning: "failed", cause: messageOf(error) };
    }
  }

  /** Has the store's missing vectors made in the background. */
  wake(store: Store): void {
    this.#filler.wake(store);
  }

  /** Makes the store's missing vectors now. With no model installed there are none. */
  catchUp(store: Store, progress?: Progress): Promise<void> {
    return keepingAlive(this.#filler.catchUp(store, progress));
  }

  /** The claims around a question, or undefined if no model reads it. `state` tells of failures. */
  async near(store: Store, question: string): Promise<Near | undefined> {
    try {
      const model = this.#current.get();
      if (!model) return undefined;
      const vector = await keepingAlive(model.embedQuestion(question));
      if (!vector) return undefined;
      await this.#settle(store);
      return (await this.#spaces.of(store, model.id)).near(vector);
    } catch {
      return undefined;
    }
  }

  /** The log of the odds that each passage answers a question, as far as a reranker can tell. */
  async judge(question: string, passages: readonly string[]): Promise<(number | null)[]> {
    try {
      const model = this.#current.get();
      return model ? await keepingAlive(model.judge(question, passages)) : [];
    } catch {
      return [];
    }
  }

  /** The other claims that are at least this similar to a claim, the most similar first. */
  async similarTo(store: Store, n: number, least: number): Promise<Neighbour[]> {
    try {
      const model = this.#current.get();
      if (!model) return [];
      await this.#settle(store);
      return (await this.#spaces.of(store, model.id)).similarTo(n, least).slice(0, MOST_SIMILAR);
    } catch {
      return [];
    }
  }

  async close(): Promise<void> {
    this.#spaces.clear();
    await keepingAlive(this.#current.close());
  }

  async #settle(store: Store): Promise<void> {
    const waiting = await this.#filler.waiting(store);
    if (waiting > BATCH) this.wake(store);
    if (waiting > BATCH || waiting === 0) return;
    const timeUp = sleep(SETTLE_MS, undefined, { ref: false });
    await keepingAlive(Promise.race([this.#filler.catchUp(store).catch(() => {}), timeUp]));
  }
}
