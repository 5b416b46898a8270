import { once } from "node:events";

/** Windows has no SIGTERM. It gives SIGBREAK for Ctrl-Break, and SIGHUP as the console closes. */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"];

/** Resolves when a server is asked to stop. The same signal again ends it at once. */
export function stopSignal(): Promise<unknown> {
  return Promise.race(SIGNALS.map((name) => once(process, name)));
}
