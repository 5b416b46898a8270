import { EMPTY_HEAD, entryAt, type Head, headOf, readingEntry } from "../chain.ts";
import type { Db } from "../db.ts";
import { clearIndexes } from "../erase/indexes.ts";
import type { Hash } from "../hash.ts";
import { destroyChunk } from "../payload/chunks.ts";
import { adopt, type LedgerRecord, recordOf, removalsOf, sizeOf } from "../record.ts";
import { indexIfDue } from "../search.ts";
import type { Hold, HoldableStore } from "./holdable-store.ts";
import { BATCH, type Lock, type Storage, type Tail } from "./storage.ts";

/** A store's own file as the storage of its ledger. What is appended is applied as well. */
export class FileStorage implements Storage {
  readonly #store: HoldableStore;

  constructor(store: HoldableStore) {
    this.#store = store;
  }

  after(head: Head): Promise<Tail> {
    return this.#store.read((db) => tailOf(db, head, this.#store.hasFile()));
  }

  async lock(head: Head): Promise<Lock & Hold> {
    const exists = this.#store.hasFile();
    const { run, release } = await this.#store.hold();
    const erasures: LedgerRecord[] = [];
    const append = async (records: readonly LedgerRecord[]): Promise<void> => {
      run((db) => {
        for (const record of records) take(db, record);
      });
      erasures.push(...records.filter(({ action }) => action === "erase"));
    };
    const commit = async (records: readonly LedgerRecord[] = []): Promise<void> => {
      await append(records);
      run((db) => {
        if (erasures.length > 0) clearIndexes(db, erasures.flatMap(erasedClaims));
        else indexIfDue(db, 1);
        db.run("COMMIT");
      });
    };
    try {
      return { tail: run((db) => tailOf(db, head, exists)), append, commit, run, release };
    } catch (error) {
      await release();
      throw error;
    }
  }
}

function tailOf(db: Db, head: Head, exists: boolean): Tail {
  const last = headOf(db).seq;
  const hash = db.value<Hash>("SELECT hash FROM entries WHERE seq = ?", head.seq);
  if ((hash ?? EMPTY_HEAD.hash) !== head.hash) return { exists, last, records: undefined };
  return { exists, last, records: batchAfter(db, head) };
}

export function batchAfter(db: Db, head: Head): LedgerRecord[] {
  const records: LedgerRecord[] = [];
  const end = Math.min(headOf(db).seq, head.seq + BATCH.records);
  for (let seq = head.seq + 1, bytes = 0; seq <= end && bytes < BATCH.bytes; seq++) {
    const record = recordOf(db, entryAt(db, seq));
    records.push(record);
    bytes += sizeOf(record);
  }
  return records;
}

function take(db: Db, record: LedgerRecord): void {
  readingEntry(headOf(db).seq + 1, () => adopt(db, record));
  for (const hash of removalsOf(record).chunks) destroyChunk(db, hash);
}

function erasedClaims({ effects }: LedgerRecord): number[] {
  return effects.flatMap((effect) => (effect.op === "erase" ? effect.claim : []));
}
