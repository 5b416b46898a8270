import fs from "node:fs";
import { buffer } from "node:stream/consumers";
import split from "split2";
import { EMPTY_HEAD, headOf, readingEntry } from "./chain.ts";
import { checkLedger } from "./check.ts";
import { Failure } from "./failure.ts";
import { decode, encodingOf } from "./payload/encoding.ts";
import { Replica } from "./postgres/replica.ts";
import { adopt } from "./record.ts";
import { indexWaitingTexts } from "./search.ts";
import { batchAfter } from "./storage/file-storage.ts";
import { holding } from "./storage/storage.ts";
import { Store } from "./store.ts";
import {
  closeAsStore,
  codeOf,
  connect,
  explained,
  isSqliteFile,
  makeEmptyStore,
  openStoreFile,
  publish,
  withScratch,
} from "./store-file.ts";
import { type Progress, verify } from "./verify.ts";

const LEDGER_START = /^\s*\{.*"seq": *\d/;

/** Copies one snapshot, without its free pages. Writers do not wait for it. */
function copy(store: Store, scratch: string, destination: string): Promise<unknown> {
  return store.maintain((db) => {
    try {
      return db.run("VACUUM INTO ?", scratch);
    } catch (error) {
      const isWriting = /^SQLITE_(FULL|IOERR_WRITE)/.test(codeOf(error));
      throw isWriting ? explained(error, destination) : error;
    }
  });
}

/** Publishes a new file, or refuses with `taken` if one is there. */
async function publishNew(
  file: string,
  taken: string,
  fill: (scratch: string) => Promise<unknown>,
): Promise<void> {
  const isDone =
    !fs.existsSync(file) &&
    (await publish(file, fill).catch((error) => {
      throw explained(error, file);
    }));
  if (!isDone) throw new Failure("denied", taken);
}

export async function backup(store: Store, file: string): Promise<void> {
  // A replica catches up by being read.
  await store.read(headOf);
  const taken = `${file} exists already, and a backup never overwrites a file. Choose another name.`;
  return publishNew(file, taken, (scratch) => copy(store.local, scratch, file));
}

/** What would mend a store is no help with a file that is to become one. */
const ADVICE = / (Run `claimbook|`claimbook rebuild`|Move it away|Restore a backup)[^.]*\./;

/** Makes a store from a backup or an exported ledger. It appears only once it has been verified. */
export async function restore(store: Store, file: string, progress?: Progress): Promise<void> {
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new Failure("not_found", `There is no file ${file}.`);
  }
  try {
    fs.accessSync(file, fs.constants.R_OK);
  } catch (error) {
    throw explained(error, file);
  }
  const taken =
    `The store "${store.name}" exists already, and a restore never overwrites one. ` +
    "Name a new one with --store";
  const fill = async (scratch: string): Promise<void> => {
    try {
      if (isSqliteFile(file)) await readBackup(file, scratch, store, progress);
      else await readLedger(file, scratch, progress);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const cause = error.message.replaceAll(scratch, file).replace(ADVICE, "");
      throw new Failure(error.code, `Nothing was restored from ${file}. ${cause}`);
    }
    closeAsStore(connect(scratch), store.name);
  };
  if (store instanceof Replica) await upload(store, `${taken}.`, fill);
  else await publishNew(store.file, `${taken}, or move ${store.file} away.`, fill);
}

/** Has `fill` make a store in a file of its own, and sends its ledger to Postgres in one commit. */
async function upload(
  store: Replica,
  taken: string,
  fill: (scratch: string) => Promise<void>,
): Promise<void> {
  if (await store.exists()) throw new Failure("denied", taken);
  const { origin } = await store.link();
  await withScratch(store.file, async (scratch) => {
    await fill(scratch);
    const db = openStoreFile(scratch);
    await holding(origin.lock(EMPTY_HEAD), async (lock) => {
      if (lock.tail.exists) throw new Failure("denied", taken);
      for (let head = EMPTY_HEAD; ; ) {
        const records = batchAfter(db, head);
        const last = records.at(-1);
        if (!last) return lock.commit();
        await lock.append(records);
        head = last;
      }
    }).finally(() => db.sqlite.close());
  }).catch((error) => {
    throw explained(error, store.file);
  });
}

async function readBackup(
  file: string,
  into: string,
  store: Store,
  progress?: Progress,
): Promise<void> {
  const [source, candidate] = [new Store(file, file), new Store(store.name, into)];
  try {
    await copy(source, into, store.file);
    await verify(candidate, progress);
  } finally {
    source.close();
    candidate.close();
  }
}

async function readLedger(file: string, into: string, progress?: Progress): Promise<void> {
  const encoding = await ledgerEncodingOf(file);
  const db = makeEmptyStore(connect(into));
  const input = fs.createReadStream(file, { encoding, highWaterMark: 1024 * 1024 });
  const lines = input.pipe(split());
  input.on("error", (error) => lines.destroy(error));
  const { size } = fs.statSync(file);
  try {
    db.run("BEGIN");
    for await (const line of lines as AsyncIterable<string>) {
      const json = line.trim();
      // Its hash vouches for a record's shape, so whatever goes wrong before that check is damage.
      if (json) readingEntry(headOf(db).seq + 1, () => adopt(db, JSON.parse(json)));
      progress?.(input.bytesRead, size);
    }
    checkLedger(db);
    indexWaitingTexts(db);
    db.run("COMMIT");
  } finally {
    input.destroy();
    db.sqlite.close();
  }
}

/** Refuses any other kind of file by its first bytes. PowerShell's `>` writes UTF-16. */
async function ledgerEncodingOf(file: string): Promise<BufferEncoding> {
  const start = await buffer(fs.createReadStream(file, { end: 1024 }));
  if (start.length === 0) throw new Failure("invalid", "The file is empty.");
  const encoding = encodingOf(start);
  if (encoding !== "utf-16be" && LEDGER_START.test(decode(start, encoding))) return encoding;
  throw new Failure(
    "invalid",
    "It is neither a backup nor an exported ledger. For a graph file, use `claimbook import`.",
  );
}
