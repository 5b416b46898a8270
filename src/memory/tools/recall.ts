import * as z from "zod";
import { text } from "../../../facade/arguments.ts";
import type { Db } from "../../../ledger/db.ts";
import { Failure } from "../../../ledger/failure.ts";
import { topicOf } from "../../../ledger/recall/question.ts";
import type { Ranked } from "../../../ledger/recall/rank.ts";
import { termsOf } from "../../../ledger/recall/terms.ts";
import type { Store } from "../../../ledger/store.ts";
import { entriesFor, spanOf } from "../../when.ts";
import { type MemoryCaller, withGlobal } from "../caller.ts";
import { Sieve } from "../filter.ts";
import { namesMeant } from "../names.ts";
import { type Found, MOST_JUDGED, reranked } from "../rerank.ts";
import { answersTo, merged, nothingStored, prepare, type Scored, scoredItems } from "../search.ts";
import { count, type Item, item, memoryType, question, readState, terms } from "../shapes.ts";
import { type Arguments, readingTool } from "../tool.ts";

const MOMENT = "An ISO 8601 date or time, or a span back from now such as 2h";
const FILTER = "Substrings. Commas mean or, and a leading ! excludes";

const WEAK_MATCH =
  "The best item shares only one word with the query, and may be on another topic. If no item " +
  "answers the question, the memory does not know.";

const input = {
  query: question.optional().describe("A question, or some words"),
  subject: question
    .optional()
    .describe("An entity, a speaker or a document. A near spelling will do"),
  labels: terms.optional().describe(`Only with these labels. ${FILTER}`),
  source: terms.optional().describe(`Only from these sources. ${FILTER}`),
  type: memoryType.optional(),
  since: text.optional().describe(`Only what was said since then. ${MOMENT}`),
  until: text.optional().describe(`Only what was said up to then. ${MOMENT}`),
  as_of: z
    .preprocess((value) => (typeof value === "number" ? String(value) : value), text.optional())
    .describe(`What was believed then, even if it has been forgotten since. ${MOMENT}`),
  limit: count(1, 100, 10),
};

type Asked = Arguments<typeof input>;

const FILTERS = ["labels", "source", "type", "since", "until", "as_of"] as const;

export const recall = readingTool(
  {
    name: "memory_recall",
    title: "Recall",
    description:
      "Find the memories that best answer a question, each with a citation. Give a query, or a " +
      "subject, or filters alone. The scope global is searched too. Read `state` first: " +
      "nothing_stored means that the memory does not know.",
    input,
    output: { ...readState, items: z.array(item) },
  },
  async (caller, own, given) => {
    const asked = { ...given, query: given.query?.trim() || undefined };
    const tried = triedIn(asked);
    // An entry's number means nothing in another store.
    const stores = /^\d+$/.test(asked.as_of ?? "") ? [own] : await withGlobal(caller, own);
    const { query, limit } = asked;
    const answers = await (query ? answering(caller, stores, query, asked) : listed(stores, asked));
    const items = merged(answers, limit);
    const [best] = items;
    if (!best) return { ...nothingStored(stores, tried), items };
    const note = query && sharesOneWord(query, best) ? WEAK_MATCH : undefined;
    return { state: "answered" as const, note, items };
  },
);

/** By words alone, "the world cup" is as near to "a cup of tea" as "my favourite tea" is. */
function sharesOneWord(query: string, { subject, content, labels }: Item): boolean {
  const asked = topicOf(query);
  if (asked.length < 2) return false;
  const own = new Set(termsOf([subject, content, ...labels].join("\n")));
  return asked.filter((term) => own.has(term)).length === 1;
}

function triedIn(asked: Asked): string {
  const filters = FILTERS.filter((name) => asked[name] !== undefined);
  const tried = [
    asked.query && "the words of the query",
    asked.subject && `the name "${asked.subject}" in any case, near spelling or part`,
    filters.length > 0 && `the filter on ${filters.join(", ")}`,
  ].filter(Boolean);
  if (tried.length > 0) return tried.join(" together with ");
  throw new Failure("invalid", `Give a query, a subject, or one of ${FILTERS.join(", ")}.`);
}

async function answering(
  caller: MemoryCaller,
  stores: readonly Store[],
  query: string,
  asked: Asked,
): Promise<Scored[][]> {
  const meaning = await caller.meaning();
  const found: Found[] = [];
  let isUnderstood = false;
  for (const store of stores) {
    const near = await prepare(store, meaning, query);
    isUnderstood ||= near !== undefined;
    const wanted = Math.max(asked.limit, MOST_JUDGED);
    const ranked = await store.read((db) =>
      answersTo(db, query, sieveFor(db, asked), wanted, near),
    );
    found.push(...ranked.map((each) => ({ ...each, store, similarity: near?.similarity(each.n) })));
  }
  found.sort((a, b) => b.score - a.score);
  const best = (isUnderstood ? await reranked(meaning, query, found) : found).slice(0, asked.limit);
  return inEach(stores, asked, (sieve, store) => {
    const own = best.filter((each) => each.store === store);
    // A claim may have been forgotten while the reranker was reading.
    const standing = sieve.admit(own.map(({ n }) => n));
    return own.filter(({ n }) => standing.has(n));
  });
}

/** The stores take turns, each in its own order. */
function listed(stores: readonly Store[], asked: Asked): Promise<Scored[][]> {
  return inEach(stores, asked, (sieve) =>
    sieve.foremost(asked.limit).map((n, place) => ({ n, score: -place })),
  );
}

function inEach(
  stores: readonly Store[],
  asked: Asked,
  choose: (sieve: Sieve, store: Store) => Ranked[],
): Promise<Scored[][]> {
  return Promise.all(
    stores.map((store) =>
      store.read((db) => {
        const sieve = sieveFor(db, asked);
        return scoredItems(db, store.name, choose(sieve, store), sieve.asOf);
      }),
    ),
  );
}

function sieveFor(db: Db, asked: Asked): Sieve {
  const { asOf } = entriesFor(db, { asOf: asked.as_of });
  return new Sieve(db, {
    ...asked,
    names: asked.subject
      ? namesMeant(db, asked.subject, { ever: asOf !== undefined }).map(({ id }) => id)
      : undefined,
    since: asked.since && instantsOf("since", asked.since)[0].toISOString(),
    until: asked.until && instantsOf("until", asked.until)[1].toISOString(),
    asOf,
  });
}

/** Unlike other moments, these take no entry's number: they go by when a thing was said. */
function instantsOf(name: string, when: string): [first: Date, last: Date] {
  try {
    return spanOf(when);
  } catch {
    throw new Failure("invalid", `${name}: "${when}" is not a date, a time or a span such as 2h.`);
  }
}
