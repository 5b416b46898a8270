import { type Daemon, startDaemon, tokenIn } from "./daemon.ts";
import { figure, inScratch, median, percentile, printMarkdown, Stopwatch } from "./measure.ts";
import { makeStore, many, SHAPES, type Shape } from "./shaped-stores.ts";
import { Workload } from "./workload.ts";

/** After its first call, a row ends at whichever of these comes first. */
const MOST_CALLS = 200;
const MOST_MS = 3000;

type Request = (daemon: Daemon, round: number) => Promise<unknown>;

/** In order: the reads come before the writes, and `why` and `forget` use what `remember` made. */
function requestsFor(workload: Workload, shape: Shape): Record<string, Request> {
  const { name, spell = (text: string) => text } = shape;
  const word = (): string => spell(workload.rareWord());
  const sentence = (): string => spell(workload.sentence());
  const rest =
    (tool: string, args: (round: number) => object): Request =>
    (daemon, round) =>
      daemon.request(`/v1/memory/${tool}`, args(round));
  const ids: string[] = [];
  const id = (round: number): string | undefined => ids[round % ids.length];
  return {
    "`/healthz`": (daemon) => daemon.request("/healthz"),
    "`/v1/openapi.json`": (daemon) => daemon.request("/v1/openapi.json"),
    "`/mcp`, `tools/list`": (daemon) =>
      daemon.request("/mcp", { jsonrpc: "2.0", id: 1, method: "tools/list" }),
    "`/mcp`, `search_nodes`": (daemon) => daemon.call(["search_nodes", { query: word() }]),
    "`/mcp`, `open_nodes`": (daemon) => daemon.call(["open_nodes", { names: [name] }]),
    "`/mcp`, `read_graph`": (daemon) => daemon.call(["read_graph", {}]),
    "`status`": (daemon) => daemon.request("/v1/memory/status"),
    "`recall`, which fills the word index": rest("recall", () => ({ query: word() })),
    "`recall`, a sentence": rest("recall", () => ({ query: sentence() })),
    "`/v1/mcp`, `memory_recall`": (daemon) =>
      daemon.call(["memory_recall", { query: word() }], "/v1/mcp"),
    "`context`": rest("context", () => ({ query: `${name} ${word()}` })),
    "`explore`": rest("explore", () => ({ from: name })),
    "`/mcp`, `add_observations`": (daemon) =>
      daemon.call([
        "add_observations",
        { observations: [{ entityName: name, contents: [sentence()] }] },
      ]),
    async "`remember`"(daemon) {
      const args = { subject: name, content: sentence() };
      ids.push(...(await daemon.request<{ ids: string[] }>("/v1/memory/remember", args)).ids);
    },
    "`relate`": rest("relate", (round) => ({ source: name, target: id(round), type: word() })),
    "`why`": rest("why", (round) => ({ id: id(round) })),
    "`forget`": rest("forget", (round) => ({ id: id(round) })),
    "`document`, 100 sentences": rest("document", (round) => ({
      name: `${round}.txt`,
      content: many(100, sentence).join(". "),
    })),
  };
}

async function timeRoutes(home: string, workload: Workload, shape: Shape): Promise<Stopwatch> {
  await makeStore(home, shape);
  const token = tokenIn(home);
  const watch = new Stopwatch();
  for (const [row, request] of Object.entries(requestsFor(workload, shape))) {
    const daemon = await startDaemon(home, token);
    try {
      await watch.time(row, () => request(daemon, 0));
      const end = performance.now() + MOST_MS;
      for (let round = 1; round <= MOST_CALLS && performance.now() < end; round++) {
        await watch.time(row, () => request(daemon, round));
      }
    } finally {
      await daemon.close();
    }
  }
  return watch;
}

/** Times each of the daemon's routes on each shape, every row on a daemon just started. */
export async function benchRoutes(size: number, seed: number): Promise<void> {
  for (const makeShape of Object.values(SHAPES)) {
    const workload = new Workload(size, seed);
    const shape: Shape = makeShape(workload, size);
    const watch = await inScratch((home) => timeRoutes(home, workload, shape));
    const rows = watch.each(([first = Number.NaN, ...later]) =>
      [first, median(later), percentile(later, 99), later.length].map(figure),
    );
    printMarkdown(
      `The daemon's routes. ${shape.title}, at ${figure(size)} observations`,
      ["ms", "first call", "median", "99th percentile", "of calls"],
      [...rows].map(([row, cells]) => [row, ...cells]),
    );
  }
}
