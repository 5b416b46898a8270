import { Failure } from "../failure.ts";
import type { Store } from "../store.ts";
import { clearScratch } from "../store-file.ts";

/** Other entries destroy only chunks that were never stored. */
const LAST_ERASURE = `SELECT max(entry) FROM destroyed
  WHERE (SELECT action FROM entries WHERE seq = entry) = 'erase'`;

interface ScrubOptions {
  /** Called each time that a reader is in the way. */
  readonly onWait?: () => void;
  /** The entry of an erasure that was just made, which a replica may have failed to take in. */
  readonly erasure?: number;
}

/**
 * Clears erased text out of free pages and the write-ahead log, if an erasure has left any there.
 * The mark is set last, so whoever comes next finishes a scrub that was killed.
 */
export async function scrub(store: Store, { onWait, erasure }: ScrubOptions = {}): Promise<void> {
  let due = erasure;
  try {
    due = await store.read((db) =>
      db.value<number>(`SELECT (${LAST_ERASURE}) FROM local WHERE scrubbed < (${LAST_ERASURE})`),
    );
    if (due === undefined) return;
    await clearFile(store.local, onWait);
    await store.local.transact((db) => db.run("UPDATE local SET scrubbed = max(scrubbed, ?)", due));
  } catch (error) {
    if (due === undefined || !(error instanceof Failure)) throw error;
    throw new Failure(
      error.code,
      `The erasure in entry ${due} is recorded, but the erased bytes may still be in the file. ` +
        `${error.message} Once that is mended, \`claimbook verify\` finishes it.`,
    );
  }
}

async function clearFile(store: Store, onWait?: () => void): Promise<void> {
  clearScratch(store.file);
  await store.maintain((db) => db.sqlite.exec("VACUUM"));
  await store.maintain((db) => {
    // Here a reader that is in the way is reported in the result, and not as an error.
    if (db.count("PRAGMA wal_checkpoint(TRUNCATE)") === 0) return;
    onWait?.();
    throw Object.assign(new Error("a reader is holding the log"), { code: "SQLITE_BUSY" });
  });
}
