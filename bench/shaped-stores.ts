import type { Entity, Graph } from "../ledger/graph.ts";
import { limits } from "../ledger/limits.ts";
import { claimbook, load, start } from "./servers.ts";
import type { Call, Workload } from "./workload.ts";

export const HUB = "the hub";

const AGENT_ROUNDS = 200;
const CALLS_IN_FLIGHT = 100;

/** What a store is made from: an import, and then an agent's calls. */
export interface Shape {
  readonly title: string;
  readonly graph: Graph;
  readonly history?: readonly Call[];
  /** An active entity that has the shape's oddity. */
  readonly name: string;
  /** Puts one of the workload's words or sentences into the store's script. */
  readonly spell?: (text: string) => string;
}

export function many<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Spells each pair of letters as one Chinese character, with no spaces between words. */
export function inChinese(text: string): string {
  return text
    .replace(/[a-z]{1,2}/g, (pair) => String.fromCodePoint(0x4e00 + Number.parseInt(pair, 36)))
    .replaceAll(" ", "");
}

export function longestText(workload: Workload): string {
  const { most } = limits.text;
  return many(most / 32, () => workload.sentence())
    .join(". ")
    .slice(0, most);
}

function hub(observations: string[]): Entity {
  return { name: HUB, entityType: "hub", observations };
}

/** The usual store, and stores that are odd in one way each. `size` counts observations. */
export const SHAPES = {
  usual: (workload) => ({
    title: "An import that an agent has used",
    graph: workload.graph,
    history: many(AGENT_ROUNDS, (round) => workload.writes(round)).flat(),
    name: workload.name(),
  }),
  observations: (workload, size) => ({
    title: "One entity with half as many observations",
    graph: { entities: [hub(many(size / 2, () => workload.sentence()))], relations: [] },
    name: HUB,
  }),
  relations: (workload, size) => ({
    title: "One entity with half as many relations",
    graph: {
      entities: [hub([workload.sentence()]), ...workload.graph.entities],
      relations: many(size / 2, (index) => {
        const [from, to] = index % 2 ? [HUB, workload.name()] : [workload.name(), HUB];
        return { from, to, relationType: workload.rareWord() };
      }),
    },
    name: HUB,
  }),
  retracted: ({ graph }) => {
    const names = graph.entities.map(({ name }) => name);
    return {
      title: "90% retracted",
      graph,
      history: [["delete_entities", { entityNames: names.filter((_, index) => index % 10 > 0) }]],
      name: names[0] ?? "",
    };
  },
  history: (workload, size) => {
    const { entities } = workload.graph;
    const observe = (index: number): Call => {
      const entityName = index % 10 ? (entities[index % entities.length]?.name ?? HUB) : HUB;
      // What an agent says again and again is one claim with many citations.
      const contents = [index % 20 ? workload.sentence() : "is still running"];
      return ["add_observations", { observations: [{ entityName, contents }] }];
    };
    return {
      title: "A history of a third as many tiny writes",
      graph: {
        entities: [hub([]), ...entities.map((entity) => ({ ...entity, observations: [] }))],
        relations: workload.graph.relations,
      },
      history: many(size / 3, observe),
      name: HUB,
    };
  },
  chinese: (workload) => ({
    title: "Chinese",
    graph: {
      entities: workload.graph.entities.map((entity) => ({
        ...entity,
        observations: entity.observations.map(inChinese),
      })),
      relations: workload.graph.relations,
    },
    name: workload.name(),
    spell: inChinese,
  }),
  "long texts": (workload, size) => ({
    title: "Texts at the size limit",
    graph: {
      entities: [...workload.graph.entities, hub(many(size / 2000, () => longestText(workload)))],
      relations: workload.graph.relations,
    },
    name: HUB,
  }),
} satisfies Record<string, (workload: Workload, size: number) => Shape>;

/** Makes the default store of an empty home. */
export async function makeStore(home: string, { graph, history = [] }: Shape): Promise<void> {
  await load(claimbook, home, graph);
  const server = await start(claimbook, home);
  // A server takes calls in the order in which they were sent.
  for (let at = 0; at < history.length; at += CALLS_IN_FLIGHT) {
    await Promise.all(history.slice(at, at + CALLS_IN_FLIGHT).map((call) => server.call(call)));
  }
  await server.close();
}
