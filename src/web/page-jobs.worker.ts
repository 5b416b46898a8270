import { pairsAbout } from "../../ledger/audit/conflicts.ts";
import { type Range, timeline } from "../../ledger/audit/timeline.ts";
import { Failure, type FailureCode, messageOf } from "../../ledger/failure.ts";
import { storeIn } from "../../ledger/home.ts";
import { lint } from "../../ledger/lint/lint.ts";
import type { Store } from "../../ledger/store.ts";
import { verify } from "../../ledger/verify.ts";
import { finishErasure } from "../cli/finish-erasure.ts";
import { phraseFor } from "../cli/phrase.ts";
import { findPlaces } from "../config/places.ts";
import { actions } from "./actions.ts";
import { dossier, evidence, payload } from "./evidence.ts";

/** All that can take long on a large store. */
const jobs = {
  ...actions,
  dossier,
  evidence,
  payload,
  timeline: (store: Store, range?: Range) => store.read((db) => timeline(db, range)),
  disputes: (store: Store, subjects: readonly number[]) =>
    store.read((db) => subjects.map((subject) => pairsAbout(db, subject))),
  lint: (store: Store, _?: undefined) =>
    store.read((db) => lint(db, phraseFor({ options: { store: store.name } }, store))),
  async verify(store: Store, _?: undefined) {
    const head = await verify(store);
    await finishErasure(store);
    return head;
  },
};

export type Jobs = typeof jobs;
export type JobName = keyof Jobs;

export interface Job {
  readonly name: JobName;
  readonly store: string;
  readonly input: unknown;
}

export type Reply =
  { readonly result: unknown } | { readonly code?: FailureCode; readonly message: string };

async function reply({ name, store: storeName, input }: Job): Promise<Reply> {
  const { home, database } = findPlaces();
  const store = storeIn(home, storeName, database);
  try {
    return { result: await jobs[name](store, input as never) };
  } catch (error) {
    return { code: error instanceof Failure ? error.code : undefined, message: messageOf(error) };
  } finally {
    store.close();
  }
}

process.on("message", async (job: Job) => process.send?.(await reply(job), () => {}));
