import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  ErrorCode,
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  type RequestId,
  RequestIdSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { errorReply } from "../../facade/tool.ts";
import { messageOf } from "../../ledger/failure.ts";
import { LONGEST_MESSAGE, limits, pastLimit } from "../../ledger/limits.ts";
import { ExpressLane } from "./express-lane.ts";
import type { CallTool } from "./server.ts";

const NEWLINE = 0x0a;

/** How much of each end of a line that is too long is kept, to find whom to answer. */
const END_BYTES = 512;

/**
 * MCP over standard input and output. The SDK's own transport closes the connection on a long
 * line; this one drops it as it arrives, answers with an error, and goes on.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onerror?: (error: Error) => void;
  onclose?: () => void;
  #pieces: Buffer[] = [];
  #length = 0;
  readonly #lane: ExpressLane;

  constructor(callTool: CallTool) {
    this.#lane = new ExpressLane(callTool, (message) => this.send(message));
  }

  async start(): Promise<void> {
    process.stdin.on("data", (data: Buffer) => {
      let start = 0;
      for (let end = data.indexOf(NEWLINE); end >= 0; end = data.indexOf(NEWLINE, start)) {
        this.#collect(data.subarray(start, end));
        this.#endLine();
        start = end + 1;
      }
      if (start < data.length) this.#collect(data.subarray(start));
    });
    process.stdin.on("end", () => this.#endLine());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    process.stdin.destroy();
    this.onclose?.();
  }

  #collect(piece: Buffer): void {
    this.#pieces.push(piece);
    this.#length += piece.length;
    if (this.#length <= LONGEST_MESSAGE) return;
    const all = Buffer.concat(this.#pieces);
    this.#pieces = [Buffer.concat([all.subarray(0, END_BYTES), all.subarray(-END_BYTES)])];
  }

  #endLine(): void {
    const line = Buffer.concat(this.#pieces).toString();
    const isTooLong = this.#length > LONGEST_MESSAGE;
    this.#pieces = [];
    this.#length = 0;
    if (isTooLong) void this.#refuseForSize(line);
    else if (line.trim() !== "") this.#deliver(line);
  }

  #deliver(line: string): void {
    let sent: unknown;
    try {
      sent = JSON.parse(line);
    } catch {
      const ends =
        line.length > 2 * END_BYTES ? line.slice(0, END_BYTES) + line.slice(-END_BYTES) : line;
      this.#refuse(idIn(ends), ErrorCode.ParseError, "A line from the client is not JSON.");
      return;
    }
    for (const message of isBatch(sent) ? sent : [sent]) {
      if (!this.#lane.takes(message)) this.#handOver(message);
    }
  }

  #handOver(message: unknown): void {
    if (!JSONRPCMessageSchema.safeParse(message).success) {
      // The SDK would drop it without an answer, and leave its client waiting.
      const why = "A message from the client is not valid JSON-RPC 2.0.";
      this.#refuse(idOfRequest(message), ErrorCode.InvalidRequest, why);
      return;
    }
    try {
      this.onmessage?.(message as JSONRPCMessage);
    } catch (error) {
      // The SDK quotes a message that it did not expect, which throws if that is nested deeply.
      this.onerror?.(new Error(`A message from the client was ignored: ${messageOf(error)}`));
    }
  }

  #refuse(id: RequestId | undefined, code: ErrorCode, message: string): void {
    if (id === undefined) this.onerror?.(new Error(message));
    else void this.send({ jsonrpc: "2.0", id, error: { code, message } });
  }

  async #refuseForSize(ends: string): Promise<void> {
    const id = idIn(ends);
    const failure = pastLimit(limits.call, "This call");
    if (id === undefined || !ends.includes('"tools/call"')) {
      return this.#refuse(id, ErrorCode.InvalidRequest, failure.message);
    }
    const result = /"name"\s*:\s*"memory_/.test(ends)
      ? (await import("../memory/tool.ts")).failureResult(failure)
      : errorReply(failure.message);
    await this.send({ jsonrpc: "2.0", id, result });
  }
}

/** MCP 2025-03-26 allows batches. Their messages are answered one by one. */
function isBatch(sent: unknown): sent is unknown[] {
  return Array.isArray(sent) && sent.some((each) => each?.jsonrpc);
}

function idOfRequest(sent: unknown): RequestId | undefined {
  const isRequest = typeof sent === "object" && sent !== null && "method" in sent && "id" in sent;
  return isRequest ? RequestIdSchema.safeParse(sent.id).data : undefined;
}

/** Clients put the id before the arguments or after them, so one of the line's ends has it. */
function idIn(ends: string): RequestId | undefined {
  const ID = String.raw`"id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")`;
  const found =
    ends.match(new RegExp(String.raw`^\s*\{[^{]*?${ID}`)) ??
    ends.match(new RegExp(String.raw`${ID}[^{}]*\}\s*$`));
  try {
    return JSON.parse(found?.[1] ?? "");
  } catch {
    return undefined;
  }
}
