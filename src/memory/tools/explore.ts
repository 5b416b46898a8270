import * as z from "zod";
import { Kind, SHOWN_KINDS, Status } from "../../../ledger/claim.ts";
import { claimAt, claimWithId } from "../../../ledger/claims.ts";
import type { Db } from "../../../ledger/db.ts";
import type { Store } from "../../../ledger/store.ts";
import { textById } from "../../../ledger/texts.ts";
import { withGlobal } from "../caller.ts";
import { contentOf } from "../items.ts";
import type { Meaning } from "../meaning/meaning.ts";
import { namesMeant } from "../names.ts";
import {
  type Edge,
  idOf,
  impliedEdges,
  type Place,
  placeNamed,
  statedEdges,
} from "../neighbours.ts";
import { nothingStored } from "../search.ts";
import { count, question, readState } from "../shapes.ts";
import { readingTool } from "../tool.ts";

const SIMILAR = 0.7;

// With these, the reply fits even when every text is at its shortest.
const MOST_NODES = 100;
const MOST_EDGES = 160;
const MOST_STATED_A_NODE = 60;
const MOST_OTHERS_A_NODE = 15;

/** Each of these compares one memory with the whole store. */
const MOST_COMPARED = 25;

const CUT =
  "There is more around these nodes. Explore from one of them, or recall it as a subject.";
const QUEUED = "The model has not read every memory yet, so similar_to edges may be missing.";

const node = z.object({
  id: z.string(),
  kind: z.string(),
  depth: z.number(),
  name: z.string().optional(),
  type: z.string().optional(),
  content: z.string().optional(),
});

const edge = z.object({
  source: z.string(),
  target: z.string(),
  type: z.string(),
  id: z.string().optional(),
  similarity: z.number().optional(),
});

export const explore = readingTool(
  {
    name: "memory_explore",
    title: "Explore",
    description:
      "Walk outward from an entity or a memory, and return the nodes and edges around it. Beside " +
      "stored relations, the edges are `about` (a fact of an entity), `mentions` (a text that " +
      "names one) and, with a model installed, `similar_to`.",
    input: { from: question.describe("An entity's name or a memory's id"), depth: count(1, 5, 2) },
    output: { ...readState, scope: z.string(), nodes: z.array(node), edges: z.array(edge) },
  },
  async (caller, own, { from, depth }) => {
    const stores = await withGlobal(caller, own);
    for (const store of stores) {
      const starts = await store.read((db) => startsOf(db, from));
      if (starts.length === 0) continue;
      const walk = new Walk(store, await caller.meaning(), starts);
      for (let step = 1; step <= depth; step++) await walk.widen(step);
      return {
        state: "answered" as const,
        scope: store.name,
        ...(await store.read((db) => walk.result(db))),
      };
    }
    return { ...nothingStored(stores, `the name or id "${from}"`), nodes: [], edges: [] };
  },
);

function startsOf(db: Db, from: string): Place[] {
  const claim = claimWithId(db, from);
  if (claim) return claim.status === Status.ACTIVE ? [claim] : [];
  return namesMeant(db, from).map(({ id }) => placeNamed(db, id));
}

class Walk {
  readonly #store: Store;
  readonly #meaning: Meaning;
  readonly #nodes = new Map<string, { place: Place; depth: number }>();
  readonly #edges = new Map<string, z.output<typeof edge>>();
  #compared = 0;
  #isCut = false;
  #lacksVectors = false;

  constructor(store: Store, meaning: Meaning, starts: readonly Place[]) {
    this.#store = store;
    this.#meaning = meaning;
    for (const place of starts) this.#nodes.set(idOf(place), { place, depth: 0 });
  }

  /** Adds what lies one edge beyond the last step. What somebody stated has the first claim to room. */
  async widen(step: number): Promise<void> {
    const frontier = [...this.#nodes.values()]
      .filter(({ depth }) => depth === step - 1)
      .map(({ place }) => place);
    await this.#store.read((db) => {
      for (const place of frontier)
        this.#add(statedEdges(db, place, MOST_STATED_A_NODE + 1), MOST_STATED_A_NODE, step);
      for (const place of frontier)
        this.#add(impliedEdges(db, place, MOST_OTHERS_A_NODE + 1), MOST_OTHERS_A_NODE, step);
    });
    for (const place of frontier)
      this.#add(await this.#similarEdges(place), MOST_OTHERS_A_NODE, step);
  }

  result(db: Db): {
    nodes: z.output<typeof node>[];
    edges: z.output<typeof edge>[];
    left_out?: string;
  } {
    const nodes = [...this.#nodes].map(([id, { place, depth }]) => {
      if (typeof place === "string") return { id, kind: "name", depth, name: place };
      const said =
        place.kind === Kind.entity
          ? { name: textById(db, place.subject), type: textById(db, place.content) }
          : { content: contentOf(db, place) };
      return { id, kind: SHOWN_KINDS[place.kind], depth, ...said };
    });
    const told = [this.#isCut && CUT, this.#lacksVectors && QUEUED].filter(Boolean);
    return { nodes, edges: [...this.#edges.values()], left_out: told.join(" ") || undefined };
  }

  async #similarEdges(from: Place): Promise<Edge[]> {
    const isText = typeof from !== "string" && from.kind !== Kind.entity && from.object === null;
    if (!isText) return [];
    if (++this.#compared > MOST_COMPARED) {
      this.#isCut ||= (await this.#meaning.state(this.#store)).meaning !== "not_armed";
      return [];
    }
    const similar = await this.#meaning.similarTo(this.#store, from.n, SIMILAR);
    this.#lacksVectors ||= (await this.#meaning.state(this.#store)).meaning === "queued";
    return this.#store.read((db) =>
      similar
        .map(({ n, similarity }) => ({
          from,
          to: claimAt(db, n),
          type: "similar_to",
          similarity: Number(similarity.toFixed(3)),
        }))
        .filter(
          ({ to }) => to.status === Status.ACTIVE && to.kind !== Kind.entity && to.object === null,
        ),
    );
  }

  #add(edges: readonly Edge[], most: number, depth: number): void {
    this.#isCut ||= edges.length > most;
    for (const { from, to, ...rest } of edges.slice(0, most)) {
      const [source, target] = [idOf(from), idOf(to)];
      const key = rest.id ?? JSON.stringify([rest.type, ...[source, target].sort()]);
      const unseen = [from, to].filter((place) => !this.#nodes.has(idOf(place)));
      if (this.#edges.has(key)) continue;
      if (this.#edges.size >= MOST_EDGES || this.#nodes.size + unseen.length > MOST_NODES) {
        this.#isCut = true;
        continue;
      }
      for (const place of unseen) this.#nodes.set(idOf(place), { place, depth });
      this.#edges.set(key, { source, target, ...rest });
    }
  }
}
