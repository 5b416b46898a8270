import { Status } from "./claim.ts";
import type { Db } from "./db.ts";
import { eachPosting, type Postings } from "./recall/postings.ts";

/** The first index of the attached `store` that does not agree with the replay in `main`. */
export function faultyIndex(db: Db): string | undefined {
  const last = db.count("SELECT max(n) FROM claim_rows");
  if (!areTrigramsSound(db)) return "search index";
  if (!areWordsSound(db, last)) return "word index";
  return areVectorsSound(db, last) ? undefined : "table of vectors";
}

function areTrigramsSound(db: Db): boolean {
  db.run(`INSERT INTO main.trigrams (rowid, text) SELECT id, indexed_form(text) FROM texts
    WHERE id <= (SELECT text FROM store.trigrams_reach) AND text IS NOT NULL`);
  // Each trigram with the number of its texts, and a sum for which texts those are.
  const digest = (schema: string): unknown => {
    db.run(`CREATE VIRTUAL TABLE temp.${schema}_terms USING fts5vocab (${schema}, trigrams, row)`);
    return db.value(`SELECT (SELECT group_concat(term || doc) FROM ${schema}_terms)
      || (SELECT sum(doc) FROM ${schema}.trigram_places)`);
  };
  const isAhead = db.has(
    "SELECT 1 FROM store.trigrams_reach WHERE text > coalesce((SELECT max(id) FROM texts), 0)",
  );
  return !isAhead && digest("main") === digest("store");
}

/** A claim's terms depend on the labels that it had when it was indexed, so they are not compared. */
function areWordsSound(db: Db, last: number): boolean {
  const reach = db.value<number>("SELECT n FROM store.word_reach");
  if (reach === undefined || reach > last) return false;
  const indexed = new Uint8Array(last + 1);
  let highest = 0;
  const note = (n: number): void => {
    indexed[n] = 1;
    highest = Math.max(highest, n);
  };
  for (const postings of db.each<Postings>("SELECT * FROM store.word_postings")) {
    try {
      eachPosting([postings], note);
    } catch {
      return false;
    }
  }
  const claims = (where: string): number[] =>
    db.values(`SELECT n FROM store.memories WHERE n <= ? AND ${where}`, reach);
  return (
    highest <= reach &&
    claims(`status = ${Status.ACTIVE} AND content IS NOT NULL`).every((n) => indexed[n]) &&
    !claims(`status = ${Status.ERASED}`).some((n) => indexed[n])
  );
}

/** Only the model could tell whether a vector's numbers are right. */
function areVectorsSound(db: Db, last: number): boolean {
  const reach = db.value<number>("SELECT claim FROM store.vectors_reach");
  if (reach === undefined || reach > last) return false;
  return !db.has(
    `SELECT 1 FROM store.vectors LEFT JOIN claim_rows ON n = claim
     WHERE n IS NULL OR n > ? OR status = ${Status.ERASED}
       OR length(vector) <> (SELECT length(vector) FROM store.vectors LIMIT 1)`,
    reach,
  );
}
