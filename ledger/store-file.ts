import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import type Sqlite from "better-sqlite3";
import { partyOf } from "./audit/party.ts";
import { Db } from "./db.ts";
import { Failure, type FailureCode, messageOf } from "./failure.ts";
import { openSqlite } from "./native-module.ts";
import { APPLICATION_ID, DERIVED, FORMAT, LEDGER, LOCAL } from "./schema.ts";
import { prepareSearch } from "./search.ts";
import { dropNote, lastCommitted, refuseIfShort } from "./witness.ts";

/** Opens a connection that never waits for a lock: `Store` does the waiting, without blocking. */
export function connect(file: string, options: Sqlite.Options = {}): Db {
  const db = new Db(openSqlite(file, { timeout: 0, ...options }));
  prepareSearch(db);
  db.sqlite.function("party", (asserted_by, client, token) =>
    partyOf({ asserted_by, client, token }),
  );
  return db;
}

export function makeEmptyStore(db: Db): Db {
  db.sqlite.exec(`BEGIN; PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT};
    ${LEDGER} ${DERIVED} ${LOCAL} COMMIT`);
  return db;
}

const SQLITE_HEADER = "SQLite format 3\0";

/** Call this before opening the file as a store: closing a file drops the process's locks on it. */
export function isSqliteFile(file: string): boolean {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) return false;
  const start = Buffer.alloc(SQLITE_HEADER.length);
  const descriptor = fs.openSync(file, "r");
  fs.readSync(descriptor, start);
  fs.closeSync(descriptor);
  return start.toString("latin1") === SQLITE_HEADER;
}

export function openStoreFile(file: string, options: Sqlite.Options = {}): Db {
  const committed = lastCommitted(file);
  const db = connect(file, { fileMustExist: true, ...options });
  try {
    if (db.count("PRAGMA application_id") !== APPLICATION_ID) {
      const what = fs.statSync(file).size === 0 ? "an empty file" : "another program's database";
      throw new Failure("damaged", `${file} is not a Claimbook store: it is ${what}. ${MOVE_IT}`);
    }
    const format = db.count("PRAGMA user_version");
    if (format > FORMAT) {
      throw new Failure(
        "unavailable",
        `${file} has format ${format}, which is newer than this Claimbook's ${FORMAT}. ` +
          "Upgrade Claimbook to open it.",
      );
    }
    if (committed > 0) refuseIfShort(file, db.count("SELECT max(seq) FROM entries"), committed);
    // These are not stored in the file, and without them a commit is not synced.
    db.sqlite.exec(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
      PRAGMA journal_size_limit = ${8 * 1024 * 1024}`);
    return db;
  } catch (error) {
    db.sqlite.close();
    throw error;
  }
}

/**
 * Has `fill` write a new database beside `file`, then puts it in place in one step, unless a file
 * is there by then. So a store is never seen half made, and never overwritten.
 */
export async function publish(file: string, fill: (scratch: string) => unknown): Promise<boolean> {
  // SQLite would replay another database's log into the new one.
  if (fs.existsSync(`${file}-wal`) && !fs.existsSync(file)) {
    throw new Failure(
      "damaged",
      `${file} is gone, but its log ${file}-wal is still there and may hold the last writes. ` +
        "Put the store back, or delete its -wal and -shm files to start anew.",
    );
  }
  let isOurs = false;
  try {
    await withScratch(file, async (scratch) => {
      await fill(scratch);
      sync(scratch, "r+");
      if (!fs.existsSync(file)) dropNote(file);
      moveUnlessTaken(scratch, file);
      isOurs = true;
      syncFolder(path.dirname(file));
    });
  } catch (error) {
    // Whoever was first may also have cleared this scratch file away.
    if (isOurs || !fs.existsSync(file)) throw error;
  }
  clearScratch(file);
  return isOurs;
}

/** Lends an empty file beside `file`, under a name by which `clearScratch` finds it after a kill. */
export async function withScratch(file: string, work: (scratch: string) => unknown): Promise<void> {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const scratch = `${file}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    fs.writeFileSync(scratch, "", { mode: 0o600, flag: "wx" });
    await work(scratch);
  } finally {
    for (const end of ["", "-journal", "-wal", "-shm"]) removeUnlessOpen(scratch + end);
  }
}

/** Removes the copies that killed attempts have left. Once `file` exists, none can be of use. */
export function clearScratch(file: string): void {
  const [folder, base] = [path.dirname(file), path.basename(file)];
  for (const name of fs.readdirSync(folder)) {
    if (name.match(/^(.+)\.[0-9a-f]{8}\.tmp(-journal|-wal|-shm)?$/)?.[1] !== base) continue;
    removeUnlessOpen(path.join(folder, name));
  }
}

function removeUnlessOpen(scratch: string): void {
  try {
    fs.rmSync(scratch, { force: true });
  } catch {
    // Windows keeps a file that is open. Its maker removes it, or else a later `clearScratch`.
  }
}

function moveUnlessTaken(from: string, to: string): void {
  try {
    fs.linkSync(from, to);
  } catch (error) {
    // A USB stick or a network share may have no hard links.
    if (fs.existsSync(to)) throw error;
    fs.renameSync(from, to);
  }
}

/** Finishes a database that is about to be published as a store. */
export function closeAsStore(db: Db, name: string): void {
  db.run("UPDATE local SET name = ?", name);
  db.sqlite.pragma("journal_mode = WAL");
  db.sqlite.close();
}

function sync(file: string, flags: string): void {
  const descriptor = fs.openSync(file, flags);
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

function syncFolder(folder: string): void {
  try {
    sync(folder, "r");
  } catch (error) {
    // Windows cannot sync a folder, nor can some shares and mounts.
    if (!/^(EPERM|EISDIR|EINVAL|ENOTSUP)$/.test(codeOf(error))) throw error;
  }
}

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

const MOVE_IT = "Move it away, or choose another store with --store.";

const CAUSES: readonly [codes: RegExp, FailureCode, cause: string][] = [
  [/^SQLITE_NOTADB/, "damaged", `is not a Claimbook store: it is not a database. ${MOVE_IT}`],
  [/^SQLITE_CORRUPT/, "damaged", "is damaged. Restore a backup."],
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, "unavailable", "cannot be written: the disk is full."],
  [/^(SQLITE_READONLY|EROFS)/, "unavailable", "cannot be written: it or its folder is read-only."],
  [/^(EACCES|EPERM)/, "unavailable", "is out of reach: permission is denied."],
  [
    /^(SQLITE_CANTOPEN|ENOTDIR|EEXIST)/,
    "unavailable",
    "cannot be opened: its folder is read-only, or is not a folder, or permission is denied.",
  ],
  [
    /^(SQLITE_IOERR|EFBIG|EIO)/,
    "unavailable",
    "cannot be read or written: the disk is full or failing.",
  ],
  [/^SQLITE_BUSY/, "unavailable", "has been locked by another program for too long."],
  [/^SQLITE_ERROR/, "damaged", "does not have the tables expected. Run `claimbook rebuild`."],
];

/** Turns an error of SQLite or the file system into one that names the file and the cause. */
export function explained(error: unknown, file: string): unknown {
  const known = CAUSES.find(([codes]) => codes.test(codeOf(error)));
  return known ? new Failure(known[1], `${file} ${known[2]} (${messageOf(error)})`) : error;
}
