import fs from "node:fs";
import path from "node:path";
import {
  figure,
  flushDisk,
  inScratch,
  mean,
  median,
  percentile,
  printMarkdown,
  Stopwatch,
  timed,
} from "./measure.ts";
import {
  type Contender,
  claimbook,
  type Running,
  reference,
  sqlitePeer,
  start,
  writeGraphFile,
} from "./servers.ts";
import { many } from "./shaped-stores.ts";
import { type Call, Workload } from "./workload.ts";

const STARTS = 9;
const TURNS = 10;

/** The servers take turns of so many rounds, so that each meets the machine in the same moods. */
const ROUNDS_IN_A_TURN = 20;

type Figures = Map<string, number>;

interface Entrant {
  readonly contender: Contender;
  readonly folder: string;
  readonly figures: Figures;
}

async function timeStarts(entrants: readonly Entrant[]): Promise<void> {
  const watch = new Stopwatch();
  flushDisk();
  for (let round = 0; round < STARTS; round++) {
    for (const { contender, folder } of entrants) {
      let server: Running | undefined;
      await watch.time(contender.name, async () => {
        server = await start(contender, folder);
      });
      await server?.close();
    }
  }
  for (const { contender, figures } of entrants) {
    figures.set("start to tool list", watch.each(median).get(contender.name) ?? Number.NaN);
  }
}

/** The first turn warms up, and is not counted. */
async function timeCalls(entrants: readonly Entrant[], turns: readonly Call[][]): Promise<void> {
  const running = await Promise.all(
    entrants.map(async ({ contender, folder, figures }) => {
      return { figures, server: await start(contender, folder), watch: new Stopwatch() };
    }),
  );
  for (const [turn, calls] of turns.entries()) {
    for (const { server, watch } of running) {
      flushDisk();
      for (const call of calls) {
        if (turn === 0) await server.call(call);
        else await watch.time(`\`${call[0]}\``, () => server.call(call));
      }
    }
  }
  for (const { figures, server, watch } of running) {
    for (const [tool, time] of watch.each(median)) figures.set(tool, time);
    figures.set("**mixed workload**, mean", mean(watch.all()));
    figures.set("mixed workload, 99th percentile", percentile(watch.all(), 99));
    figures.set("peak memory, MB", server.peakMemory());
    await server.close();
  }
}

/** Times the three servers on the same graph and the same calls. */
export function benchTools(size: number, seed: number): Promise<void> {
  return inScratch(async (scratch) => {
    const workload = new Workload(size, seed);
    const file = path.join(scratch, "graph.jsonl");
    writeGraphFile(file, workload.graph);
    const turns = many(1 + TURNS, (turn) =>
      many(ROUNDS_IN_A_TURN, (index) => workload.round(turn * ROUNDS_IN_A_TURN + index)).flat(),
    );

    const contenders = [claimbook, reference, sqlitePeer];
    const entrants: Entrant[] = [];
    for (const contender of contenders) {
      const folder = fs.mkdtempSync(path.join(scratch, "server-"));
      flushDisk();
      const load = await timed(() => contender.load(folder, workload.graph, file));
      // The reference has no load: its file is its store.
      const figures = new Map([["load the graph", contender === reference ? Number.NaN : load]]);
      entrants.push({ contender, folder, figures });
    }
    await timeStarts(entrants);
    await timeCalls(entrants, turns);
    const results = entrants.map(({ figures }) => figures);

    const cell = (value: number, unit = ""): string =>
      Number.isNaN(value) ? "" : figure(value) + unit;
    printMarkdown(
      `${figure(size)} observations`,
      ["ms", ...contenders.map(({ name }) => name), "reference ÷ Claimbook", "peer ÷ Claimbook"],
      [...(results[0] ?? [])].map(([row, ours]) => {
        const values = results.map((figures) => figures.get(row) ?? Number.NaN);
        return [
          row,
          ...values.map((value) => cell(value)),
          ...values.slice(1).map((value) => cell(value / ours, "×")),
        ];
      }),
    );
  });
}
