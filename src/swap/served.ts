import path from "node:path";
import { parseArgs } from "node:util";
import { commandOf, unwrap } from "../../migrate/clients/command.ts";
import type { ClientEntry } from "../../migrate/clients/entries.ts";
import { agentStoreName, type Places, placesIn } from "../config/places.ts";
import { type Swap, swapAt } from "./journal.ts";

/** What an entry that starts Claimbook serves, and on what terms. */
export interface Served {
  readonly places: Places;
  readonly store: string;
  readonly write: boolean;
  readonly mirror: boolean;
  readonly swap?: Swap;
  /** Whether `swap` wrote it. Entries written by hand are checked, and never changed. */
  readonly isSwapped: boolean;
}

/** Undefined for an entry that does not start Claimbook. */
export function servedBy(entry: ClientEntry, usual: Places): Served | undefined {
  const { command, args, env } = unwrap(commandOf(entry));
  const serve = args.indexOf("serve");
  const launcher = [command, ...args.slice(0, serve)];
  if (serve < 0 || !(env.CLAIMBOOK_HOME || launcher.some(isClaimbook))) return undefined;

  const places = placesIn(env, usual.home);
  const { values } = parseArgs({ args, strict: false, options: { store: { type: "string" } } });
  const swap = swapAt(places.home, entry) ?? swapAt(usual.home, entry);
  const isNodeScript = serve === 1 && args[0]?.endsWith(".js");
  const namesEverything = env.CLAIMBOOK_HOME && places.memoryFile && values.store;
  return {
    places,
    store: agentStoreName(places, values.store?.toString()),
    write: values.write === true,
    mirror: values.mirror === true,
    swap,
    isSwapped: Boolean(isNodeScript && (swap || namesEverything)),
  };
}

function isClaimbook(word: string): boolean {
  return /^claimbook(\.\w+|@.+)?$/.test(path.win32.basename(word));
}
