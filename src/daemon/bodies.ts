import type { IncomingMessage } from "node:http";
import { Failure } from "../../ledger/failure.ts";
import { LONGEST_MESSAGE, limits, pastLimit } from "../../ledger/limits.ts";
import { HEAVY_BYTES } from "./job.ts";

const MiB = 1024 * 1024;
const MOST_BYTES = 64 * MiB;
/** Heavy bodies leave this much, so that they cannot shut out everyday calls. */
const KEPT_FOR_LIGHT_BODIES = 8 * MiB;

/** Reads the bodies of requests, and bounds the memory that they take together. */
export class Bodies {
  #held = 0;

  /** A body counts from its first byte, at the length that it declares, until `use` is done. */
  async read<Result>(
    incoming: IncomingMessage,
    use: (body: Uint8Array) => Promise<Result>,
  ): Promise<Result> {
    let own = 0;
    const growTo = (bytes: number): void => {
      if (bytes <= own) return;
      if (bytes > LONGEST_MESSAGE) throw pastLimit(limits.call, "This call");
      const room = MOST_BYTES - (bytes > HEAVY_BYTES ? KEPT_FOR_LIGHT_BODIES : 0);
      if (this.#held - own + bytes > room) throw tooMuchAtOnce();
      this.#held += bytes - own;
      own = bytes;
    };
    try {
      growTo(Number(incoming.headers["content-length"] ?? 0));
      return await use(await bytesOf(incoming, growTo));
    } finally {
      this.#held -= own;
    }
  }
}

function tooMuchAtOnce(): Failure {
  return new Failure(
    "unavailable",
    `The daemon is at its limit of ${MOST_BYTES / MiB} MiB for the calls in flight. Nothing was ` +
      "stored. Try again.",
  );
}

async function bytesOf(
  incoming: IncomingMessage,
  onGrowth: (bytes: number) => void,
): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    // The connection must outlive a refusal, to carry it.
    for await (const chunk of incoming.iterator({ destroyOnReturn: false })) {
      bytes += chunk.length;
      onGrowth(bytes);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof Failure
      ? error
      : new Failure("invalid", "The body did not arrive whole.");
  }
  // A small Buffer is a view of a pool, all of which would be copied to the thread.
  return new Uint8Array(Buffer.concat(chunks));
}
