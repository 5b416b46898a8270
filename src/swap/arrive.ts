import { isDeepStrictEqual } from "node:util";
import { Failure } from "../../ledger/failure.ts";
import { totalsOf } from "../../ledger/graph.ts";
import type { Store } from "../../ledger/store.ts";
import type { Progress } from "../../ledger/verify.ts";
import { counted, shellWord } from "../../ledger/wording.ts";
import { loadGraphFile } from "../../migrate/graph-file.ts";
import { importGraph } from "../../migrate/import.ts";
import { importerFor } from "../agent.ts";
import { loadConfig } from "../config/load.ts";
import { backUp } from "./backup.ts";
import { type Arrival, reportChange, rewritten, save } from "./change.ts";
import { start } from "./checkup.ts";
import { hasPassword } from "./database.ts";
import { recordSwap } from "./journal.ts";
import type { Report } from "./report.ts";

/** The config is written last, so an entry that does not answer never reaches it. */
export async function arrive(change: Arrival, store: Store, progress?: Progress): Promise<Report> {
  const { action, entry, target, server, places, graph } = change;
  const notes = action === "swap" ? await bringGraph(change, store, progress) : [];
  // Even an empty store gets its file, so that `doctor` can tell when one has gone.
  await store.transact(() => {});
  const { shown, warnings } = await start({ ...entry, server }).catch((error: Failure) => {
    throw new Failure(error.code, `The config was left as it is. ${error.message}`);
  });
  const { changed: _, ...held } = await store.read(totalsOf);

  const config = rewritten(change);
  const backup = backUp(target.file, places.home);
  if (action === "swap" && graph) {
    const [{ file, path }, before, isOverride] = [target, entry.server, target !== entry];
    recordSwap(places.home, { file, path, before, isOverride, backup, graph, store: store.name });
  }
  save(config, { isPrivate: action === "swap" && hasPassword(places.database) });

  if (!isDeepStrictEqual(shown, held)) {
    notes.push(
      "search_nodes and open_nodes reach the rest. To show more, raise read_graph_max_chars, " +
        "read_graph_max_entities and read_graph_max_observations_per_entity under " +
        `mcp.memory_compat in ${places.configFile} (0 turns a cap off).`,
    );
  }
  const status = action === "swap" ? "swapped" : "repaired";
  const report = reportChange(change, status, ...warnings, ...notes);
  return { ...report, backups: backup ? [backup] : [], shown, held };
}

/** Lines that cannot be read are not mentioned here: the server warns of them when it starts. */
async function bringGraph(change: Arrival, store: Store, progress?: Progress): Promise<string[]> {
  const file = change.graph && loadGraphFile(change.graph);
  if (!file) return [];
  const importer = importerFor(await loadConfig(change.places));
  const options = { progress, unlessUnchanged: true };
  const { vanished } = await importGraph(store, file, importer, options);
  if (vanished.length === 0) return [];
  return [
    `Gone from the file since its last import, but still active here: ` +
      `${counted(vanished.length, "claim")}. To list them: ` +
      `claimbook import --dry-run --store ${shellWord(store.name)} ${shellWord(file.source)}`,
  ];
}
