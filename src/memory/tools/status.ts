import * as z from "zod";
import { Status } from "../../../ledger/claim.ts";
import type { Db } from "../../../ledger/db.ts";
import { messageOf } from "../../../ledger/failure.ts";
import { textOf, totalsOf } from "../../../ledger/graph.ts";
import { Store } from "../../../ledger/store.ts";
import { type Filter, testsIn } from "../filter.ts";
import { SOURCE } from "../items.ts";
import { meaningState, readState, terms } from "../shapes.ts";
import { type NativeTool, readingTool } from "../tool.ts";

const MOST_SCOPES = 50;
const MOST_TRENDING = 20;

/** What trends is what the latest so many labels are. */
const RECENT_LABELS = 2000;
const DATE =
  /(?:^|\D)\d{4}[-/.]\d\d?(?:[-/.]\d\d?|$)|^\d\d?[-/.]\d\d?[-/.]\d{2,4}$|^(?:19|20)\d\d(?:\d{4})?$/;

const scopeCounts = z.object({
  name: z.string(),
  memories: z.number().optional().describe("Every active claim, notes and passages included"),
  entities: z.number().optional(),
  observations: z.number().optional(),
  relations: z.number().optional(),
  error: z.string().optional(),
});

type ScopeCounts = z.output<typeof scopeCounts>;

const statusOfScope = readingTool(
  {
    name: "memory_status",
    title: "Memory Status",
    description:
      "Show the scopes in reach with their counts and, for one scope, how many memories each " +
      "source has, which labels are most used of late, and whether search by meaning is on.",
    input: {
      source: terms
        .optional()
        .describe("Only these sources: substrings, where commas mean or and a leading ! excludes"),
    },
    output: {
      ...readState,
      scope: z.string(),
      scopes: z.array(scopeCounts),
      sources: z.array(z.object({ source: z.string(), memories: z.number() })),
      trending_labels: z.array(z.object({ label: z.string(), memories: z.number() })),
      ...meaningState,
    },
  },
  async (caller, store, { scope, source }) => {
    const others = scope === undefined ? await caller.scopes.names() : [];
    const own = (await store.exists()) ? [store.name] : [];
    const names = [...new Set([...own, ...others])];
    const scopes: ScopeCounts[] = [];
    for (const name of names.slice(0, MOST_SCOPES)) {
      const counts = caller.scopes.open(name).read(countsOf);
      scopes.push({ name, ...(await counts.catch((error) => ({ error: messageOf(error) }))) });
    }
    const untold = names.length - scopes.length;
    return {
      ...(scopes.length > 0
        ? { state: "answered" as const }
        : { state: "nothing_stored" as const, note: "Nothing has been stored here yet." }),
      scope: store.name,
      scopes,
      ...(await store.read((db) => ({
        sources: sourcesIn(db, source),
        trending_labels: trendingIn(db),
      }))),
      ...(await (await caller.meaning()).state(store)),
      left_out: untold > 0 ? `${untold} more scopes. Name one in scope to see it.` : undefined,
    };
  },
);

/** This is how a token finds its scopes, so a default that is out of its reach shows as empty. */
export const status: NativeTool = {
  ...statusOfScope,
  run(caller, args) {
    const { store, scopes } = caller;
    const isAsked = (args as { scope?: unknown } | null)?.scope != null;
    if (isAsked || scopes.reaches(store.name)) return statusOfScope.run(caller, args);
    const blank = new Store(store.name, "");
    const open = (name: string): Store => (name === store.name ? blank : scopes.open(name));
    return statusOfScope
      .run({ ...caller, scopes: { ...scopes, open } }, args)
      .finally(() => blank.close());
  },
};

function countsOf(db: Db): Omit<ScopeCounts, "name"> {
  const { entities, observations, relations } = totalsOf(db);
  const memories = db.count(
    `SELECT sum(claims) FROM origin_counts WHERE status = ${Status.ACTIVE}`,
  );
  return { memories, entities, observations, relations };
}

function sourcesIn(db: Db, filter: Filter["source"]): { source: string; memories: number }[] {
  const { wanted, unwanted } = testsIn(filter);
  return db
    .rows<{ source: string; memories: number }>(
      `WITH named AS MATERIALIZED (SELECT id, ${SOURCE} AS source FROM origins o)
       SELECT source, count(DISTINCT claim) AS memories
       FROM citations CROSS JOIN claim_rows ON n = claim JOIN named ON named.id = citations.origin
       WHERE withdrawn IS NULL AND status = ${Status.ACTIVE} GROUP BY source ORDER BY memories DESC, source`,
    )
    .filter(({ source }) => (wanted?.(source) ?? true) && !unwanted?.(source));
}

function trendingIn(db: Db): { label: string; memories: number }[] {
  return db
    .rows<{ label: string | null; memories: number }>(
      `SELECT ${textOf("recent.label")} AS label, count(DISTINCT claim) AS memories FROM (
         SELECT claim, label FROM claim_labels CROSS JOIN claim_rows ON n = claim
         WHERE status = ${Status.ACTIVE} ORDER BY claim DESC LIMIT ${RECENT_LABELS}
       ) recent GROUP BY recent.label ORDER BY memories DESC, max(claim) DESC`,
    )
    .flatMap(({ label, memories }) =>
      label === null || DATE.test(label) ? [] : { label, memories },
    )
    .slice(0, MOST_TRENDING);
}
