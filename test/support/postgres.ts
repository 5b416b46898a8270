import { once } from "node:events";
import net from "node:net";
import { afterAll, beforeEach, onTestFinished } from "vitest";
import { storeIn } from "../../ledger/home.ts";
import { skipLoudly } from "./absent.ts";
import { Cluster, inPostgres, serverPrograms } from "./cluster.ts";
import { User } from "./program.ts";

export function needPostgres(context) {
  if (!serverPrograms()) skipLoudly(context, "Postgres' server is not installed");
}

/** One cluster for a file's tests. */
export function withCluster() {
  const shared: { cluster?: Cluster } = {};
  beforeEach(async (context) => {
    needPostgres(context);
    // Only processes crash in these tests, and the system keeps what they wrote.
    shared.cluster ??= await Cluster.create("fsync=off");
  });
  afterAll(() => shared.cluster?.remove());
  return shared;
}

/** A user on a machine of their own, whose stores are in a database. */
export function machineOn(url: string, user = new User()) {
  user.env.CLAIMBOOK_DATABASE_URL = url;
  return Object.assign(user, { replica: storeIn(user.home, "default", url).file });
}

export async function machines(cluster: Cluster, count: number) {
  const url = await cluster.newDatabase();
  return { url, all: Array.from({ length: count }, () => machineOn(url)) };
}

/** Runs SQL with the triggers lifted, and puts them back as a forger would. */
export function tamperInPostgres(url: string, sql: string) {
  const triggers = (how: string) =>
    ["stores", "entries", "texts", "chunks"]
      .map((table) => `ALTER TABLE ${table} ${how} TRIGGER USER;`)
      .join("");
  return inPostgres(
    url,
    `SET search_path = claimbook; ${triggers("DISABLE")} ${sql}; ${triggers("ENABLE")}`,
  );
}

type Fault = "lose commit" | "lose answer" | "panic" | "silence";

/** What a server sends as it crashes because its log cannot be synced. */
function panic() {
  const fields = Buffer.from("SPANIC\0C58030\0Mcould not fdatasync file\0\0");
  return Buffer.concat([Buffer.from([69, 0, 0, 0, fields.length + 4]), fields]);
}

/** The network between a machine and the cluster, which can be made to fail. */
export async function linkTo(url: string) {
  const sockets = new Set<net.Socket>();
  const link = {
    url: "",
    fault: undefined as Fault | undefined,
    /** Runs when a connection is cut, and holds up new ones until it is done. */
    onCut: async () => {},
    roundTrips: 0,
  };
  let mended = Promise.resolve();
  const server = net.createServer({ noDelay: true }, async (near) => {
    sockets.add(near.on("error", () => {}));
    await mended;
    const far = net.connect({ port: Number(new URL(url).port), host: "127.0.0.1", noDelay: true });
    sockets.add(far.on("error", () => {}).on("close", () => near.destroy()));
    near.on("close", () => far.end());
    let isAnswered = true;
    near.on("data", (data) => {
      if (link.fault === "silence") return;
      if (isAnswered) link.roundTrips++;
      isAnswered = false;
      const fault = data.includes("COMMIT") && link.fault;
      if (fault !== "lose commit") far.write(data);
      if (!fault) return;
      link.fault = undefined;
      if (fault === "panic") near.write(panic());
      near.destroy();
      mended = link.onCut();
    });
    far.on("data", (data) => {
      isAnswered = true;
      near.write(data);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  link.url = url.replace(/:\d+\//, `:${(server.address() as net.AddressInfo).port}/`);
  return link;
}
