import { setTimeout as pause } from "node:timers/promises";
import { sql } from "kysely";
import type { QueryConfig } from "pg";
import { EMPTY_HEAD, type Head, parseRow, readingEntry } from "../chain.ts";
import { chunksOf, type Entry, textsOf } from "../entry.ts";
import { Failure } from "../failure.ts";
import type { Hash } from "../hash.ts";
import { type LedgerRecord, recordWith, sizeOf } from "../record.ts";
import { FORMAT } from "../schema.ts";
import { holding, type Lock, type Storage, type Tail } from "../storage/storage.ts";
import { beginLocked, Database } from "./database.ts";
import { type ContentTable, Queries, type TailRow } from "./queries.ts";
import { type EntryRow, SCHEMA, TRIGGERS } from "./schema.ts";
import { PostgresFailure, type Session } from "./session.ts";

/** A machine that falls asleep with a store's lock loses it after this long. */
const LEASE_MS = 120_000;

/** How long it is tried to learn what became of a commit whose answer was lost. */
const INQUIRY_MS = 3000;
const INQUIRY_PAUSE_MS = 100;

const LOST = "The connection to Postgres was lost in mid-write. Try again.";

export interface LockTerms {
  readonly leaseMs?: number;
  readonly patienceMs?: number;
}

/** One store's ledger in Postgres. */
export class PostgresStorage implements Storage {
  readonly #database: Database;
  readonly #name: string;
  readonly #queries: Queries;

  constructor(url: string, name: string) {
    this.#database = Database.at(url);
    this.#name = name;
    this.#queries = new Queries(name);
  }

  async exists(): Promise<boolean> {
    const stores = this.#database.kysely.selectFrom("stores").select("id");
    return (await stores.where("key", "=", this.#queries.key).execute()).length > 0;
  }

  after(head: Head): Promise<Tail> {
    return this.#database.use(async (session) =>
      this.#tailOf(session, head, await session.rows(this.#queries.tail(head))),
    );
  }

  /** A write costs two round trips: the lock with the tail, and the records with the commit. */
  lock(head: Head, { leaseMs = LEASE_MS, patienceMs }: LockTerms = {}): Promise<Lock> {
    return this.#database.open(async (session) => {
      // The tail is a statement of its own, so that its snapshot is taken after the wait.
      const begin = beginLocked(`store ${this.#name}`, leaseMs);
      const [, found] = await session.send([begin, this.#queries.tail(head)]);
      return this.#lockOn(session, await this.#tailOf(session, head, found?.rows ?? []));
    }, patienceMs);
  }

  /**
   * Settles a commit of `records` that failed with `cause`: returns if they are stored, and throws
   * if not. Under the lock, the lost transaction is over, so the chain tells how it ended.
   */
  async settle(base: Head, records: readonly LedgerRecord[], cause: unknown): Promise<void> {
    if (!(cause instanceof PostgresFailure)) throw cause;
    // Even an error may follow a commit: a server that cannot sync its log sends one as it crashes.
    const deadline = performance.now() + INQUIRY_MS;
    while (!cause.isSilence && performance.now() < deadline) {
      const isStored = await holding(this.lock(base, { patienceMs: INQUIRY_MS }), async (lock) => {
        const next = lock.tail.records;
        if (next?.length !== 0) return next?.[0]?.hash === records[0]?.hash;
        if (!cause.refusal) await lock.commit(records);
        return !cause.refusal;
      }).catch(() => pause(INQUIRY_PAUSE_MS, undefined));
      if (isStored) return;
      if (isStored === false) {
        const why = cause.refusal ? cause.message : LOST;
        throw new Failure("unavailable", `Nothing was stored. ${why}`);
      }
    }
    throw new Failure(
      "unavailable",
      `${cause.message} It was lost in mid-write, so this write is stored either whole or not ` +
        "at all. Once Postgres is back, a read shows which.",
    );
  }

  /** The triggers that keep the ledger append-only, and that have been dropped or turned off. */
  async missingGuards(): Promise<string[]> {
    const { rows } = await sql<{ tgname: string }>`SELECT tgname
      FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
      WHERE relnamespace = ${SCHEMA}::regnamespace AND tgenabled IN ('O', 'A')`.execute(
      this.#database.kysely,
    );
    return Object.keys(TRIGGERS).filter((name) => !rows.some(({ tgname }) => tgname === name));
  }

  #lockOn(session: Session, tail: Tail): Lock {
    let { exists } = tail;
    let isOpen = true;
    const send = async (records: readonly LedgerRecord[], end: QueryConfig[]): Promise<void> => {
      const start = exists ? [] : [this.#queries.create()];
      exists = true;
      await session.send(
        [...start, ...records.flatMap((record) => this.#queries.append(record)), ...end],
        records.reduce((bytes, record) => bytes + sizeOf(record), 0),
      );
    };
    return {
      tail,
      append: (records) => send(records, []),
      commit(records = []) {
        isOpen = false;
        return send(records, [{ text: "COMMIT" }]);
      },
      async release() {
        if (isOpen) await session.send([{ text: "ROLLBACK" }]).catch(() => {});
        session.release();
      },
    };
  }

  async #tailOf(session: Session, head: Head, rows: readonly TailRow[]): Promise<Tail> {
    const [store] = rows;
    if (store && store.format > FORMAT) {
      throw new Failure(
        "unavailable",
        `The store "${this.#name}" in ${this.#database.address} has format ${store.format}, ` +
          `which is newer than this Claimbook's ${FORMAT}. Upgrade Claimbook to open it.`,
      );
    }
    const about = { exists: store !== undefined, last: store?.last ?? 0 };
    if ((store?.anchor ?? EMPTY_HEAD.hash) !== head.hash) return { ...about, records: undefined };
    const entries = rows.flatMap((row) => (row.seq === null ? [] : [row]));
    if (entries.length === 0) return { ...about, records: [] };
    entries.sort((a, b) => a.seq - b.seq);
    return { ...about, records: await this.#recordsOf(session, entries.map(entryOf)) };
  }

  async #recordsOf(session: Session, entries: readonly Entry[]): Promise<LedgerRecord[]> {
    const fetch = async (table: ContentTable, needs: (entry: Entry) => Set<Hash>) => {
      const needed = entries.flatMap((entry) => readingEntry(entry.seq, () => [...needs(entry)]));
      const hashes = [...new Set(needed)];
      const rows = await session.rows<{ bytes: Buffer | null }>(
        this.#queries.contents(table, hashes),
      );
      return new Map(hashes.map((hash, place) => [hash, rows[place]?.bytes ?? undefined]));
    };
    const [texts, chunks] = await Promise.all([fetch("texts", textsOf), fetch("chunks", chunksOf)]);
    return entries.map((entry) =>
      recordWith(
        entry,
        (hash) => texts.get(hash)?.toString() ?? null,
        (hash) => chunks.get(hash),
      ),
    );
  }
}

function entryOf(row: EntryRow): Entry {
  return readingEntry(row.seq, () => parseRow(row));
}
