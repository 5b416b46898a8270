import os from "node:os";
import path from "node:path";
import envPaths from "env-paths";
import untildify from "untildify";
import { Failure } from "../../ledger/failure.ts";
import { sha256 } from "../../ledger/hash.ts";
import { DEFAULT_STORE, slugOf } from "../../ledger/home.ts";

/** Where things are, as the environment says. */
export interface Places {
  readonly home: string;
  readonly configFile: string;
  /** Whether the config file was named, and so must exist. */
  readonly isConfigNamed: boolean;
  readonly memoryFile?: string;
  /** The URL of the Postgres database that holds the ledgers. It may have a password in it. */
  readonly database?: string;
}

const CLIENTS_START_ANYWHERE = "Clients start their servers in folders of their own choosing";
const THE_REFERENCE_DIFFERS =
  "The reference server resolves such a path against its own install folder, not the current " +
  "one, so there is no telling which file is meant (`claimbook swap` can find it)";

function requireAbsolute(variable: string, value: string): void {
  if (path.isAbsolute(value)) return;
  const reason = variable === "MEMORY_FILE_PATH" ? THE_REFERENCE_DIFFERS : CLIENTS_START_ANYWHERE;
  throw new Failure(
    "invalid",
    `${variable} is the relative path ${value}. ${reason}. Give an absolute path.`,
  );
}

/** This process's own places. */
export function findPlaces(): Places {
  return placesIn(process.env, envPaths("claimbook", { suffix: "" }).data, requireAbsolute);
}

/** The places that some variables name, such as those of an entry in a client's config. */
export function placesIn(
  env: NodeJS.ProcessEnv,
  usualHome: string,
  check?: (variable: string, value: string) => void,
): Places {
  const pathIn = (variable: string): string | undefined => {
    const value = untildify(env[variable] ?? "");
    if (!value) return undefined;
    check?.(variable, value);
    return path.resolve(value);
  };
  const home = pathIn("CLAIMBOOK_HOME") ?? usualHome;
  const named = pathIn("CLAIMBOOK_CONFIG");
  return {
    home,
    configFile: named ?? path.join(home, "config.yaml"),
    isConfigNamed: named !== undefined,
    database: env.CLAIMBOOK_DATABASE_URL || undefined,
    // Not before it is needed: `swap` is the cure for a relative one, and must be able to run.
    get memoryFile() {
      return pathIn("MEMORY_FILE_PATH");
    },
  };
}

/** The store that a memory file gets: named after its folder and itself, and unique to its path. */
export function storeNameFor(memoryFile: string): string {
  const { dir, name } = path.parse(memoryFile);
  // On Windows one client says c:\ where another says C:\, and they must share a store.
  const identity = process.platform === "win32" ? memoryFile.toLowerCase() : memoryFile;
  return `${slugOf(`${path.basename(dir)} ${name}`)}-${sha256(identity).slice(0, 8)}`;
}

/** The store that was asked for, by the flag or by the memory file. */
export function askedStoreName(places: Places, flag?: string): string | undefined {
  return flag ?? (places.memoryFile && storeNameFor(places.memoryFile));
}

export function agentStoreName(places: Places, flag?: string): string {
  return askedStoreName(places, flag) ?? DEFAULT_STORE;
}

export function osUser(): string | undefined {
  try {
    return os.userInfo().username;
  } catch {
    // A container may run under a user id that has no name.
    return undefined;
  }
}
