import { LRUCache } from "lru-cache";
import wildcardMatch from "wildcard-match";
import type { Caps } from "../facade/tool.ts";
import type { Actor } from "../ledger/entry.ts";
import { Failure } from "../ledger/failure.ts";
import { storeIn, storesIn } from "../ledger/home.ts";
import type { Store } from "../ledger/store.ts";
import { cachedStore } from "./cached-store.ts";
import type { Config } from "./config/defaults.ts";
import type { Places } from "./config/places.ts";
import type { MemoryCaller } from "./memory/caller.ts";
import type { Meaning } from "./memory/meaning/meaning.ts";

/** What one connection or token may do. */
export interface Grant {
  /** The store of a call that names none. */
  readonly store: string;
  reaches(name: string): boolean;
  /** Why it may reach no further. It must not tell whether a scope exists. */
  readonly beyondReach: string;
  /** Enables writes to every store that it reaches, whatever the config says. */
  readonly write?: boolean;
  /** Set where it may write nowhere, whatever is enabled: the reason. */
  readonly readOnly?: string;
}

/** What a client says of itself. */
export interface ClientInfo {
  readonly name: string;
  readonly version: string;
}

/** Each open store holds four file descriptors and a page cache. */
const MOST_OPEN_STORES = 64;

/** An entry never changes, so what a client can put into one is kept short. */
const LONGEST_CLIENT_NAME = 100;

export function matchesAny(patterns: readonly string[], name: string): boolean {
  return patterns.some((pattern) => pattern === name || wildcardMatch(pattern, false)(name));
}

export function enforceReach(grant: Grant, name: string): void {
  if (grant.reaches(name)) return;
  throw new Failure("denied", `The scope "${name}" is out of reach. ${grant.beyondReach}`);
}

export function agentActor(client: ClientInfo | undefined, seen: Partial<Actor>): Actor {
  const short = (text?: string): string | undefined =>
    text?.slice(0, LONGEST_CLIENT_NAME).toWellFormed();
  return {
    asserted_by: "mcp:memory-compat",
    client: short(client?.name),
    client_version: short(client?.version),
    ...seen,
  };
}

/** What all the callers of one process share: the config, the open stores and the model. */
export class Host {
  readonly #places: Places;
  readonly #config: Config;
  readonly #stores = new LRUCache<string, Store>({
    max: MOST_OPEN_STORES,
    dispose: (store) => store.close(),
  });
  #meaning: Promise<Meaning> | undefined;

  constructor(places: Places, config: Config) {
    this.#places = places;
    this.#config = config;
  }

  store(name: string): Store {
    const { home, database } = this.#places;
    return this.#stores.get(name) ?? cachedStore(storeIn(home, name, database), this.#stores);
  }

  meaning(): Promise<Meaning> {
    this.#meaning ??= import("./memory/meaning/meaning.ts").then(
      ({ Meaning }) => new Meaning(this.#places.home),
    );
    return this.#meaning;
  }

  callerFor(grant: Grant, actor: Actor): MemoryCaller {
    const open = (name: string): Store => {
      enforceReach(grant, name);
      return this.store(name);
    };
    const writeRefusal = (name: string): string | undefined =>
      grant.readOnly ?? (grant.write ? undefined : this.#gateOn(name));
    const store = this.store(grant.store);
    const { semantic_augmentation: byMeaning } = this.#config.mcp.memory_compat;
    return {
      store,
      actor,
      caps: capsOf(this.#config),
      writeRefusal: writeRefusal(grant.store),
      takeNotices: () => [],
      nearTo: byMeaning ? async (query) => (await this.meaning()).near(store, query) : undefined,
      meaning: () => this.meaning(),
      scopes: {
        open,
        writeRefusal,
        reaches: (name) => grant.reaches(name),
        names: async () =>
          (await storesIn(this.#places.home, this.#places.database))
            .map(({ name }) => name)
            .filter((name) => grant.reaches(name)),
      },
    };
  }

  async close(): Promise<void> {
    await (await this.#meaning)?.close();
    this.#stores.clear();
  }

  #gateOn(name: string): string | undefined {
    if (matchesAny(this.#config.mcp.write.enabled_stores, name)) return undefined;
    return (
      `Nothing was stored: writes are not enabled for the store "${name}". To enable them, the ` +
      `user can add it to mcp.write.enabled_stores in ${this.#places.configFile}, or add --write ` +
      "to Claimbook's arguments, and then restart the client or the daemon."
    );
  }
}

function capsOf({ mcp: { memory_compat: caps } }: Config): Caps {
  const off = Number.POSITIVE_INFINITY;
  return {
    entities: caps.read_graph_max_entities || off,
    observationsPerEntity: caps.read_graph_max_observations_per_entity || off,
    graphChars: caps.read_graph_max_chars || off,
    replyBytes: caps.max_reply_bytes || off,
  };
}
