import { once } from "node:events";
import net from "node:net";
import type { Cluster } from "../support/cluster.ts";
import type { Point } from "./process.ts";

/** The network between the program and its database. Each message on it is a point to strike at. */
export class Wire {
  readonly cluster: Cluster;
  readonly url: string;
  readonly #server: net.Server;
  readonly #sockets = new Set<net.Socket>();
  #reach: (call: string) => Promise<unknown> | undefined = () => undefined;
  #struck: Promise<unknown> | undefined;

  static async toNewDatabase(cluster: Cluster) {
    const server = net.createServer({ noDelay: true });
    await once(server.listen(0, "127.0.0.1"), "listening");
    return new Wire(cluster, await cluster.newDatabase(), server);
  }

  private constructor(cluster: Cluster, url: string, server: net.Server) {
    this.cluster = cluster;
    this.url = url.replace(/:\d+\//, `:${(server.address() as net.AddressInfo).port}/`);
    this.#server = server.on("connection", (near) => this.#join(near));
  }

  /** Calls `strike` at one point, and cuts that connection. New ones wait until it is done. */
  watch(at: Point | undefined, strike: () => Promise<unknown>) {
    const points: Point[] = [];
    this.#reach = (call) => {
      const nth = points.filter((point) => point.call === call).length + 1;
      points.push({ call, nth, file: "wire" });
      if (call !== at?.call || nth !== at.nth) return undefined;
      this.#struck = strike();
      return this.#struck;
    };
    return async () => {
      this.#reach = () => undefined;
      await this.#struck;
      return points;
    };
  }

  close() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #join(near: net.Socket) {
    this.#sockets.add(near.on("error", () => {}));
    await this.#struck;
    const far = net.connect({ port: this.cluster.port, host: "127.0.0.1", noDelay: true });
    this.#sockets.add(far.on("error", () => {}).on("close", () => near.destroy()));
    if (near.destroyed) far.end();
    near.on("close", () => far.end());
    let isCut = false;
    const passes = (call: string) => {
      const struck = !isCut && this.#reach(call);
      if (struck) void struck.then(() => near.destroy());
      isCut ||= Boolean(struck);
      return !isCut;
    };
    near.on("data", (data) => {
      const isCommit = data.includes("COMMIT\0");
      if (passes(isCommit ? "commit" : "request")) far.write(data);
      if (isCommit) passes("commit under way");
    });
    far.on("data", (data) => {
      if (passes(data.includes("COMMIT\0") ? "answer to a commit" : "answer")) near.write(data);
    });
  }
}
