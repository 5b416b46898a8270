import { type Db, IN_LIST, LIMIT, list } from "./db.ts";

// Texts enter the trigram index in batches, which keeps it out of most writes. A search scans
// the few that are still waiting.
const MOST_TEXTS_WAITING = 96;
const LARGE_WRITE_CHARS = 4096;

/** More trigrams than this cost more to intersect than the exact check saves. */
const MOST_TRIGRAMS = 8;

/** A short query that starts more trigrams than this is so common that the index is no help. */
const MOST_PLACES_PER_TEXT = 0.25;

/** FTS5 stops at NUL and reads U+FFFE and U+FFFF as U+FFFD, so all become U+FFFD on both sides. */
function indexable(lowered: string): string {
  return lowered.replace(/[\0\ufffe\uffff]/g, "\ufffd");
}

export function prepareSearch(db: Db): void {
  // The padding makes each of a text's last two characters the start of a trigram too.
  db.sqlite.function("indexed_form", (text: string) => `${indexable(text.toLowerCase())}\n\n`);
  db.sqlite.function("holds", (text: string | null, lowered: string) =>
    Number(text?.toLowerCase().includes(lowered) ?? false),
  );
}

export function indexWaitingTexts(db: Db): void {
  db.run(`INSERT INTO trigrams (rowid, text) SELECT id, indexed_form(text) FROM texts
    WHERE id > (SELECT text FROM trigrams_reach) AND text IS NOT NULL`);
  db.run("UPDATE trigrams_reach SET text = coalesce((SELECT max(id) FROM texts), 0)");
}

/** Called after each entry, with the length of the texts that it added. */
export function indexIfDue(db: Db, addedChars: number): void {
  if (addedChars === 0) return;
  const waiting = db.count("SELECT (SELECT max(id) FROM texts) - text FROM trigrams_reach");
  if (waiting > MOST_TEXTS_WAITING || addedChars > LARGE_WRITE_CHARS) indexWaitingTexts(db);
}

/** Makes the index anew. Deleting a row would leave its trigrams behind. */
export function reindex(db: Db): void {
  db.run("INSERT INTO trigrams (trigrams) VALUES ('delete-all')");
  db.run("UPDATE trigrams_reach SET text = 0");
  indexWaitingTexts(db);
}

const HOLDS = "holds(texts.text, @lowered)";
const WAITING = `SELECT id FROM texts WHERE id > (SELECT text FROM trigrams_reach) AND ${HOLDS}`;
const MATCHED = `SELECT id FROM trigrams CROSS JOIN texts ON id = trigrams.rowid
  WHERE trigrams MATCH @match AND ${HOLDS} UNION ALL ${WAITING}`;

/** The ids of the texts that hold a query that is not empty, both taken in lower case. */
export function textsHolding(db: Db, query: string): number[] {
  const lowered = query.toLowerCase();
  const characters = [...indexable(lowered)];
  if (characters.length >= 3) {
    const quoted = spreadTrigrams(characters).map((each) => `"${each.replaceAll('"', '""')}"`);
    return db.values(MATCHED, { lowered, match: quoted.join(" ") });
  }
  const places = placesOf(db, characters.join(""));
  if (!places) return db.values(`SELECT id FROM texts WHERE ${HOLDS}`, { lowered });
  return db.values(
    `SELECT id FROM texts WHERE id ${IN_LIST} AND ${HOLDS} UNION ALL ${WAITING}`,
    list(places),
    { lowered },
  );
}

/** The indexed texts with a trigram that starts so, unless reading them all would be quicker. */
function placesOf(db: Db, start: string): number[] | undefined {
  const most = Math.ceil(db.count("SELECT text FROM trigrams_reach") * MOST_PLACES_PER_TEXT);
  const places = db.values<number>(
    `SELECT doc FROM trigram_places WHERE term >= ? AND term <= ? ${LIMIT}`,
    [start, `${start}\u{10ffff}\u{10ffff}`, most + 1],
  );
  return places.length > most ? undefined : places;
}

/** Trigrams spread evenly over the query, from first to last. Every second one says enough. */
function spreadTrigrams(characters: readonly string[]): string[] {
  const last = characters.length - 3;
  const count = Math.min(Math.ceil(last / 2) + 1, MOST_TRIGRAMS);
  return Array.from({ length: count }, (_, i) => {
    const start = Math.round((i * last) / Math.max(count - 1, 1));
    return characters.slice(start, start + 3).join("");
  });
}
