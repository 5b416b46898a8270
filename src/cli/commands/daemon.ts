import type { PostgresFailure } from "../../../ledger/postgres/session.ts";
import { Agent } from "../../agent.ts";
import { loadConfig } from "../../config/load.ts";
import { agentStoreName } from "../../config/places.ts";
import { type Address, startDaemon } from "../../daemon/daemon.ts";
import { withTokens } from "../../tokens/open.ts";
import { HOW_TO_MAKE_ONE } from "../../tokens/tokens.ts";
import type { ToolSetName } from "../../tool-sets.ts";
import type { Cli } from "../cli.ts";
import { stopSignal } from "../stop-signal.ts";
import { say, warn } from "../terminal.ts";

export interface DaemonOptions {
  readonly http: number;
  readonly host?: string;
  readonly allowHost?: readonly string[];
  readonly write?: boolean;
  readonly tools: ToolSetName;
}

const ON_THIS_MACHINE = /^http:\/\/(127\.[\d.]+|localhost|\[::1\]):/;

/** A daemon may start before its database does. It does not wait for a wrong password to mend. */
function outlast(error: PostgresFailure): undefined {
  if (!error.mayPass) throw error;
  warn(`${error.message} Calls fail with 503 until it is back.`);
}

/** `serve --http`. */
export async function run(cli: Cli, options: DaemonOptions): Promise<void> {
  const { places } = cli;
  const { http: port, host, allowHost: otherNames = [], write = false, tools } = options;
  const address: Address = { port, host, otherNames };
  const store = cli.storeNamed(agentStoreName(places, cli.options.store)).name;
  const config = await loadConfig(places);
  const importer = places.memoryFile ? await Agent.connect(places, { store }, warn) : undefined;
  // An agent's turn begins by taking in the memory file, unless that has been done.
  const takeInMemoryFile = async (): Promise<void> =>
    importer?.inTurn(undefined, async () => importer.store.close());

  await withTokens(places, async (tokens) => {
    const known = await tokens.list().catch(outlast);
    if (known) await takeInMemoryFile();
    const settings = { places, config, store, write, tools };
    const daemon = await startDaemon(address, { settings, tokens, takeInMemoryFile, log: warn });
    const stopped = stopSignal();
    const url = daemon.origin;
    warn(`Serving MCP at ${url}/mcp and ${url}/v1/mcp, and REST at ${url}/v1/memory.`);
    if (known?.length === 0) {
      warn(`Every request needs a token, and there is none yet: ${HOW_TO_MAKE_ONE}`);
    }
    if (!write && config.mcp.write.enabled_stores.length === 0) {
      warn("No store is enabled for writes. Add --write, or set mcp.write.enabled_stores.");
    }
    if (!ON_THIS_MACHINE.test(url)) {
      warn("Other machines can connect, and nothing is encrypted. Put a TLS proxy in front.");
    }
    if (cli.options.json) say(JSON.stringify({ url }));
    else say(url);

    await stopped;
    warn("Stopping, once the requests in flight are answered.");
    await daemon.stop();
  });
}
