import { figure, inScratch, median, percentile, printMarkdown, Stopwatch } from "./measure.ts";
import { claimbook, start } from "./servers.ts";
import { HUB, longestText, makeStore, many, SHAPES, type Shape } from "./shaped-stores.ts";
import { type Call, Workload } from "./workload.ts";

const ROUNDS = 20;

type Calls = Record<string, () => Call>;

const search = (query: string): Call => ["search_nodes", { query }];
const observe = (entityName: string, content: string): Call => [
  "add_observations",
  { observations: [{ entityName, contents: [content] }] },
];

function everydayCalls(workload: Workload, { name, spell = (text) => text }: Shape): Calls {
  return {
    "a rare word": () => search(spell(workload.rareWord())),
    "a common word": () => search(spell("budget")),
    "one name": () => ["open_nodes", { names: [name] }],
    "all that fits": () => ["read_graph", {}],
    "one fact": () => observe(name, spell(workload.sentence())),
    "one link": () => [
      "create_relations",
      { relations: [{ from: name, to: workload.name(), relationType: "serves" }] },
    ],
  };
}

/** The calls that bear on one shape alone. */
const ODD_CALLS: Record<string, (workload: Workload, shape: Shape) => Calls> = {
  usual: () => ({
    "one common letter": () => search("e"),
    "one rare letter": () => search("q"),
    "two letters": () => search("zu"),
    "two common words": () => search("weekly budget"),
    "an entity type": () => search("person"),
    "the empty query": () => search(""),
  }),
  chinese: (workload, { spell = (text) => text }) => ({
    "two characters": () => search(spell(workload.rareWord()).slice(2)),
    "one character": () => search(spell(workload.rareWord()).slice(3)),
  }),
  "long texts": (workload) => ({ "one such text": () => observe(HUB, longestText(workload)) }),
};

async function timeShape(home: string, shape: Shape, calls: Calls): Promise<Stopwatch> {
  await makeStore(home, shape);
  const watch = new Stopwatch();
  const session = async (made: readonly Call[], about: string): Promise<void> => {
    const server = await start(claimbook, home);
    for (const call of made) await watch.time(`\`${call[0]}\`, ${about}`, () => server.call(call));
    await server.close();
  };
  for (const [about, call] of Object.entries(calls)) await session(many(ROUNDS + 1, call), about);
  await session([["delete_entities", { entityNames: [shape.name] }]], "once");
  return watch;
}

/** Times the tools on stores that are odd in one way each, every row on a server just started. */
export async function benchShapes(size: number, seed: number): Promise<void> {
  for (const [key, make] of Object.entries(SHAPES)) {
    const workload = new Workload(size, seed);
    const shape: Shape = make(workload, size);
    const calls = { ...everydayCalls(workload, shape), ...ODD_CALLS[key]?.(workload, shape) };
    const watch = await inScratch((home) => timeShape(home, shape, calls));
    const rows = watch.each(([first = Number.NaN, ...later]) =>
      [first, median(later), percentile(later, 100)].map(figure),
    );
    printMarkdown(
      `${shape.title}, at ${figure(size)} observations`,
      ["ms", "first call", "median", `worst of ${ROUNDS}`],
      [...rows].map(([row, cells]) => [row, ...cells]),
    );
  }
}
