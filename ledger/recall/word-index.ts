import { type Db, IN_LIST, LIMIT, list, sqlLimit } from "../db.ts";
import { MEMORY_COLUMNS, type Memory } from "./memory.ts";
import { BLOCK, type Postings, postingsOf } from "./postings.ts";

// Not FTS5: it takes about 150 ns to hand over each match of a common word, before any ranking,
// where a packed list takes a few.

/** Ranking reads every waiting claim whole. Up to this many, that costs less than a write. */
export const MOST_WAITING = 32;

/** Bounds what one batch holds in memory, and how long it keeps writers waiting. */
const MOST_CHARS = 4_000_000;

const WAITING = `SELECT ${MEMORY_COLUMNS} FROM memories
  WHERE n > (SELECT n FROM word_reach) ORDER BY n`;

export function wordsWaiting(db: Db): number {
  return db.count("SELECT (SELECT n FROM memories ORDER BY n DESC LIMIT 1) - n FROM word_reach");
}

/** Indexes the oldest of the waiting claims: so many, or fewer where their texts are long. */
export function indexWords(db: Db, most: number): void {
  const memories: Memory[] = [];
  let chars = 0;
  for (const memory of db.each<Memory>(`${WAITING} ${LIMIT}`, sqlLimit(most))) {
    memories.push(memory);
    chars += memory.content?.length ?? 0;
    if (chars > MOST_CHARS) break;
  }
  post(db, memories);
  const last = memories.at(-1);
  if (last) db.run("UPDATE word_reach SET n = ?", last.n);
}

/** Makes a claim that is in the index already findable by labels that came later. */
export function indexLateLabels(db: Db, n: number, labels: readonly string[]): void {
  if (n > db.count("SELECT n FROM word_reach")) return;
  const bare = {
    subject: null,
    object: null,
    role: null,
    thread: null,
    position: null,
    date: null,
  };
  post(db, [{ ...bare, n, content: "", labels: labels.join(", ") }]);
}

function post(db: Db, memories: readonly Memory[]): void {
  for (const { block, term, bytes } of postingsOf(memories)) {
    db.run(
      `INSERT INTO word_postings VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET bytes = CAST(bytes || excluded.bytes AS BLOB)`,
      [block, term, bytes],
    );
  }
}

export function clearWords(db: Db): void {
  db.run("DELETE FROM word_postings");
  db.run("UPDATE word_reach SET n = 0");
}

/** The first and the last of a run of terms. */
export type TermRange = readonly [string, string];

/** The index as it will be once the waiting claims are in it. Use it within one transaction. */
export class WordIndex {
  /** The number of the newest claim. */
  readonly last: number;
  readonly #db: Db;
  readonly #blocks: string;
  readonly #waitingPostings: readonly Postings[];

  constructor(db: Db) {
    const reach = db.count("SELECT n FROM word_reach");
    this.#db = db;
    this.#blocks = list(Array(Math.floor(reach / BLOCK) + 1).keys());
    const waiting = db.rows<Memory>(WAITING);
    this.#waitingPostings = postingsOf(waiting);
    this.last = waiting.at(-1)?.n ?? reach;
  }

  holds(term: string): boolean {
    return this.postings([term, term]).length > 0;
  }

  postings([first, last]: TermRange): Postings[] {
    const indexed = this.#db.rows<Postings>(
      `SELECT * FROM word_postings WHERE block ${IN_LIST} AND term BETWEEN ? AND ?`,
      this.#blocks,
      first,
      last,
    );
    return indexed.concat(
      this.#waitingPostings.filter(({ term }) => term >= first && term <= last),
    );
  }
}
