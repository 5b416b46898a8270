import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { graphResource, readGraphResource } from "../../facade/resource.ts";
import { callTool, contractOf, type ToolResult } from "../../facade/tool.ts";
import type { Store } from "../../ledger/store.ts";
import type { Agent } from "../agent.ts";
import type { ToolSet } from "../tool-sets.ts";
import { VERSION } from "../version.ts";
import { Subscription } from "./subscription.ts";

/** How a server's calls reach a store. Only a connection that lasts has a `store` to watch. */
export type Connection = Pick<Agent, "inTurn" | "aside"> & Partial<Pick<Agent, "store">>;

export interface ToolCall {
  readonly name: string;
  readonly arguments: unknown;
}

export type CallTool = (call: ToolCall, isCancelled: () => boolean) => Promise<ToolResult>;

/** The SDK's server, and its handler of tool calls for a transport that has a quicker way to it. */
export function mcpServer(
  { tools, hasGraph, instructions }: ToolSet,
  agent: Connection,
): { server: Server; call: CallTool } {
  const notifies = agent.store ? true : undefined;
  const resources = hasGraph ? { listChanged: notifies, subscribe: notifies } : undefined;
  const server = new Server(
    { name: "claimbook", version: VERSION },
    { capabilities: { tools: { listChanged: notifies }, resources }, instructions },
  );
  if (hasGraph) serveGraph(server, agent);
  const subscription =
    hasGraph && agent.store ? serveSubscription(server, agent, agent.store) : undefined;
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(contractOf) }));

  const call: CallTool = ({ name, arguments: args }, isCancelled) => {
    const tool = tools.find((each) => each.name === name);
    return agent[tool?.isSlow ? "aside" : "inTurn"](server.getClientVersion(), async (caller) => {
      if (isCancelled()) throw new Error("The call was cancelled while it waited its turn.");
      const result = await callTool(tools, caller, name, args);
      if (!result.isError && !tool?.annotations.readOnlyHint) await subscription?.announce();
      return result;
    });
  };

  // A registered handler would get a cleaned copy of the arguments, and the payload must be what
  // came. It would also have each result validated again, which costs as much as making it.
  server.fallbackRequestHandler = async (request, { signal }) => {
    if (request.method !== "tools/call") {
      throw Object.assign(new Error("Method not found"), { code: ErrorCode.MethodNotFound });
    }
    const { name } = CallToolRequestSchema.parse(request).params;
    return call({ name, arguments: request.params?.arguments }, () => signal.aborted);
  };
  return { server, call };
}

function serveGraph(server: Server, agent: Connection): void {
  const { uri, mimeType } = graphResource;
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [graphResource] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));

  server.setRequestHandler(ReadResourceRequestSchema, async ({ params }) => {
    const asked = new URL(params.uri).href;
    if (asked !== uri) throw new McpError(ErrorCode.InvalidParams, `Resource ${asked} not found`);
    const text = await agent.inTurn(server.getClientVersion(), readGraphResource);
    return { contents: [{ uri, mimeType, text }] };
  });
}

function serveSubscription(server: Server, agent: Connection, store: Store): Subscription {
  const { uri } = graphResource;
  const subscription = new Subscription(store, () => server.sendResourceUpdated({ uri }));
  server.onclose = () => subscription.stop();

  server.setRequestHandler(SubscribeRequestSchema, async ({ params }) => {
    if (params.uri === uri) await agent.inTurn(undefined, () => subscription.start());
    return {};
  });
  server.setRequestHandler(UnsubscribeRequestSchema, async ({ params }) => {
    if (params.uri === uri) await agent.inTurn(undefined, async () => subscription.stop());
    return {};
  });
  return subscription;
}
