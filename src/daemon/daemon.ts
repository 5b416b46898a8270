import { isIPv6 } from "node:net";
import { Failure } from "../../ledger/failure.ts";
import { LOOPBACK, listen } from "../http/listen.ts";
import { LOOPBACK_HOSTS } from "../http/same-origin.ts";
import { Connections } from "./connections.ts";
import { type Given, routes } from "./routes.ts";
import { Threads } from "./threads.ts";

export interface Address {
  readonly port: number;
  readonly host?: string;
  /** The names under which a proxy or another machine reaches it. */
  readonly otherNames: readonly string[];
}

export interface Daemon {
  readonly origin: string;
  /** Answers what is in flight, and then lets go of the port and the stores. */
  stop(): Promise<void>;
}

/** A name as it stands in a Host header, less the port. */
function hostName(given: string): string {
  const url = `http://${isIPv6(given) ? `[${given}]` : given}`;
  if (URL.canParse(url) && !/[/*@]/.test(given)) return new URL(url).hostname;
  throw new Failure("usage", `"${given}" is not a host. Give a name such as memory.example.com.`);
}

export async function startDaemon(
  { port, host = LOOPBACK, otherNames }: Address,
  given: Given,
): Promise<Daemon> {
  const hostNames = [...new Set([...LOOPBACK_HOSTS, host, ...otherNames].map(hostName))];
  const threads = new Threads(given.settings, given.log);
  const connections = new Connections();
  const app = routes({ ...given, hostNames, threads, connections });
  const listening = await listen(app, port, host);
  await threads.start();
  return {
    origin: listening.origin,
    async stop() {
      await connections.drain();
      await listening.close();
      await threads.close();
    },
  };
}
