import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Failure } from "../../../ledger/failure.ts";
import { Agent, type AgentOptions } from "../../agent.ts";
import { mcpServer } from "../../mcp/server.ts";
import { StdioTransport } from "../../mcp/stdio.ts";
import { type ToolSetName, toolSet } from "../../tool-sets.ts";
import type { Cli } from "../cli.ts";
import { stopSignal } from "../stop-signal.ts";
import { warn } from "../terminal.ts";
import type { DaemonOptions } from "./daemon.ts";

/** The client's handshake goes first. After it, the memory file is read before anyone asks. */
const CATCH_UP_AFTER_MS = 100;

export async function run(
  cli: Cli,
  options: AgentOptions & Partial<DaemonOptions> & { readonly tools: ToolSetName },
): Promise<void> {
  const { http } = options;
  if (http !== undefined) return (await import("./daemon.ts")).run(cli, { ...options, http });
  if (options.host !== undefined || options.allowHost) {
    throw new Failure("usage", "--host and --allow-host need --http.");
  }
  const agent = await Agent.connect(cli.places, { ...options, store: cli.options.store }, warn);
  const tools = await toolSet(options.tools);
  const { server, call } = mcpServer(tools, agent);
  server.onerror = (error) => warn(`claimbook: ${error.message.slice(0, 200)}`);
  await server.connect(new StdioTransport(call));
  if (process.stdin.isTTY) warn(`Serving the store "${agent.store.name}". Press Ctrl-C to stop.`);
  const headStart = setTimeout(() => {
    void agent.catchUp();
    if (tools.warmUp) void agent.inTurn(undefined, tools.warmUp);
  }, CATCH_UP_AFTER_MS);

  await Promise.race([
    once(process.stdin, "end"),
    once(process.stdout, "error"),
    stopSignal(),
  ]).catch(() => {});

  clearTimeout(headStart);
  process.stdin.pause();
  // One turn for the last messages to reach the agent, and one for their replies to leave.
  await nextTurn();
  await agent.close();
  await nextTurn();
  await server.close();
}
