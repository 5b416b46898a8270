import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import pg from "pg";

export const PASSWORD = "kq7-Vw3x-pz91";

/** The folder with Postgres' server programs. Debian keeps them off the path. */
export function serverPrograms() {
  const debian = "/usr/lib/postgresql";
  const versions = fs.existsSync(debian) ? fs.readdirSync(debian) : [];
  return [
    ...versions.map((version) => path.join(debian, version, "bin")),
    ...(process.env.PATH ?? "").split(path.delimiter),
  ].find((folder) => fs.existsSync(path.join(folder, "initdb")));
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Postgres refuses to run as root. */
function owner() {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/** Runs SQL as someone with `psql` could, and returns the rows of a single statement. */
export async function inPostgres(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url).on("error", () => {});
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** The SQL that docs/postgres.md shows under a heading. */
export function sqlInManual(heading: string) {
  const manual = fs.readFileSync(new URL("../../docs/postgres.md", import.meta.url), "utf8");
  return manual.split(`## ${heading}\n`)[1].match(/```sql(.*?)```/s)[1];
}

/** A scratch Postgres server on loopback. */
export class Cluster {
  #folder = fs.mkdtempSync(path.join(os.tmpdir(), "claimbook-postgres-"));
  #options = { ...owner(), cwd: this.#folder, stdio: "ignore" } as const;
  #settings: string[] = [];
  #server: ChildProcess;
  #databases = 0;
  port = 0;

  static async create(...settings: string[]) {
    const cluster = new Cluster();
    await cluster.#create(settings);
    return cluster;
  }

  /** As an ordinary user, who owns the database and no more. */
  url(database: string, user = "agents") {
    return `postgres://${user}:${PASSWORD}@127.0.0.1:${this.port}/${database}`;
  }

  asAdmin(text: string, database = "postgres") {
    return inPostgres(this.url(database, "admin"), text);
  }

  async newDatabase(options = "") {
    const name = `memory${++this.#databases}`;
    await this.asAdmin(`CREATE DATABASE ${name} OWNER agents ${options}`);
    return this.url(name);
  }

  async start() {
    const settings = this.#settings.flatMap((setting) => ["-c", setting]);
    this.#server = spawn(this.#program("postgres"), ["-D", "data", ...settings], this.#options);
    for (;;) {
      if (await this.asAdmin("SELECT").catch(() => false)) return;
      if (this.#server.exitCode !== null) throw new Error("Postgres did not start.");
      await pause(50);
    }
  }

  /** SIGINT is an orderly shutdown. SIGQUIT is a crash, from which the next start recovers. */
  async stop(signal: "SIGINT" | "SIGQUIT" = "SIGQUIT") {
    if (this.#server.kill(signal)) await once(this.#server, "exit");
  }

  async remove() {
    await this.stop();
    fs.rmSync(this.#folder, { recursive: true });
  }

  async #create(settings: string[]) {
    const { uid, gid } = this.#options;
    if (uid) fs.chownSync(this.#folder, uid, gid);
    fs.writeFileSync(path.join(this.#folder, "password"), PASSWORD, { mode: 0o644 });
    const flags =
      "-D data -U admin --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync";
    execFileSync(this.#program("initdb"), flags.split(" "), this.#options);
    this.port = await freePort();
    const own = ["listen_addresses=127.0.0.1", `port=${this.port}`, "unix_socket_directories="];
    this.#settings = [...own, ...settings];
    await this.start();
    await this.asAdmin(`CREATE ROLE agents LOGIN PASSWORD '${PASSWORD}'`);
  }

  #program(name: string) {
    const folder = serverPrograms();
    if (!folder) throw new Error("Postgres' server is not installed.");
    return path.join(folder, name);
  }
}
