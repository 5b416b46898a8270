import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Failure, messageOf } from "../../ledger/failure.ts";
import { codeOf } from "../../ledger/store-file.ts";

export const LOOPBACK = "127.0.0.1";

const HIGHEST_PORT = 65_535;

const CAUSES: Record<string, string> = {
  EADDRINUSE: "another program is using that port. Choose another",
  EACCES: "that port is reserved. Choose another, above 1023",
  EADDRNOTAVAIL: "that is not an address of this machine",
};

export interface Listening {
  /** Such as `http://127.0.0.1:4747`. */
  readonly origin: string;
  /** Stops listening, and drops the connections that are open. */
  close(): Promise<void>;
}

/** Serves an app, to this machine alone unless `host` says otherwise. Port 0 takes a free one. */
export async function listen(
  app: { fetch: Parameters<typeof getRequestListener>[0] },
  port: number,
  host = LOOPBACK,
): Promise<Listening> {
  if (port > HIGHEST_PORT) throw new Failure("usage", `A port is at most ${HIGHEST_PORT}.`);
  const name = host.includes(":") ? `[${host}]` : host;
  const server = createServer(getRequestListener(app.fetch));
  await once(server.listen(port, host), "listening").catch((error) => {
    const cause = CAUSES[codeOf(error)] ?? messageOf(error);
    throw new Failure("unavailable", `Cannot listen on ${name}:${port}: ${cause}.`);
  });
  return {
    origin: `http://${name}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
