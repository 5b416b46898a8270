import fs from "node:fs";
import path from "node:path";
import { Failure } from "../../ledger/failure.ts";
import type { Counts } from "../../ledger/graph.ts";
import { storeIn, whereStoresAre } from "../../ledger/home.ts";
import { NOT_BUILT } from "../../ledger/native-module.ts";
import { commandOf, unwrap } from "../../migrate/clients/command.ts";
import type { ClientEntry } from "../../migrate/clients/entries.ts";
import { launchOf } from "../../migrate/clients/launch.ts";
import { isFolder } from "../../migrate/clients/paths.ts";
import { Agent } from "../agent.ts";
import type { Places } from "../config/places.ts";
import { probe } from "../mcp/probe.ts";
import { NODE, PROGRAM } from "../this-program.ts";
import { type Report, reportError, reportOn } from "./report.ts";
import { type Served, servedBy } from "./served.ts";

const LINES_QUOTED = 12;

/** Starts an entry as its client would. If it does not answer, the failure says why. */
export async function start(entry: ClientEntry): Promise<{ shown: Counts; warnings: string[] }> {
  const command = commandOf(entry);
  // Claude Code keeps the entries of projects that are long gone. Only a `cwd` has to exist.
  const cwd = command.cwd && isFolder(command.cwd) ? command.cwd : undefined;
  if (entry.server.cwd && command.cwd !== cwd) {
    throw new Failure(
      "not_found",
      `It starts in ${command.cwd}, which does not exist. Correct or remove the entry.`,
    );
  }
  const result = await probe({ ...command, cwd });
  const warnings = result.stderr.split("\n").filter(Boolean);
  if ("shown" in result) return { shown: result.shown, warnings };
  if ((result.stderr + result.error).includes(NOT_BUILT)) {
    const isThisInstall = command.command === NODE && command.args[0] === PROGRAM;
    throw new Failure(
      "unavailable",
      `${NOT_BUILT} the Node at ${command.command}. ` +
        (isThisInstall ? "Run " : "Run claimbook swap to use this Node, and if that fails, ") +
        `npm rebuild better-sqlite3 in ${path.dirname(path.dirname(PROGRAM))}.`,
    );
  }
  const said = [result.error, ...warnings].slice(0, LINES_QUOTED).join("\n  ");
  throw new Failure("unavailable", `It does not answer. Put right what it reports:\n  ${said}`);
}

/** Undefined for the entry of another server. */
export async function checkUp(entry: ClientEntry, usual: Places): Promise<Report | undefined> {
  const served = servedBy(entry, usual);
  if (!served) {
    const note = "It starts the reference. claimbook swap replaces it.";
    return launchOf(unwrap(commandOf(entry))) && reportOn(entry, "not swapped", note);
  }
  const about = { store: served.store, graph: served.places.memoryFile };
  try {
    const dead = await deadPaths(entry, served);
    const faults = [...dead, ...(await writeFaults(served))];
    const started = dead.length > 0 ? undefined : await start(entry);
    const notes = [...faults, ...(started?.warnings ?? [])];
    const status = faults.length > 0 ? "failed" : "working";
    return { ...reportOn(entry, status, ...notes), ...about, shown: started?.shown };
  } catch (error) {
    return { ...reportError(entry, error), ...about };
  }
}

/** A missing store is looked for first: starting the server would put an empty one in its place. */
async function deadPaths(
  entry: ClientEntry,
  { isSwapped, places, store }: Served,
): Promise<string[]> {
  const { command, args } = commandOf(entry);
  const cure = isSwapped ? "Run claimbook swap to repair the entry." : "Correct the entry.";
  const faults = [command, ...args.slice(0, args.indexOf("serve"))]
    .filter((file) => path.isAbsolute(file) && !fs.existsSync(file))
    .map((file) => `${file} does not exist, as after an upgrade or a move. ${cure}`);
  const stored = storeIn(places.home, store, places.database);
  if (!isSwapped || (await stored.exists())) return faults;
  const { home, database } = places;
  const what = database ? `"${store}" in ${whereStoresAre(home, database)}` : stored.file;
  return [
    ...faults,
    `The store ${what} does not exist. Put it back, or run claimbook swap to make it ` +
      "anew from the graph file.",
  ];
}

/** Asks what an agent would be told, since a trial write would stay in the ledger. */
async function writeFaults({ places, store, write, isSwapped }: Served): Promise<string[]> {
  const agent = await Agent.connect(
    { ...places, memoryFile: undefined },
    { store, write },
    () => {},
  );
  const refusal = await agent.inTurn(undefined, async ({ writeRefusal }) => writeRefusal);
  if (!refusal) return [];
  return [
    `The store "${store}" is not write-enabled, so the agent cannot remember anything. ` +
      `${isSwapped ? "Run claimbook swap" : "Add --write to the entry's arguments"}, or add the ` +
      `store to mcp.write.enabled_stores in ${places.configFile}.`,
  ];
}
