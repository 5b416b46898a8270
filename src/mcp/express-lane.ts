import { ErrorCode, type JSONRPCMessage, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import { messageOf } from "../../ledger/failure.ts";
import type { CallTool, ToolCall } from "./server.ts";

type Fields = Readonly<Record<string, unknown>>;

/**
 * Takes plain tool calls past the SDK, whose dispatch validates a message five times over and is
 * an eighth of a call's time. Anything else, and any call that is at all unusual, is the SDK's.
 */
export class ExpressLane {
  readonly #callTool: CallTool;
  readonly #send: (message: JSONRPCMessage) => Promise<void>;
  readonly #waiting = new Map<unknown, { isCancelled: boolean }>();
  #closed: NodeJS.Immediate | undefined;

  constructor(callTool: CallTool, send: (message: JSONRPCMessage) => Promise<void>) {
    this.#callTool = callTool;
    this.#send = send;
  }

  /** Is shown every message, and returns whether it has taken this one. */
  takes(message: unknown): boolean {
    if (!this.#closed && isPlainCall(message)) {
      void this.#answer(message.id, message.params);
      return true;
    }
    if (isObject(message) && message.method === "notifications/cancelled") {
      const call = isObject(message.params) && this.#waiting.get(message.params.requestId);
      if (call) call.isCancelled = true;
    }
    // The SDK starts on a message a moment after it is handed over, and must not be overtaken.
    clearImmediate(this.#closed);
    this.#closed = setImmediate(() => {
      this.#closed = undefined;
    });
    return false;
  }

  async #answer(id: RequestId, params: ToolCall): Promise<void> {
    const call = { isCancelled: false };
    this.#waiting.set(id, call);
    try {
      const result = await this.#callTool(params, () => call.isCancelled);
      if (!call.isCancelled) await this.#send({ jsonrpc: "2.0", id, result });
    } catch (cause) {
      const error = { code: ErrorCode.InternalError, message: messageOf(cause) };
      if (!call.isCancelled) await this.#send({ jsonrpc: "2.0", id, error });
    }
    this.#waiting.delete(id);
  }
}

function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isPlainCall(message: unknown): message is { id: RequestId; params: ToolCall } {
  if (!isObject(message)) return false;
  const { jsonrpc, id, method, params } = message;
  return (
    jsonrpc === "2.0" &&
    method === "tools/call" &&
    (typeof id === "string" || Number.isSafeInteger(id)) &&
    isObject(params) &&
    typeof params.name === "string" &&
    isObject(params.arguments) &&
    params.task === undefined
  );
}
