import { WebStandardStreamableHTTPServerTransport as HttpTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../ledger/failure.ts";
import type { MemoryCaller } from "../memory/caller.ts";
import type { ToolSet } from "../tool-sets.ts";
import { type Connection, mcpServer } from "./server.ts";

/** The one version of MCP that has batches. A request that names no version is of this one. */
const VERSION_WITH_BATCHES = "2025-03-26";
const LONGEST_BATCH = 20;

function rejection(code: ErrorCode, message: string): Response {
  return Response.json({ jsonrpc: "2.0", id: null, error: { code, message } }, { status: 400 });
}

/** Answers one POST of streamable HTTP. Nothing outlives it, so a restart loses nothing. */
export async function answerMcp(
  tools: ToolSet,
  caller: MemoryCaller,
  headers: Record<string, string>,
  parseBody: () => unknown,
): Promise<Response> {
  let sent: unknown;
  try {
    sent = parseBody();
  } catch (error) {
    return rejection(ErrorCode.ParseError, messageOf(error));
  }
  const answer = async (parsedBody: unknown): Promise<Response> => {
    const atOnce: Connection["inTurn"] = (_, call) => call(caller);
    const transport = new HttpTransport({ enableJsonResponse: true });
    const { server } = mcpServer(tools, { inTurn: atOnce, aside: atOnce });
    server.oninitialized = () => {
      // What keeps this from working is reported by the first call.
      if (caller.scopes.reaches(caller.store.name)) tools.warmUp?.(caller).catch(() => {});
    };
    await server.connect(transport);
    const request = new Request("http://localhost", { method: "POST", headers });
    return transport.handleRequest(request, { parsedBody });
  };
  if (!Array.isArray(sent)) return answer(sent);
  const version = headers["mcp-protocol-version"] ?? VERSION_WITH_BATCHES;
  const fits = sent.length > 0 && sent.length <= LONGEST_BATCH && !sent.some(Array.isArray);
  if (version === VERSION_WITH_BATCHES && fits) return answerBatch(sent, answer);
  return rejection(
    ErrorCode.InvalidRequest,
    `A batch is 1 to ${LONGEST_BATCH} messages, and only MCP ${VERSION_WITH_BATCHES} has them.`,
  );
}

/** One message at a time: the SDK never answers a batch that cancels a request of its own. */
async function answerBatch(
  messages: readonly unknown[],
  answer: (message: unknown) => Promise<Response>,
): Promise<Response> {
  const replies: string[] = [];
  for (const message of messages) {
    const response = await answer(message);
    // These are for the request's headers, which all the messages share.
    if (response.status > 400) return response;
    if (response.body) replies.push(await response.text());
  }
  return replies.length > 0 ? new Response(`[${replies}]`) : new Response(null, { status: 202 });
}
