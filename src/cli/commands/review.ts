import select from "@inquirer/select";
import type { Conflict } from "../../../ledger/audit/conflicts.ts";
import { Status } from "../../../ledger/claim.ts";
import { claimById } from "../../../ledger/claims.ts";
import { Failure } from "../../../ledger/failure.ts";
import type { Store } from "../../../ledger/store.ts";
import { counted } from "../../../ledger/wording.ts";
import { operator, type Typed } from "../../operator.ts";
import type { Cli } from "../cli.ts";
import { claimText, localTime } from "../columns.ts";
import { report } from "../report.ts";
import { escaped, warn } from "../terminal.ts";
import { conflictsIn, listConflicts } from "./conflicts.ts";

type Options = Typed<{ keep?: string }>;

export async function run(cli: Cli, ids: readonly string[], options: Options): Promise<void> {
  const [one, other] = ids;
  const { keep, reason } = options;
  if (one !== undefined && other !== undefined && ids.length === 2 && keep !== undefined) {
    const store = await cli.existingStore();
    return report(cli, await operator.settle(store, { one, other, keep, reason }));
  }
  if (ids.length > 0 || keep !== undefined) {
    throw new Failure(
      "usage",
      "To settle one conflict, give both ids, and --keep with one of them or `both`.",
    );
  }
  if (cli.canAsk && !cli.options.json) return oneByOne(cli, reason);
  await listConflicts(
    cli,
    "Settle each with `claimbook review ID ID --keep ID`, or `--keep both`.",
  );
}

async function oneByOne(cli: Cli, reason?: string): Promise<void> {
  const store = await cli.store();
  const skipped = new Set<string>();
  // Settling one conflict can end others, or bring an older claim up against the one that was kept.
  let queue: Conflict[];
  do {
    queue = (await conflictsIn(store)).filter((conflict) => !skipped.has(String(idsOf(conflict))));
    for (const conflict of queue) {
      const [one, other] = idsOf(conflict);
      if (!(await areActive(store, [one, other]))) continue;
      const keep = await ask(conflict);
      if (keep === "stop") return;
      if (keep === "skip") skipped.add(String([one, other]));
      else report(cli, await operator.settle(store, { one, other, keep, reason }));
    }
  } while (queue.length > 0);
  if (skipped.size > 0)
    warn(`${counted(skipped.size, "conflict")} skipped, to be asked again next time.`);
  else await cli.warnOfNothing(store, "No conflict is left to review");
}

function idsOf({ claims: [older, newer] }: Conflict): [string, string] {
  return [older.id, newer.id];
}

function areActive(store: Store, ids: readonly string[]): Promise<boolean> {
  return store.read((db) => ids.every((id) => claimById(db, id).status === Status.ACTIVE));
}

function ask({ claims, reason }: Conflict): Promise<string> {
  const choices = [
    ...claims.map((claim) => ({
      value: claim.id,
      name: escaped(
        `Keep: ${claimText(claim)}  (${claim.asserted_by}, ${localTime(claim.asserted_at)})`,
      ),
    })),
    { value: "both", name: "Keep both, and do not ask again" },
    { value: "skip", name: "Skip" },
    { value: "stop", name: "Stop" },
  ];
  const message = escaped(`${claims[0].subject}: ${reason}`);
  return select({ message, choices }, { output: process.stderr }).catch(() => "stop");
}
