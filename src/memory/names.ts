import { closest, distance } from "fastest-levenshtein";
import { Status } from "../../ledger/claim.ts";
import { type Db, IN_LIST, LIMIT, list } from "../../ledger/db.ts";
import { Failure } from "../../ledger/failure.ts";
import { textOf } from "../../ledger/graph.ts";
import { plainWords } from "../../ledger/names.ts";
import { textId } from "../../ledger/texts.ts";

// Finds the names of stored entities: in a text, or from what an agent half remembers.

export interface Name {
  readonly id: number;
  readonly text: string;
}

interface Filed extends Name {
  readonly words: string;
}

const MOST_MEANT = 20;
const SHORTEST_START = 3;
const SHORTEST_MISSPELT = 4;
const AFTER_ALL = "\u{10ffff}";

/** Names of entities that are active, or else of all that ever were. */
function filed(db: Db, condition: string, values: unknown[], { ever = false } = {}): Filed[] {
  const isActive = "(SELECT entity FROM subjects WHERE subjects.name = names.name) IS NOT NULL";
  return db.rows(
    `SELECT name AS id, ${textOf("name")} AS text, words FROM names
     WHERE ${ever ? "true" : isActive} AND ${condition}`,
    values,
  );
}

/** The entities whose whole name stands in a text, in any letter case. */
export function namesWithin(db: Db, text: string): Name[] {
  const words = plainWords(text);
  const phrases = new Set<string>();
  // A phrase grows by a word for as long as some name starts with it.
  let growing = words.map((phrase, last) => ({ phrase, last }));
  while (growing.length > 0) {
    const promising = new Set(
      db.values<string>(
        `SELECT value FROM json_each(?) WHERE EXISTS (
           SELECT 1 FROM names WHERE whole = 1 AND words >= value AND words < value || '!')`,
        list(new Set(growing.map(({ phrase }) => phrase))),
      ),
    );
    for (const phrase of promising) phrases.add(phrase);
    growing = growing
      .filter(({ phrase, last }) => promising.has(phrase) && last + 1 < words.length)
      .map(({ phrase, last }) => ({ phrase: `${phrase} ${words[last + 1]}`, last: last + 1 }));
  }
  return phrases.size > 0 ? filed(db, `whole = 1 AND words ${IN_LIST}`, [list(phrases)]) : [];
}

/** The entities that a text names exactly. "Dana Okafor" does not also name Dana. */
export function namesMentioned(db: Db, text: string): string[] {
  let rest = text;
  return namesWithin(db, text)
    .map((name) => name.text)
    .sort((a, b) => b.length - a.length)
    .filter((name) => {
      const before = rest;
      rest = rest.replaceAll(name, "\0");
      return rest !== before;
    });
}

/** The ways in which a read finds a name, the surest first. */
const WAYS = {
  inAnyCase: (db: Db, words: string, ever: boolean) =>
    filed(db, "whole = 1 AND words = ?", [words], { ever }),
  asPart: (db: Db, words: string, ever: boolean) => between(db, words, `${words}!`, ever),
  byItsStart: (db: Db, words: string, ever: boolean) =>
    words.length < SHORTEST_START ? [] : between(db, words, words + AFTER_ALL, ever),
  misspelt,
};

export type Way = keyof typeof WAYS;

const ALL_WAYS = Object.keys(WAYS) as Way[];

/** The entities that some words stand for, by the first of these ways that finds any. */
export function namesLike(db: Db, given: string, ways = ALL_WAYS, { ever = false } = {}): Name[] {
  const words = plainWords(given).join(" ");
  for (const way of words ? ways : []) {
    const found = WAYS[way](db, words, ever);
    if (found.length > 0) return [...new Map(found.map((name) => [name.id, name])).values()];
  }
  return [];
}

function between(db: Db, from: string, to: string, ever: boolean, most = MOST_MEANT): Filed[] {
  return filed(db, `whole IN (0, 1) AND words >= ? AND words < ? ${LIMIT}`, [from, to, most], {
    ever,
  });
}

function misspelt(db: Db, words: string, ever: boolean): Name[] {
  if (words.length < SHORTEST_MISSPELT) return [];
  const allowed = words.length < 8 ? 1 : 2;
  const [first = ""] = words;
  const size = words.split(" ").length;
  const sorted = (text: string): string => [...text].sort().join("");
  const digits = (text: string): string => text.replace(/\D/g, "");
  const slipsIn = (other: string): number => {
    const slips = distance(words, other);
    // Two letters in each other's place are one slip. Another number is another name.
    if (slips === 2 && sorted(words) === sorted(other)) return 1;
    return slips <= allowed && digits(words) === digits(other) ? slips : Number.POSITIVE_INFINITY;
  };
  const near = between(db, first, first + AFTER_ALL, ever, -1)
    .map((name) => ({ name, slips: slipsIn(name.words.split(" ", size).join(" ")) }))
    .filter(({ slips }) => slips <= allowed);
  const fewest = near.reduce((least, { slips }) => Math.min(least, slips), allowed);
  return near.flatMap(({ name, slips }) => (slips === fewest ? name : [])).slice(0, MOST_MEANT);
}

/** What a read means by a name: that very entity, speaker or document, or else those like it. */
export function namesMeant(db: Db, given: string, { ever = false } = {}): Name[] {
  const id = textId(db, given) ?? null;
  const status = ever ? "" : `AND status = ${Status.ACTIVE}`;
  const isUsed = db.has(
    `SELECT 1 FROM claim_rows WHERE (subject = @id ${status}) OR (object = @id ${status})`,
    { id },
  );
  return id !== null && isUsed ? [{ id, text: given }] : namesLike(db, given, ALL_WAYS, { ever });
}

/** The one among some texts that a mistyped one most likely stands for. */
export function closeSpelling(given: string, texts: readonly string[]): string | undefined {
  const comparable = texts.filter(({ length }) => length <= 2 * given.length && length < 1000);
  const found = comparable.length > 0 ? closest(given, comparable) : undefined;
  return found !== undefined && distance(given, found) <= given.length / 3 + 1 ? found : undefined;
}

export function notStored(what: string, given: string, suggestion: string | undefined): Failure {
  const hint = suggestion === undefined ? "" : ` Did you mean "${suggestion}"?`;
  const message = `There is no ${what} "${given}", so nothing was changed.${hint}`;
  return new Failure("not_found", message, suggestion);
}

export function noSuchEntity(db: Db, name: string): Failure {
  const all = (): string[] => filed(db, "whole = 1", []).map(({ text }) => text);
  return notStored("entity", name, namesLike(db, name)[0]?.text ?? closeSpelling(name, all()));
}

export function noSuchId(scope: string, id: string): Failure {
  return new Failure(
    "not_found",
    `No memory in the scope "${scope}" has the id ${id}. Give the id and the scope of an item.`,
  );
}
