import { scrub } from "../../ledger/erase/scrub.ts";
import type { Store } from "../../ledger/store.ts";
import { warn } from "./terminal.ts";

/** An agent's call is over long before this many tries. */
const QUIET_TRIES = 500;

/** Clears the bytes that an erasure has left in the file, and says what keeps it from that. */
export async function finishErasure(store: Store, erasure?: number): Promise<void> {
  let tries = 0;
  const onWait = (): void => {
    if (++tries !== QUIET_TRIES) return;
    warn(`Waiting for another program to finish reading ${store.file}, to clear the erased bytes.`);
  };
  await scrub(store, { onWait, erasure });
}
