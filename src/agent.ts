import { randomUUID } from "node:crypto";
import type { Actor } from "../ledger/entry.ts";
import { scrub } from "../ledger/erase/scrub.ts";
import { Failure, messageOf } from "../ledger/failure.ts";
import { Replica } from "../ledger/postgres/replica.ts";
import type { Store } from "../ledger/store.ts";
import type { Importer } from "../migrate/import.ts";
import type { Mirror } from "../migrate/mirror/mirror.ts";
import type { Config } from "./config/defaults.ts";
import { loadConfig } from "./config/load.ts";
import { agentStoreName, osUser, type Places } from "./config/places.ts";
import { agentActor, type ClientInfo, type Grant, Host, matchesAny } from "./host.ts";
import { GLOBAL_SCOPE, type MemoryCaller } from "./memory/caller.ts";

export interface AgentOptions {
  readonly store?: string;
  readonly write?: boolean;
  readonly mirror?: boolean;
  /** Globs of the stores that it may reach beside its own and the global one. */
  readonly scopes?: readonly string[];
}

/** How often a mirrored file and its store are compared. */
const MIRROR_EVERY_MS = 200;

export function importerFor(config: Config): Importer {
  const actor: Actor = { asserted_by: "import", user: osUser() };
  return { actor, confidence: config.migration.import_confidence };
}

/** One agent's connection to its store: what it may do, and the memory file that feeds it. */
export class Agent {
  readonly store: Store;
  readonly #host: Host;
  readonly #grant: Grant;
  readonly #slowCalls = new Set<Promise<unknown>>();
  readonly #connection = randomUUID().slice(0, 8);
  readonly #notices = new Set<string>();
  readonly #warn: (message: string) => void;
  /** Imports the memory file, until that has been done. */
  #importFile: (() => Promise<void>) | undefined;
  #mirror: Mirror | undefined;
  #mirrorTimer: NodeJS.Timeout | undefined;
  #known: { readonly client?: ClientInfo; readonly caller: MemoryCaller } | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  static async connect(
    places: Places,
    options: AgentOptions,
    warn: (message: string) => void,
  ): Promise<Agent> {
    const config = await loadConfig(places);
    const agent = new Agent(places, config, options, warn);
    if (places.memoryFile) await agent.#follow(places.memoryFile, importerFor(config), options);
    else if (options.mirror) {
      throw new Failure("usage", "--mirror needs MEMORY_FILE_PATH, the file to keep in step.");
    }
    return agent;
  }

  private constructor(
    places: Places,
    config: Config,
    options: AgentOptions,
    warn: (message: string) => void,
  ) {
    const name = agentStoreName(places, options.store);
    const { write, scopes = [] } = options;
    this.#host = new Host(places, config);
    this.#grant = {
      store: name,
      write,
      reaches: (scope) => scope === name || scope === GLOBAL_SCOPE || matchesAny(scopes, scope),
      beyondReach: "The user can allow it by adding --scopes to Claimbook's arguments.",
    };
    this.store = this.#host.store(name);
    this.#warn = warn;
  }

  /** Runs a call after those that came before it, on a store that has caught up with the file. */
  inTurn<Result>(
    client: ClientInfo | undefined,
    call: (caller: MemoryCaller) => Promise<Result>,
  ): Promise<Result> {
    return this.#enqueue(async () => {
      await this.#catchUp();
      return call(this.#callerFor(client));
    });
  }

  /** Starts a slow call in its turn, and lets the calls after it go ahead. */
  async aside<Result>(
    client: ClientInfo | undefined,
    call: (caller: MemoryCaller) => Promise<Result>,
  ): Promise<Result> {
    const running = this.inTurn(client, async (caller) => caller).then(call);
    this.#slowCalls.add(running);
    return running.finally(() => this.#slowCalls.delete(running));
  }

  /** Takes in the memory file now, instead of at the first call, and finishes a killed erasure. */
  catchUp(): Promise<void> {
    return this.#enqueue(async () => {
      await this.#catchUp();
      // Whatever keeps this from working is reported by the first call.
      await scrub(this.store).catch(() => {});
    });
  }

  /** Finishes the calls that have arrived, and leaves a mirrored file in step. */
  async close(): Promise<void> {
    await Promise.allSettled(this.#slowCalls);
    clearTimeout(this.#mirrorTimer);
    this.#mirrorTimer = undefined;
    return this.#enqueue(async () => {
      await this.#catchUp();
      await this.#mirror?.push({ always: true });
      await this.#host.close();
      this.store.close();
    });
  }

  #enqueue<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => {});
    return result;
  }

  async #catchUp(): Promise<void> {
    const importFile = this.#importFile;
    this.#importFile = undefined;
    await importFile?.();
    await this.#mirror?.pull();
  }

  async #follow(file: string, importer: Importer, { mirror }: AgentOptions): Promise<void> {
    const tell = (notice: string): void => {
      this.#notices.add(`${notice} Tell the user.`);
      this.#warn(notice);
    };
    if (mirror) {
      const { Mirror } = await import("../migrate/mirror/mirror.ts");
      this.#mirror = new Mirror(this.store, file, importer, tell);
      this.#keepMirroring(this.#mirror);
      return;
    }
    const importFile = async (): Promise<void> => {
      const { importMemoryFile } = await import("../migrate/memory-file.ts");
      // What an earlier try had to say no longer holds.
      this.#notices.clear();
      const notice = await importMemoryFile(this.store, file, importer).catch((error) => {
        // Postgres may be back by the next call.
        const mayPass = this.store instanceof Replica && error.code === "unavailable";
        if (mayPass) this.#importFile = importFile;
        return `The memory file was not imported. ${messageOf(error)}`;
      });
      if (notice) tell(notice);
    };
    this.#importFile = importFile;
  }

  /** A large graph takes a while to write, so the pause grows with the time that it took. */
  #keepMirroring(mirror: Mirror, pause = MIRROR_EVERY_MS): void {
    this.#mirrorTimer = setTimeout(async () => {
      const start = performance.now();
      await this.#enqueue(() => mirror.push());
      const next = Math.max(MIRROR_EVERY_MS, 4 * (performance.now() - start));
      if (this.#mirrorTimer) this.#keepMirroring(mirror, next);
    }, pause);
  }

  #callerFor(client: ClientInfo | undefined): MemoryCaller {
    if (!this.#known || this.#known.client !== client) {
      this.#known = { client, caller: this.#newCaller(client) };
    }
    return this.#known.caller;
  }

  #newCaller(client: ClientInfo | undefined): MemoryCaller {
    const actor = agentActor(client, { connection: this.#connection });
    return {
      ...this.#host.callerFor(this.#grant, actor),
      takeNotices: () => {
        const notices = [...this.#notices];
        this.#notices.clear();
        return notices;
      },
    };
  }
}
