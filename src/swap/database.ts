import { Failure } from "../../ledger/failure.ts";
import { whereStoresAre } from "../../ledger/home.ts";
import { addressOf } from "../../ledger/postgres/address.ts";
import type { Places } from "../config/places.ts";

export const DATABASE_URL = "CLAIMBOOK_DATABASE_URL";

/** What a preview shows in place of the URL. */
export const HIDDEN_URL = "(not shown)";

export function hasPassword(url: string | undefined): boolean {
  return /^\w+:\/\/[^/?#]*:[^/?#]*@|[?&]password=/.test(url ?? "");
}

/** What to say of the URL that a new entry gets. It throws if the entry must not get it. */
export function noteOnCarrying({ home, database }: Places, isTracked: boolean): string | undefined {
  if (!database) return undefined;
  if (addressOf(database) !== addressOf(database, {})) {
    throw new Failure(
      "blocked",
      `${DATABASE_URL} leaves a part of ${addressOf(database)} to this shell's PG variables, which ` +
        "a client does not pass on. Write the host, port and database into the URL, and try again.",
    );
  }
  const note = `The store is kept in ${whereStoresAre(home, database)}.`;
  if (!hasPassword(database)) return note;
  const isWindows = process.platform === "win32";
  if (isTracked) {
    const passwordFile = isWindows ? "%APPDATA%\\postgresql\\pgpass.conf" : "~/.pgpass";
    throw new Failure(
      "blocked",
      `git tracks this config, so the password in ${DATABASE_URL} is not written into it. Move ` +
        `the password from the URL to ${passwordFile}, and try again.`,
    );
  }
  // Windows has no file modes: a file is as private as its folder.
  const readers = isWindows ? "keep its folder to yourself" : "only you will be able to read it";
  return `${note} The config gets its password, so ${readers}.`;
}

/** An entry keeps its ledger: pointed at another, its agent would find its memory gone. */
export function noteOnStaying(entry: Places, { database }: Places): string[] {
  if (!database || database === entry.database) return [];
  return [
    `It does not get this ${DATABASE_URL}, since its store is in ` +
      `${whereStoresAre(entry.home, entry.database)}. To move it, use claimbook backup and ` +
      "claimbook restore, and then set the variable in the entry.",
  ];
}
