import type { Done } from "../operator.ts";
import type { Cli } from "./cli.ts";
import { CHANGE_COLUMNS } from "./columns.ts";
import { phraseFor } from "./phrase.ts";
import { printTable } from "./table.ts";
import { escaped, say, warn } from "./terminal.ts";

const MOST_CHANGES_SHOWN = 40;

export function printChanges({ changes, total }: Done<unknown>, stream?: NodeJS.WriteStream): void {
  printTable(changes.slice(0, MOST_CHANGES_SHOWN), CHANGE_COLUMNS, stream);
  if (total > MOST_CHANGES_SHOWN) warn(`and ${total - MOST_CHANGES_SHOWN} more.`);
}

/** Prints what a write did. `extra` goes into the JSON. */
export function report(cli: Cli, done: Done<unknown>, extra: object = {}): void {
  const {
    entry: { seq, hash, summary },
    changes,
    total,
  } = done;
  cli.print({ ...extra, seq, hash, summary, changed: total, changes }, () => {
    printChanges(done);
    const undo = phraseFor(cli, done.store)("undo", String(seq));
    say(`Entry ${seq}: ${escaped(summary)}.\n\`${undo}\` reverses it.`);
  });
}
