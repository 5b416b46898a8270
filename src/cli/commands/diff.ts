import { diff } from "../../../ledger/audit/diff.ts";
import { headOf } from "../../../ledger/chain.ts";
import { Failure } from "../../../ledger/failure.ts";
import { firstEntrySince, lastEntryUntil, spanOf } from "../../when.ts";
import type { Cli } from "../cli.ts";
import { CHANGE_COLUMNS } from "../columns.ts";
import { page } from "../page.ts";
import { printTable } from "../table.ts";

/** An entry or an instant stands for the state just after it, and a day or a second for its start. */
function isExact(when: string): boolean {
  if (/^\d+$/.test(when)) return true;
  const [start, end] = spanOf(when);
  return start.getTime() === end.getTime();
}

export async function run(
  cli: Cli,
  first: string,
  second: string | undefined,
  options: { readonly limit?: number },
): Promise<void> {
  const store = await cli.store();
  const changes = await page(cli, options.limit, (limit) =>
    store.read((db) => {
      const from = isExact(first) ? lastEntryUntil(db, first) : firstEntrySince(db, first) - 1;
      const to = second === undefined ? Math.max(headOf(db).seq, from) : lastEntryUntil(db, second);
      if (from > to)
        throw new Failure(
          "usage",
          `${first} is later than ${second}. Give the earlier moment first.`,
        );
      return diff(db, from, to, limit);
    }),
  );
  cli.print(changes, () => printTable(changes, CHANGE_COLUMNS));
  if (changes.length === 0)
    await cli.warnOfNothing(store, "No claim changed between those moments");
}
