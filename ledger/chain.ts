import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { Db } from "./db.ts";
import type { Entry, UnsealedEntry } from "./entry.ts";
import { Failure, messageOf } from "./failure.ts";
import { type Hash, sha256 } from "./hash.ts";
import { codeOf } from "./store-file.ts";

/** The last entry's number and hash. Every chain starts from the head of the empty ledger. */
export interface Head {
  readonly seq: number;
  readonly hash: Hash;
}

export const EMPTY_HEAD: Head = { seq: 0, hash: "0".repeat(64) };

/** Longer lists of effects are stored deflated: they would be most of an imported store. */
const DEFLATE_FROM = 4096;

/** An entry as it is stored and hashed, its structured fields as JSON. */
export interface Row {
  readonly seq: number;
  readonly time: string;
  readonly action: string;
  readonly actor: string;
  readonly context: string;
  readonly payload: string;
  readonly effects: string;
  readonly outcome: string;
  readonly prev: Hash;
}

type StoredRow = Omit<Row, "effects"> & { readonly effects: string | Buffer; readonly hash: Hash };

function rowOf(entry: UnsealedEntry): Row {
  return {
    seq: entry.seq,
    time: entry.time,
    action: entry.action,
    actor: JSON.stringify(entry.actor),
    context: JSON.stringify(entry.context),
    payload: JSON.stringify(entry.payload),
    effects: JSON.stringify(entry.effects),
    outcome: JSON.stringify(entry.outcome),
    prev: entry.prev,
  };
}

function hashOfRow({
  seq,
  time,
  action,
  actor,
  context,
  payload,
  effects,
  outcome,
  prev,
}: Row): Hash {
  const [when, what] = [JSON.stringify(time), JSON.stringify(action)];
  return sha256(
    `[${seq},${when},${what},${actor},${context},${payload},${effects},${outcome},"${prev}"]`,
  );
}

export function damagedAt(seq: number, problem: string): Failure {
  return new Failure("damaged", `Entry ${seq} ${problem}.`);
}

/** Blames an entry for what goes wrong in `work`, unless the fault is the file's or the disk's. */
export function readingEntry<Result>(seq: number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof Failure && error.message.startsWith("Entry ")) throw error;
    if (/^SQLITE_(?!CONSTRAINT|MISMATCH)/.test(codeOf(error))) throw error;
    throw damagedAt(seq, `cannot be read (${messageOf(error).slice(0, 100)})`);
  }
}

export function headOf(db: Db): Head {
  return db.row<Head>("SELECT seq, hash FROM entries ORDER BY seq DESC LIMIT 1") ?? EMPTY_HEAD;
}

/** Seals an entry with its hash, which is returned, and stores it. */
export function appendEntry(db: Db, entry: UnsealedEntry): Hash {
  const row = rowOf(entry);
  const hash = hashOfRow(row);
  const { seq, time, action, actor, context, prev, outcome, payload, effects } = row;
  const stored = effects.length < DEFLATE_FROM ? effects : deflateRawSync(effects, { level: 1 });
  db.run("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", [
    seq,
    time,
    action,
    actor,
    context,
    prev,
    hash,
    outcome,
    payload,
    stored,
  ]);
  return hash;
}

/** Reads an entry, and never returns one that does not match its hash. */
export function entryAt(db: Db, seq: number): Entry {
  const row = db.row<StoredRow>("SELECT * FROM entries WHERE seq = ?", seq);
  if (!row) {
    const last = headOf(db).seq;
    if (seq >= 1 && seq < last) throw damagedAt(seq, "is missing");
    throw new Failure("not_found", `There is no entry ${seq}: the ledger has ${last}.`);
  }
  const effects = inflated(row);
  if (hashOfRow({ ...row, effects }) !== row.hash) throw damagedAt(seq, "does not match its hash");
  return parseRow({ ...row, effects });
}

export function parseRow(row: Row & { readonly hash: Hash }): Entry {
  return {
    seq: row.seq,
    time: row.time,
    action: row.action,
    actor: JSON.parse(row.actor),
    context: JSON.parse(row.context),
    payload: JSON.parse(row.payload),
    effects: JSON.parse(row.effects),
    outcome: JSON.parse(row.outcome),
    prev: row.prev,
    hash: row.hash,
  };
}

function inflated({ seq, effects }: StoredRow): string {
  try {
    return typeof effects === "string" ? effects : inflateRawSync(effects).toString();
  } catch {
    throw damagedAt(seq, "has effects that cannot be read");
  }
}

/** Every entry in order, each checked against the one before. */
export function* chain(db: Db): Generator<Entry> {
  const last = headOf(db).seq;
  const stray = db.value<number>("SELECT seq FROM entries WHERE seq < 1");
  if (stray !== undefined) throw damagedAt(stray, "stands before the start of the chain");
  let prev = EMPTY_HEAD.hash;
  for (let seq = 1; seq <= last; seq++) {
    const entry = readingEntry(seq, () => entryAt(db, seq));
    if (entry.prev !== prev) throw damagedAt(seq, `does not follow from entry ${seq - 1}`);
    prev = entry.hash;
    yield entry;
  }
}

/** The last entry written at or before a time, or 0. It holds even if the clock was set back. */
export function seqAt(db: Db, time: Date): number {
  return db.count(
    "SELECT seq FROM entries WHERE time <= ? ORDER BY seq DESC LIMIT 1",
    time.toISOString(),
  );
}

/** The entry whose hash starts so. It throws if the chain has none. */
export function seqOfHash(db: Db, prefix: string): number {
  if (EMPTY_HEAD.hash.startsWith(prefix)) return EMPTY_HEAD.seq;
  const seq = db.count(
    "SELECT seq FROM entries WHERE substr(hash, 1, ?) = ?",
    prefix.length,
    prefix,
  );
  if (seq) return seq;
  throw new Failure(
    "damaged",
    `The head ${prefix} is not in the chain. Entries were cut off or rewritten since it was ` +
      "noted, or it is another store's.",
  );
}
