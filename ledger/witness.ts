import fs from "node:fs";
import { Failure } from "./failure.ts";

// SQLite drops a damaged log from that point on, and replays a sound one into whatever file has
// its name, both without a word. So while there is a log, a note beside it says what it holds.

interface Note {
  /** The last entry that is known to be committed. */
  readonly seq: number;
  readonly fileInode: string;
  readonly logInode: string;
}

/** The same length every time, so that it is written in place: truncating a file can flush it. */
const NOTE_BYTES = 128;

const NO_FILE = "none";
const { O_CREAT, O_WRONLY } = fs.constants;

function inodeOf(file: string): string {
  const found = fs.statSync(file, { bigint: true, throwIfNoEntry: false });
  return found?.size ? String(found.ino) : NO_FILE;
}

/** Keeps the note for one connection, during which neither file can be exchanged. */
export class Witness {
  readonly #file: string;
  #open: { readonly descriptor: number; readonly inodes: string } | undefined;

  constructor(file: string) {
    this.#file = file;
  }

  /** It is not synced: a note that lags behind the ledger is still true. */
  noteCommitted(seq: number): void {
    const file = this.#file;
    try {
      // The user may remove the note, and so may a process that closes as this one opens.
      if (this.#open && fs.fstatSync(this.#open.descriptor).nlink === 0) this.close();
      this.#open ??= {
        inodes: `${inodeOf(file)} ${inodeOf(`${file}-wal`)}`,
        descriptor: fs.openSync(`${file}-head`, O_WRONLY | O_CREAT, 0o600),
      };
      const { descriptor, inodes } = this.#open;
      // Twice, so that a torn note is no note.
      fs.writeSync(descriptor, `${seq} ${inodes}\n`.repeat(2).padEnd(NOTE_BYTES), 0);
      // A transaction that wrote nothing may have left no log to name yet.
      if (inodes.endsWith(NO_FILE)) this.close();
    } catch {
      // The entry is on disk, so its write must not be reported as failed.
    }
  }

  close(): void {
    if (this.#open) fs.closeSync(this.#open.descriptor);
    this.#open = undefined;
  }
}

function noteBeside(file: string): Note | undefined {
  try {
    const note = fs.readFileSync(`${file}-head`, "latin1").match(/^(\d+ \w+ \w+\n)\1/)?.[1];
    const [seq, fileInode = "", logInode = ""] = note?.split(/\s/) ?? [];
    return seq ? { seq: Number(seq), fileInode, logInode } : undefined;
  } catch {
    return undefined;
  }
}

/** The entry that the ledger must reach. Ask before opening it, since that replays the log. */
export function lastCommitted(file: string): number {
  const note = noteBeside(file);
  if (!note) return 0;
  const [fileInode, logInode] = [inodeOf(file), inodeOf(`${file}-wal`)];
  if (logInode === NO_FILE || logInode !== note.logInode || fileInode === note.fileInode)
    return note.seq;
  throw new Failure(
    "damaged",
    `${file} was emptied or replaced, and the log beside it belongs to the file that was there. ` +
      "Put that back, or stop the servers and move the -wal, -shm and -head files away.",
  );
}

export function refuseIfShort(file: string, found: number, committed: number): void {
  if (found >= committed) return;
  throw new Failure(
    "damaged",
    `${file} ends at entry ${found}, though entry ${committed} was written. Its -wal file was ` +
      "damaged or removed, or an older copy has taken its place. Restore a backup, or delete " +
      `${file}-head to go on with what is left.`,
  );
}

/** The last connection to close moves the log into the file, and then there is none to lose. */
export function dropNote(file: string): void {
  try {
    if (noteBeside(file) && !fs.existsSync(`${file}-wal`)) fs.rmSync(`${file}-head`);
  } catch {
    // Another process was first, or the folder is read-only.
  }
}
