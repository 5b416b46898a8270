import fs from "node:fs";
import { damagedAt, EMPTY_HEAD, type Head, headOf } from "../chain.ts";
import type { Db } from "../db.ts";
import { scrub } from "../erase/scrub.ts";
import { Failure } from "../failure.ts";
import type { Hash } from "../hash.ts";
import type { LedgerRecord } from "../record.ts";
import { DERIVED, DROP_DERIVED, LEDGER } from "../schema.ts";
import { FileStorage } from "../storage/file-storage.ts";
import type { Hold, HoldableStore } from "../storage/holdable-store.ts";
import { holding, isWhole, type Lock, type Storage, type Tail } from "../storage/storage.ts";
import type { Progress } from "../verify.ts";
import { dropErasedSetAside, dropOrphanedLog, setAside } from "./replica-files.ts";

/** A call waits this many turns for a reader to let go of erased bytes. A later one tries again. */
const SCRUB_TRIES = 200;
const SCRUB_AGAIN_MS = 10_000;

const EMPTY = `${DROP_DERIVED}
  DROP TABLE IF EXISTS entries; DROP TABLE IF EXISTS texts; DROP TABLE IF EXISTS chunks;
  ${LEDGER} ${DERIVED} UPDATE local SET scrubbed = 0;`;

/** A text or a chunk that an entry needs, and that came without its bytes. */
interface Absence {
  readonly seq: number;
  readonly what: "text" | "chunk";
  readonly hash: Hash;
}

/** Keeps a file in step with the ledger that it is a copy of. Other processes may do so too. */
export class Follower {
  readonly #local: HoldableStore;
  readonly #copy: FileStorage;
  readonly #origin: Storage;
  #running: Promise<unknown> = Promise.resolve();
  #next: Promise<void> | undefined;
  /** When to look for erased bytes in the file. At first, since a scrub may have been killed. */
  #scrubAt = 0;

  constructor(local: HoldableStore, origin: Storage) {
    this.#copy = new FileStorage(local);
    this.#local = local;
    this.#origin = origin;
  }

  /** Callers share a round that has not begun. One that has may miss what they must see. */
  catchUp(): Promise<void> {
    this.#next ??= this.#running.then(() => {
      this.#next = undefined;
      return this.#catchUp();
    });
    this.#running = this.#next.catch(() => {});
    return this.#next;
  }

  /** The file's head. A file that cannot even tell that is thrown away. */
  async head(): Promise<Head> {
    const { file } = this.#local;
    const head = await this.#local.maintain(headOf).catch((error) => {
      if (!(error instanceof Failure && error.code === "damaged")) throw error;
      this.#local.close();
      fs.rmSync(file, { force: true });
      return EMPTY_HEAD;
    });
    if (head.seq === 0) dropOrphanedLog(file);
    return head;
  }

  /** Adds the records that follow `head`. It says no if the file has left that chain since. */
  async take(head: Head, tail: Tail): Promise<boolean> {
    const { records = [] } = tail;
    if (records.length === 0) return true;
    return holding(this.#copy.lock(head), async (lock) => {
      const { last } = lock.tail;
      const isAhead = last >= head.seq + records.length;
      if (lock.tail.records === undefined) return false;
      if (!isAhead) await this.#fill(lock, records.slice(last - head.seq));
      return true;
    });
  }

  async refill(progress?: Progress): Promise<void> {
    // This sets aside a file that is ahead. If the file is what makes it fail, that is mended next.
    await this.catchUp().catch(() => {});
    const { last, records = [] } = await this.#origin.after(EMPTY_HEAD);
    await holding(this.#copy.lock(await this.head()), (lock) => {
      lock.run((db) => db.sqlite.exec(EMPTY));
      return this.#fill(lock, records, last, progress);
    });
    await this.finishErasures();
  }

  noteErasure(): void {
    this.#scrubAt = 0;
  }

  /** What keeps this from working fails no call: `verify` reports it. */
  async finishErasures(): Promise<void> {
    if (performance.now() < this.#scrubAt) return;
    this.#scrubAt = Number.POSITIVE_INFINITY;
    let tries = 0;
    const onWait = (): void => {
      if (++tries > SCRUB_TRIES) throw new Error("a reader is holding the log");
    };
    try {
      await dropErasedSetAside(this.#local);
      await scrub(this.#local, { onWait });
    } catch {
      this.#scrubAt = performance.now() + SCRUB_AGAIN_MS;
    }
  }

  async #catchUp(): Promise<void> {
    for (let isDone = false; !isDone; ) {
      const head = await this.head();
      const tail = await this.#origin.after(head);
      if (tail.records === undefined) await this.#startAnew(head);
      else isDone = (await this.take(head, tail)) && isWhole(tail, head);
      if (tail.exists && tail.last === 0) await this.#local.create();
    }
    await this.finishErasures();
  }

  /**
   * Appends a batch, and more up to the entry `upTo`. What has been erased is absent from the
   * entries before its erasure, so nothing is committed until each absence is accounted for.
   */
  async #fill(
    lock: Lock & Hold,
    first: readonly LedgerRecord[],
    upTo = 0,
    progress?: Progress,
  ): Promise<void> {
    let absent: Absence[] = [];
    let hasErasure = false;
    for (let records = first; records.length > 0; ) {
      await lock.append(records);
      hasErasure ||= records.some(({ action }) => action === "erase");
      absent = lock.run((db) => unexplained(db, absent.concat(records.flatMap(absencesIn))));
      const head = lock.run(headOf);
      progress?.(head.seq, upTo);
      if (absent.length === 0 && head.seq >= upTo) break;
      records = (await this.#origin.after(head)).records ?? [];
    }
    const [lost] = absent;
    if (lost) throw damagedAt(lost.seq, `has lost its ${lost.what} ${lost.hash} in Postgres`);
    await lock.commit();
    if (hasErasure) this.noteErasure();
  }

  /** The file is emptied where it is, since other processes may have it open. */
  async #startAnew(head: Head): Promise<void> {
    await setAside(this.#local, head);
    await this.#local.transact((db) => {
      if (headOf(db).hash === head.hash) db.sqlite.exec(`${EMPTY} DELETE FROM mirrors`);
    });
    await this.#local.maintain((db) => db.sqlite.exec("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"));
  }
}

function absencesIn({ seq, texts, chunks }: LedgerRecord): Absence[] {
  const absent = (what: Absence["what"], contents: Record<Hash, unknown>): Absence[] =>
    Object.keys(contents).flatMap((hash) => (contents[hash] === null ? { seq, what, hash } : []));
  return [...absent("text", texts), ...absent("chunk", chunks)];
}

function unexplained(db: Db, absent: readonly Absence[]): Absence[] {
  return absent.filter(
    ({ what, hash }) => !db.has("SELECT 1 FROM destroyed WHERE what = ? AND hash = ?", what, hash),
  );
}
