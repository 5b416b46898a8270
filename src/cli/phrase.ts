import { DEFAULT_STORE } from "../../ledger/home.ts";
import type { Phrase } from "../../ledger/lint/finding.ts";
import type { Store } from "../../ledger/store.ts";
import { shellWord } from "../../ledger/wording.ts";
import type { Cli } from "./cli.ts";
import { escaped } from "./terminal.ts";

/** A word that survives being shown and pasted: what a terminal would act on is spelt in bytes. */
function pastable(word: string): string {
  if (escaped(word) === word) return shellWord(word);
  const spelt = [...word].map((character) =>
    escaped(character) === character
      ? character.replace(/['\\]/, "\\$&")
      : Buffer.from(character).toString("hex").replace(/../g, "\\x$&"),
  );
  return `$'${spelt.join("")}'`;
}

/** Words commands for the store in hand. In another store, an entry's number means another entry. */
export function phraseFor(cli: Pick<Cli, "options">, { name }: Pick<Store, "name">): Phrase {
  const isImplied = name === DEFAULT_STORE && cli.options.store === undefined;
  const flag = isImplied ? [] : [`--store=${name}`];
  return (...args) => ["claimbook", ...flag, ...args].map(pastable).join(" ");
}
