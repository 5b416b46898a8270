import { Failure } from "../../../ledger/failure.ts";
import { loadConfig } from "../../config/load.ts";
import { agentActor, Host } from "../../host.ts";
import { withGlobal } from "../../memory/caller.ts";
import { indexStore } from "../../memory/search.ts";
import type { Item } from "../../memory/shapes.ts";
import { recall } from "../../memory/tools/recall.ts";
import type { Cli } from "../cli.ts";
import { withProgress } from "../progress.ts";
import { type Column, printTable } from "../table.ts";
import { warn } from "../terminal.ts";

interface Reply {
  readonly items?: Item[];
  readonly note?: string;
  readonly left_out?: string;
  readonly error?: { readonly code: string; readonly message: string };
}

const COLUMNS: readonly Column<Item>[] = [
  { title: "id", value: ({ id }) => id },
  { title: "conf", value: ({ confidence }) => confidence.toFixed(2) },
  {
    title: "memory",
    value: ({ kind, subject, content, disputed }) =>
      `${subject && kind !== "relation" ? `${subject}: ` : ""}${content}${disputed ? " [disputed]" : ""}`,
    wraps: true,
  },
  {
    title: "source",
    value: ({ citation: { source, page } }) => (page ? `${source}, page ${page}` : source),
    wraps: true,
  },
];

export async function run(
  cli: Cli,
  query: string,
  { asOf, ...filters }: { readonly asOf?: string },
): Promise<void> {
  const { name } = await cli.store();
  const host = new Host(cli.places, await loadConfig(cli.places));
  const caller = host.callerFor(
    { store: name, reaches: () => true, beyondReach: "" },
    agentActor(undefined, {}),
  );
  try {
    const meaning = await host.meaning();
    for (const store of await withGlobal(caller, caller.store)) {
      // Recall works without either, so what stops them is only a warning.
      await withProgress("Indexing", async (progress) => {
        await indexStore(store, progress);
        await meaning.catchUp(store, progress);
      }).catch((error: Error) => warn(error.message));
    }
    const result = await recall.run(caller, { ...filters, query, as_of: asOf });
    const reply = result.structuredContent as Reply;
    const { items = [], error, note, left_out } = reply;
    if (error)
      throw new Failure(/usage|invalid/.test(error.code) ? "usage" : "unavailable", error.message);
    cli.print(reply, () => printTable(items, COLUMNS));
    if (left_out) warn(left_out);
    if (items.length === 0) await cli.warnOfNothing(caller.store, "Nothing matches");
    else if (note) warn(note);
  } finally {
    await host.close();
  }
}
