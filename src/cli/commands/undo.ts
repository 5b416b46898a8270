import { logLine, withoutEffects } from "../../../ledger/audit/log.ts";
import type { Db } from "../../../ledger/db.ts";
import { Failure } from "../../../ledger/failure.ts";
import { entriesOfStretch, entriesOfUndo } from "../../../ledger/operator/undo.ts";
import type { Store, WriteOptions } from "../../../ledger/store.ts";
import { counted, someOf } from "../../../ledger/wording.ts";
import { operator } from "../../operator.ts";
import { entriesFor, type Moments } from "../../when.ts";
import type { Cli } from "../cli.ts";
import { ENTRY_COLUMNS } from "../columns.ts";
import { phraseFor } from "../phrase.ts";
import { printChanges, report } from "../report.ts";
import { printTable } from "../table.ts";
import { warn } from "../terminal.ts";

interface Options extends Moments {
  readonly by?: string;
  readonly deletesOnly?: boolean;
  readonly dryRun?: boolean;
  readonly reason?: string;
}

const MOST_ENTRIES_SHOWN = 20;

export async function run(cli: Cli, seq: string | undefined, options: Options): Promise<void> {
  const { since, until, by, deletesOnly } = options;
  const isOneEntry =
    /^\d+$/.test(seq ?? "") && [since, until, by, deletesOnly].every((each) => each === undefined);
  if (!isOneEntry && (seq !== undefined || since === undefined)) {
    throw new Failure(
      "usage",
      "Give an entry's number, or else --since WHEN, which --until, --by and --deletes-only narrow.",
    );
  }
  const store = await cli.existingStore();
  try {
    await undoIn(cli, store, seq, options);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // The commands that a refusal suggests must reach this store.
    const start = `\`${phraseFor(cli, store)()} `;
    throw new Failure(
      error.code,
      error.message.replaceAll("`claimbook ", () => start),
    );
  }
}

async function undoIn(
  cli: Cli,
  store: Store,
  seq: string | undefined,
  options: Options,
): Promise<void> {
  const { by, deletesOnly, dryRun } = options;
  const choose = (db: Db): number[] =>
    seq !== undefined
      ? entriesOfUndo(db, Number(seq))
      : entriesOfStretch(db, { ...entriesFor(db, options), by, deletesOnly });
  // They are chosen once, so that what is written while the user decides is left alone.
  const entries = await store.read(choose);
  if (entries.length === 0)
    throw new Failure("not_found", "No entry in that stretch has anything to undo.");

  const undo = (how?: WriteOptions) =>
    operator.undo(store, { seq, ...options }, () => entries, how);
  if (dryRun || !cli.options.yes) {
    const preview = await undo({ rehearse: true });
    const stream = dryRun ? process.stdout : process.stderr;
    const lines = await store.read((db) =>
      entries.slice(0, MOST_ENTRIES_SHOWN).map((each) => logLine(db, each)),
    );
    const own = await store.read((db) =>
      seq === undefined && by === undefined ? operatorsAmong(db, entries) : [],
    );
    const show = (): void => {
      warn(`This reverses ${counted(entries.length, "entry")}:`);
      printTable(lines, ENTRY_COLUMNS, stream);
      if (entries.length > lines.length) warn(`and ${entries.length - lines.length} more.`);
      if (own.length > 0)
        warn(`Your own among them: ${someOf(own, MOST_ENTRIES_SHOWN)}. --by leaves them out.`);
      warn(`\n${counted(preview.total, "claim")} would change${preview.total ? ":" : "."}`);
      printChanges(preview, stream);
    };
    if (dryRun)
      return cli.print({ undone: entries, changed: preview.total, changes: preview.changes }, show);
    show();
    await cli.confirm("Undo?");
  }
  report(cli, await undo(), { undone: entries });
}

function operatorsAmong(db: Db, entries: readonly number[]): number[] {
  return entries.filter((seq) => withoutEffects(db, seq).actor.asserted_by === "operator");
}
