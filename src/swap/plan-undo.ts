import fs from "node:fs";
import path from "node:path";
import { Failure } from "../../ledger/failure.ts";
import { totalsOf } from "../../ledger/graph.ts";
import { slugOf } from "../../ledger/home.ts";
import { WHICH_SHELL } from "../../migrate/clients/docker.ts";
import type { ClientEntry, Server } from "../../migrate/clients/entries.ts";
import { type Graph, graphOf } from "../../migrate/clients/graph.ts";
import { PACKAGE } from "../../migrate/clients/launch.ts";
import { isFolder, realPath } from "../../migrate/clients/paths.ts";
import type { Departure } from "./change.ts";
import { DATABASE_URL } from "./database.ts";
import type { Served } from "./served.ts";
import { usingStore } from "./stores.ts";

/** For an entry whose former self is not on record, as on a teammate's machine. */
const USUAL_ENTRY: Server = { command: "npx", args: ["-y", PACKAGE] };

const OUR_VARIABLES = ["MEMORY_FILE_PATH", "CLAIMBOOK_HOME", "CLAIMBOOK_CONFIG", DATABASE_URL];

export async function planUndo(entry: ClientEntry, served: Served): Promise<Departure> {
  const { places, store, mirror, swap } = served;
  const file = places.memoryFile ?? swap?.graph ?? "";
  const old = restored(entry.server, swap?.before ?? USUAL_ENTRY);
  const departure: Departure = {
    action: "restore",
    entry,
    target: entry,
    server: swap?.isOverride ? undefined : old,
    places,
    store,
    mirror,
    swap,
    notes: [],
  };
  const { changed } = await usingStore(places, store, (opened) => opened.read(totalsOf));
  if (changed === 0 && !fs.existsSync(file)) return departure;

  const found = graphIfKnown({ ...entry, server: old }, file);
  if (found?.copyBack) {
    const note = `Then copy the graph back into Docker${WHICH_SHELL}:\n  ${found.copyBack}`;
    return { ...departure, graph: file, notes: [note] };
  }
  if (found?.direct && realPath(found.file ?? "") === realPath(file)) {
    return { ...departure, graph: file };
  }
  // A graph written into a cleared cache would be lost at the next install.
  const graph = isFolder(path.dirname(file))
    ? file
    : path.join(places.home, `${slugOf(store)}.jsonl`);
  const server = { ...old, env: { ...old.env, MEMORY_FILE_PATH: graph } };
  const note = "The old entry would not find the graph, so it gets MEMORY_FILE_PATH.";
  return { ...departure, server, graph, notes: [note] };
}

/** Takes back only what the swap set: keys and variables added since then stay. */
function restored({ args: _, env: now, ...rest }: Server, before: Server): Server {
  const { command, args } = before;
  const isOurs = ([name]: [string, unknown]): boolean => OUR_VARIABLES.includes(name);
  const variables = [
    ...Object.entries(now ?? {}).filter((variable) => !isOurs(variable)),
    ...Object.entries(before.env ?? {}).filter(isOurs),
  ];
  const env = variables.length > 0 ? Object.fromEntries(variables) : before.env;
  return { ...rest, command, ...(args && { args }), ...(env !== undefined && { env }) };
}

/** An entry that cannot be followed from this shell is taken to read what it read before. */
function graphIfKnown(entry: ClientEntry, file: string): Graph | undefined {
  try {
    return graphOf(entry);
  } catch (error) {
    if (error instanceof Failure) return { file, direct: true, notes: [] };
    throw error;
  }
}
