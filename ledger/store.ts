import fs from "node:fs";
import type { Db } from "./db.ts";
import {
  closeAsStore,
  codeOf,
  connect,
  explained,
  makeEmptyStore,
  openStoreFile,
  publish,
} from "./store-file.ts";
import { dropNote, Witness } from "./witness.ts";
import { append, type Decide, type Request } from "./write.ts";

/** How long to wait for another process's lock. A rebuild of the largest store takes less. */
export const PATIENCE_MS = 5 * 60 * 1000;

export interface WriteOptions {
  /** Does all the work and then takes it back, to show what would happen. */
  readonly rehearse?: boolean;
}

export interface FileOptions {
  /** Set for a copy of a ledger that is kept elsewhere. Its commits are not synced. */
  readonly isDisposable?: boolean;
}

/** One store. Its file is opened at the first use, and made at the first write. */
export class Store {
  readonly name: string;
  readonly file: string;
  /** Called whenever the file is about to be used, which opens it again if it was closed. */
  onUse: (() => void) | undefined;
  readonly #options: FileOptions;
  readonly #witness: Witness;
  #open: { readonly db: Db; readonly inode: number | undefined } | undefined;

  constructor(name: string, file: string, options: FileOptions = {}) {
    this.name = name;
    this.file = file;
    this.#options = options;
    this.#witness = new Witness(file);
  }

  /** This machine's file alone, for work that appends no entry and need not see the latest. */
  get local(): Store {
    return this;
  }

  async exists(): Promise<boolean> {
    return this.hasFile();
  }

  hasFile(): boolean {
    return fs.existsSync(this.file);
  }

  /** Reads from one snapshot, which holds every write acknowledged so far by any process. */
  read<Result>(view: (db: Db) => Result): Promise<Result> {
    return this.patiently(() => inTransaction(this.#db(), "BEGIN", "COMMIT", view));
  }

  /** Like `read`, for an answer too large to hold at once. */
  async *stream<Item>(view: (db: Db) => Iterable<Item>): AsyncGenerator<Item> {
    const db = await this.patiently(() => this.#connect(this.hasFile()));
    try {
      await this.patiently(() => db.sqlite.exec("SAVEPOINT snapshot; SELECT 1 FROM local"));
      yield* view(db);
    } catch (error) {
      throw explained(error, this.file);
    } finally {
      db.sqlite.close();
      dropNote(this.file);
    }
  }

  /** Appends one entry. When this resolves, the entry is on disk. */
  write<Result>(request: Request, decide: Decide<Result>, options?: WriteOptions): Promise<Result> {
    return this.transact((db) => append(db, request, decide), options);
  }

  /** Runs `work` while no other process can write, and keeps all that it did or nothing. */
  async transact<Result>(work: (db: Db) => Result, options: WriteOptions = {}): Promise<Result> {
    if (!options.rehearse && !this.hasFile()) await this.create();
    const end = options.rehearse ? "ROLLBACK" : "COMMIT";
    return this.patiently(() => {
      const db = this.#db();
      const [result, seq] = inTransaction(
        db,
        "BEGIN IMMEDIATE",
        end,
        () => [work(db), db.count("SELECT max(seq) FROM entries")] as const,
      );
      if (!options.rehearse && !this.#options.isDisposable) this.#witness.noteCommitted(seq);
      return result;
    });
  }

  /** Runs `work` outside any transaction, as SQLite's own maintenance commands need. */
  maintain<Result>(work: (db: Db) => Result): Promise<Result> {
    return this.patiently(() => work(this.#db()));
  }

  /** Tries again for as long as another process's lock is in the way, and explains what fails. */
  async patiently<Result>(attempt: () => Result): Promise<Result> {
    for (let waited = 0, pause = 1; ; waited += pause, pause = waited < 1000 ? 1 : 10) {
      try {
        return attempt();
      } catch (error) {
        const isLocked = /^SQLITE_(BUSY|PROTOCOL)/.test(codeOf(error));
        if (!isLocked || waited > PATIENCE_MS) throw explained(error, this.file);
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  close(): void {
    this.#witness.close();
    this.#open?.db.sqlite.close();
    if (this.#open) dropNote(this.file);
    this.#open = undefined;
  }

  /** The connection, made anew if the file has appeared, gone or been replaced since the last use. */
  #db(): Db {
    this.onUse?.();
    const inode = fs.statSync(this.file, { throwIfNoEntry: false })?.ino;
    if (this.#open && this.#open.inode === inode) return this.#open.db;
    this.close();
    this.#open = { db: this.#connect(inode !== undefined), inode };
    return this.#open.db;
  }

  #connect(exists: boolean): Db {
    if (!exists) return makeEmptyStore(connect(":memory:"));
    const db = openStoreFile(this.file);
    if (this.#options.isDisposable) db.sqlite.pragma("synchronous = NORMAL");
    return db;
  }

  /** Makes the file, unless it is there. */
  async create(): Promise<void> {
    if (this.hasFile()) return;
    try {
      await publish(this.file, (scratch) =>
        closeAsStore(makeEmptyStore(connect(scratch)), this.name),
      );
    } catch (error) {
      throw explained(error, this.file);
    }
  }
}

function inTransaction<Result>(
  db: Db,
  begin: string,
  end: string,
  work: (db: Db) => Result,
): Result {
  db.run(begin);
  try {
    const result = work(db);
    db.run(end);
    return result;
  } finally {
    if (db.sqlite.inTransaction) db.run("ROLLBACK");
  }
}
