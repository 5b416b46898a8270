import fs from "node:fs";
import writeFileAtomic from "write-file-atomic";
import type { Db } from "../../ledger/db.ts";
import { Failure, messageOf } from "../../ledger/failure.ts";
import { totalsOf } from "../../ledger/graph.ts";
import { sha256 } from "../../ledger/hash.ts";
import type { Store } from "../../ledger/store.ts";
import { codeOf } from "../../ledger/store-file.ts";
import { hasRecords, loadGraphFile, skippedIn } from "../graph-file.ts";
import type { Importer } from "../import.ts";
import { unreadLines } from "../memory-file.ts";
import { bookmarkOf, setBookmark } from "./bookmark.ts";
import { render } from "./render.ts";
import { takeIn } from "./take-in.ts";

const UNTIL_MENDED =
  "Until it is mended, nothing is retracted on its account and new memories are not written to it.";

/**
 * Keeps the reference's file and a store in step. Both directions run under the store's write lock,
 * so several servers take turns, and none writes the file without having read it first.
 */
export class Mirror {
  readonly #store: Store;
  readonly #path: string;
  readonly #importer: Importer;
  readonly #tell: (notice: string) => void;
  /** The file's stamp when it was last read, and the store's last change when it was written. */
  #stamp: string | undefined;
  #changed: number | undefined;
  /** The problems that were told since a turn last went without one. */
  readonly #told = new Set<string>();

  constructor(store: Store, path: string, importer: Importer, tell: (notice: string) => void) {
    this.#store = store;
    this.#path = path;
    this.#importer = importer;
    this.#tell = tell;
  }

  /** Takes in outside changes, if there are any. */
  async pull(): Promise<void> {
    if (this.#stampNow() !== this.#stamp) await this.#sync(false);
  }

  /** Takes in outside changes, then writes the file if the store has changed, or else if asked. */
  async push({ always = false } = {}): Promise<void> {
    const changed = await this.#store.read(totalsOf).then(
      ({ changed }) => changed,
      () => undefined,
    );
    if (always || changed !== this.#changed) await this.#sync(true);
    else await this.pull();
  }

  async #sync(mayWrite: boolean): Promise<void> {
    const stampBefore = this.#stamp;
    let problem: string | undefined;
    try {
      problem = await this.#store.transact((db) => this.#syncLocked(db, mayWrite));
    } catch (error) {
      if (error instanceof Failure && error.code === "unavailable") {
        // What the file brought may not be committed, or the file not written. Both are tried again.
        this.#stamp = stampBefore;
        this.#changed = undefined;
      }
      problem = `The memory file ${this.#path} is not in step. ${messageOf(error)} ${UNTIL_MENDED}`;
    }
    if (!problem) return this.#told.clear();
    if (!this.#told.has(problem)) this.#tell(problem);
    this.#told.add(problem);
  }

  #syncLocked(db: Db, mayWrite: boolean): string | undefined {
    const path = this.#path;
    const stamp = this.#stampNow();
    const file = loadGraphFile(path);
    let bookmark = bookmarkOf(db, path);
    const isBlank = !file || !hasRecords(file);
    if (!isBlank && file.hash !== bookmark?.file) {
      bookmark = takeIn(db, file, this.#importer, bookmark);
      // The file may now differ from a store that it has not changed.
      this.#changed = undefined;
    }
    this.#stamp = stamp;
    if (mayWrite) this.#changed = totalsOf(db).changed;

    const skipped = file && (isBlank || bookmark?.damaged) ? skippedIn(file) : [];
    if (skipped.length > 0) return `${unreadLines(path, skipped)} ${UNTIL_MENDED}`;
    const held = bookmark?.claims ?? new Set<number>();
    if (mayWrite) this.#write(db, held, isBlank);
    if (!isBlank || held.size === 0) return undefined;
    return (
      `The memory file ${path} was found ${file ? "empty" : "missing"}. Nothing was retracted on ` +
      "that account, and the file is written again from the store."
    );
  }

  #write(db: Db, held: ReadonlySet<number>, isBlank: boolean): void {
    const rendered = render(db, held);
    const { size } = rendered.claims;
    const isInStep = isBlank
      ? size + held.size === 0
      : size === held.size && [...held].every((n) => rendered.claims.has(n));
    if (isInStep) return;
    if (this.#stampNow() !== this.#stamp) {
      // It changed while the graph was being read. The next turn takes that in first.
      this.#changed = undefined;
      return;
    }
    try {
      writeFileAtomic.sync(this.#path, rendered.text, { mode: this.#stamp ? undefined : 0o600 });
    } catch (error) {
      // On Windows this is routine: a file cannot be replaced while another program has it open.
      // The message would name a new scratch file each time, and so be told each time.
      throw new Failure("unavailable", `It cannot be written (${codeOf(error)}).`);
    }
    setBookmark(db, this.#path, {
      file: sha256(rendered.text),
      damaged: false,
      claims: rendered.claims,
    });
  }

  /** Changes whenever the file does. It is empty while there is no file. */
  #stampNow(): string {
    if (!fs.existsSync(this.#path)) return "";
    const { ino, size, mtimeNs, ctimeNs } = fs.statSync(this.#path, { bigint: true });
    return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
  }
}
