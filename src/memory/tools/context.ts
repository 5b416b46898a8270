import * as z from "zod";
import { Kind } from "../../../ledger/claim.ts";
import { claimAt } from "../../../ledger/claims.ts";
import type { Db } from "../../../ledger/db.ts";
import { plainWords } from "../../../ledger/names.ts";
import { STOP_WORDS } from "../../../ledger/recall/english.ts";
import type { Near, Ranked } from "../../../ledger/recall/rank.ts";
import { withGlobal } from "../caller.ts";
import { Sieve } from "../filter.ts";
import { fitted, LONGEST_REPLY } from "../fit.ts";
import { namesLike, namesWithin } from "../names.ts";
import {
  answersTo,
  byTrust,
  merged,
  namesMistyped,
  nothingStored,
  prepare,
  type Scored,
  scoredItems,
} from "../search.ts";
import { count, item, question, readState } from "../shapes.ts";
import { readingTool } from "../tool.ts";

/** What it counts for to be about a name in the question, and about one a relation away. */
const NEARNESS = [0.6, 0.25];

/** The best match by words and meaning counts for this much on top. */
const RELEVANCE = 1;

const MOST_NAMES_A_STEP = 20;

/** A word that more names than this have in them does not name any of them. */
const MOST_NAMESAKES = 5;

/** No item with its citation is shorter. */
const LEAST_ITEM_CHARS = 250;

export const context = readingTool(
  {
    name: "memory_context",
    title: "Gather Context",
    description:
      "Gather what is known around a task or question: it starts from every stored name in the " +
      "query, follows their relations, and returns the best memories that fit in max_chars. With " +
      "no query it returns the most trusted and most recent, for the start of a session.",
    input: {
      query: question.optional().describe("The task or question"),
      max_chars: count(200, Number.MAX_SAFE_INTEGER, 8000).describe(
        "The size of the reply, at most",
      ),
    },
    output: { ...readState, items: z.array(item) },
  },
  async (caller, own, { query: given = "", max_chars }) => {
    const query = given.trim();
    const room = Math.min(max_chars, LONGEST_REPLY);
    const limit = Math.ceil(room / LEAST_ITEM_CHARS) + 1;
    const stores = await withGlobal(caller, own);
    const answers: Scored[][] = [];
    for (const store of stores) {
      const near = query ? await prepare(store, await caller.meaning(), query) : undefined;
      answers.push(
        await store.read((db) => scoredItems(db, store.name, gather(db, query, limit, near))),
      );
    }
    const items = merged(answers, limit);
    if (items.length === 0) {
      const nothing = nothingStored(stores, "any name or word of the query");
      return { ...nothing, ...(!query && { note: "Nothing is stored here." }), items };
    }
    // Here a few whole memories serve better than the starts of many.
    return fitted({ ok: true, state: "answered", items }, room, room / 6)[0];
  },
);

function gather(db: Db, query: string, limit: number, near: Near | undefined): Ranked[] {
  const everything = new Sieve(db, {});
  if (!query) return everything.foremost(limit).map((n, place) => ({ n, score: -place }));

  const nearness = new Map<number, number>();
  const visited = new Set<number>();
  let names = startingNames(db, query);
  for (const score of NEARNESS) {
    const next: number[] = [];
    for (const name of names.filter((each) => !visited.has(each)).slice(0, MOST_NAMES_A_STEP)) {
      visited.add(name);
      for (const n of new Sieve(db, { names: [name] }).foremost(limit)) {
        const { kind, subject, object } = claimAt(db, n);
        if (!nearness.has(n)) nearness.set(n, kind === Kind.entity ? score / 2 : score);
        if (object !== null) next.push(subject, object);
      }
    }
    names = [...new Set(next)];
  }

  const matches = answersTo(db, query, everything, limit, near);
  const scores = new Map(nearness);
  for (const { n, score } of matches) {
    scores.set(n, (nearness.get(n) ?? 0) + (RELEVANCE * score) / (matches[0]?.score ?? 1));
  }
  return byTrust(
    db,
    [...scores].map(([n, score]) => ({ n, score })),
  ).slice(0, limit);
}

function startingNames(db: Db, query: string): number[] {
  const isTelling = (word: string): boolean => !STOP_WORDS.has(word);
  const whole = namesWithin(db, query).filter(
    ({ text }) => query.includes(text) || plainWords(text).some(isTelling),
  );
  const used = new Set(whole.flatMap(({ text }) => plainWords(text)));
  const parts = [...new Set(plainWords(query))]
    .filter((word) => word.length > 1 && isTelling(word) && !used.has(word))
    .map((word) => namesLike(db, word, ["asPart"]))
    .filter(({ length }) => length <= MOST_NAMESAKES);
  return [...new Set([...whole, ...parts.flat(), ...namesMistyped(db, query)].map(({ id }) => id))];
}
