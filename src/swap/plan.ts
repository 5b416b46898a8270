import fs from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import { whereStoresAre } from "../../ledger/home.ts";
import { shellWord } from "../../ledger/wording.ts";
import { type ClientEntry, overrideOf } from "../../migrate/clients/entries.ts";
import { isTracked } from "../../migrate/clients/git.ts";
import { type Graph, graphOf } from "../../migrate/clients/graph.ts";
import type { Places } from "../config/places.ts";
import { NODE, PROGRAM } from "../this-program.ts";
import { type Arrival, type Change, rewritten } from "./change.ts";
import { DATABASE_URL, noteOnCarrying, noteOnStaying } from "./database.ts";
import { swapsIn } from "./journal.ts";
import { planUndo } from "./plan-undo.ts";
import { type Report, reportError, reportOn } from "./report.ts";
import { type Served, servedBy } from "./served.ts";
import { StoreChoice, storeExists } from "./stores.ts";
import type { Survey } from "./survey.ts";

/** What is to be done, and what there is to say about the entries that stay as they are. */
export interface Plan {
  readonly changes: Change[];
  readonly reports: Report[];
}

export interface Wishes {
  readonly undo?: boolean;
  readonly store?: string;
}

/** Decides everything and writes nothing. One entry's trouble does not hold up the others. */
export async function plan(found: Survey, places: Places, wishes: Wishes): Promise<Plan> {
  const stores = new StoreChoice(places, swapsIn(places.home), wishes.store);
  const all = found.entries.map((entry) => ({ entry, served: servedBy(entry, places) }));
  for (const { served } of all) {
    const { home, memoryFile } = served?.places ?? {};
    if (served && memoryFile && home === places.home) stores.keep(memoryFile, served.store);
  }
  const decide = async (
    entry: ClientEntry,
    served?: Served,
  ): Promise<Change | Report | undefined> => {
    if (wishes.undo) return served?.isSwapped ? planUndo(entry, served) : undefined;
    if (served) return planRepair(entry, served, places);
    const graph = graphOf(entry);
    return graph && planSwap(entry, graph, places, stores);
  };

  const { changes, reports }: Plan = { changes: [], reports: [...found.unreadable] };
  for (const { entry, served } of all) {
    try {
      const step = await decide(entry, served);
      if (step && "action" in step) {
        // What cannot be written is better found before the question than after it.
        rewritten(step);
        changes.push(step);
      } else if (step) reports.push(step);
    } catch (error) {
      reports.push(reportError(entry, error));
    }
  }
  return { changes, reports };
}

async function planSwap(
  entry: ClientEntry,
  found: Graph,
  places: Places,
  stores: StoreChoice,
): Promise<Arrival> {
  const graph = path.resolve(found.file ?? path.join(places.home, "memory.jsonl"));
  const store = await stores.storeFor(graph);
  const mirror = isTracked(graph);
  const isShared = isTracked(entry.file);
  const override = isShared ? overrideOf(entry) : undefined;
  const server = {
    ...entry.server,
    command: NODE,
    args: [PROGRAM, "serve", "--write", "--store", store, ...(mirror ? ["--mirror"] : [])],
    env: {
      ...entry.server.env,
      MEMORY_FILE_PATH: graph,
      CLAIMBOOK_HOME: places.home,
      ...(places.isConfigNamed && { CLAIMBOOK_CONFIG: places.configFile }),
      ...(places.database && { [DATABASE_URL]: places.database }),
    },
  };
  const notes = [
    ...found.notes,
    ...(found.others ?? []).map(
      (other) =>
        "There is another graph, which this entry does not use. To merge it in: " +
        `claimbook import --store ${shellWord(store)} ${shellWord(other)}`,
    ),
    !fs.existsSync(graph) && "There is no graph file yet, so there is nothing to import.",
    mirror && "git tracks the graph file, so --mirror keeps it in step with the store.",
    override &&
      `git tracks ${entry.file}, so it stays as it is, and this local entry overrides it.`,
    isShared && !override && "git tracks this config, and the new paths are this machine's only.",
    noteOnCarrying(places, isShared && !override),
    PROGRAM.split(path.sep).includes("_npx") &&
      "Claimbook is running from npx's cache, which may be cleared. For a lasting path, " +
        "install it with npm install -g from its folder or tarball, and run claimbook swap again.",
  ].filter((note) => typeof note === "string");
  return { action: "swap", entry, target: override ?? entry, server, places, store, graph, notes };
}

/** Points an entry at the Node and the program that run now, and keeps what the user added. */
async function planRepair(
  entry: ClientEntry,
  served: Served,
  usual: Places,
): Promise<Arrival | Report> {
  const { store, write, isSwapped } = served;
  const graph = served.places.memoryFile;
  const { home, configFile, isConfigNamed } = fs.existsSync(served.places.home)
    ? served.places
    : usual;
  const places = { home, configFile, isConfigNamed, database: served.places.database };
  const flags = entry.server.args?.slice(2) ?? [];
  const server = {
    ...entry.server,
    command: NODE,
    args: [PROGRAM, "serve", ...(write ? [] : ["--write"]), ...flags],
    env: { ...entry.server.env, CLAIMBOOK_HOME: places.home },
  };
  const hasStore = isSwapped && (await storeExists(places, store));
  const staying = noteOnStaying(places, usual);
  if (!isSwapped || (hasStore && isDeepStrictEqual(server, entry.server))) {
    return {
      ...reportOn(entry, "unchanged", "It starts Claimbook already.", ...staying),
      store,
      graph,
    };
  }
  const missing = `Its store is not in ${whereStoresAre(home, places.database)}, and will be made anew.`;
  const notes = [...(hasStore ? [] : [missing]), ...staying];
  return { action: "repair", entry, target: entry, server, places, store, graph, notes };
}
