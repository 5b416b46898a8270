import { Failure, type FailureCode, messageOf } from "../../ledger/failure.ts";
import type { Config } from "../config/defaults.ts";
import type { Places } from "../config/places.ts";
import { STATUS_OF } from "../http/status.ts";
import type { Token } from "../tokens/tokens.ts";
import type { ToolSetName } from "../tool-sets.ts";

/** How the daemon was started. */
export interface Settings {
  readonly places: Places;
  readonly config: Config;
  /** The store of a request that names none. */
  readonly store: string;
  /** Enables writes to every store that tokens reach. */
  readonly write: boolean;
  /** What `/mcp` serves. */
  readonly tools: ToolSetName;
}

export type Route =
  | { readonly to: "mcp"; readonly tools: ToolSetName; readonly headers: Record<string, string> }
  | { readonly to: "tool"; readonly name: string }
  | { readonly to: "openapi" };

/** A request that has been let in. Its body is still bytes: parsing 8 MiB takes a while too. */
export interface Job {
  readonly route: Route;
  readonly token: Token;
  /** The store of a call that names none. */
  readonly store: string;
  readonly body: Uint8Array;
}

export interface Reply {
  readonly status: number;
  /** Empty where the reply has no body. */
  readonly json: string;
}

export function refusal(
  status: number,
  code: FailureCode | "unauthorized",
  message: string,
): Reply {
  return { status, json: JSON.stringify({ ok: false, error: { code, message } }) };
}

export function failureReply(cause: unknown): Reply {
  const code = cause instanceof Failure ? cause.code : "unavailable";
  return refusal(STATUS_OF[code], code, messageOf(cause));
}

/** A longer body can be expected to hold its thread for long. */
export const HEAVY_BYTES = 128 * 1024;

export function isHeavy({ body }: Job): boolean {
  return body.length > HEAVY_BYTES;
}

/** A job as a thread gets it. The ticket is shared memory: whoever claims it has the job. */
export interface Offer {
  readonly number: number;
  readonly ticket: Int32Array;
  readonly job: Job;
}

export function claim(ticket: Int32Array): boolean {
  return Atomics.exchange(ticket, 0, 1) === 0;
}

export type ToThread = Offer | "close";
export type FromThread = { readonly number: number; readonly reply: Reply } | "free";
