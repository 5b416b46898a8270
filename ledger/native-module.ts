import { createRequire } from "node:module";
import path from "node:path";
import type Sqlite from "better-sqlite3";
import { Failure, messageOf } from "./failure.ts";

const WILL_NOT_LOAD = /NODE_MODULE_VERSION|did not self-register|locate the bindings file|\.node\b/;

export const NOT_BUILT = "The native module better-sqlite3 was not built for";

export function openSqlite(file: string, options: Sqlite.Options): Sqlite.Database {
  try {
    // Not imported, so that a server lists its tools without waiting for it.
    const Database: typeof Sqlite = createRequire(import.meta.url)("better-sqlite3");
    return new Database(file, options);
  } catch (error) {
    if (!WILL_NOT_LOAD.test(messageOf(error))) throw error;
    throw new Failure(
      "unavailable",
      `${NOT_BUILT} the Node at ${process.execPath}. With that Node, run ` +
        `\`npm rebuild better-sqlite3\` in ${path.dirname(import.meta.dirname)}.`,
    );
  }
}
