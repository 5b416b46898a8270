import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { EMPTY_HEAD, headOf } from "../ledger/chain.ts";
import { storeIn } from "../ledger/home.ts";
import { PostgresStorage } from "../ledger/postgres/postgres-storage.ts";
import { holding } from "../ledger/storage/storage.ts";
import { filesIn } from "./faults/world.ts";
import { needPrograms } from "./support/absent.ts";
import { PASSWORD } from "./support/cluster.ts";
import { bearer, launch, tokenFor } from "./support/daemon.ts";
import { entity, jsonl, TEAM } from "./support/graphs.ts";
import { linkTo, machineOn, machines, withCluster } from "./support/postgres.ts";
import { execute, PROGRAM, User } from "./support/program.ts";
import { userWithHistory } from "./support/short-history.ts";

const shared = withCluster();

const create = (agent, name: string) =>
  agent.call("create_entities", { entities: [entity(name, ["one", name])] });

/** Every machine has the same sound ledger, with one entry for each entity, and these among them. */
async function expectStoredOnce(all, acknowledged: string[]) {
  const { entities } = await all[0].graph();
  const stored = new Set(entities.map(({ name }) => name));
  expect(acknowledged.filter((name) => !stored.has(name))).toEqual([]);
  expect(entities.filter(({ observations }) => observations.length !== 2)).toEqual([]);
  const verdicts = await Promise.all(all.map((machine) => machine.json("verify")));
  expect(verdicts[0]).toMatchObject({ ok: true, entries: entities.length });
  for (const verdict of verdicts) expect(verdict).toEqual(verdicts[0]);
  return stored;
}

async function throughLink() {
  const { url, all } = await machines(shared.cluster, 1);
  const link = await linkTo(url);
  const machine = machineOn(link.url);
  const agent = await machine.serve();
  await create(agent, "First");
  return { link, agent, machine, other: all[0] };
}

test("an erasure that Postgres took and a full replica did not says that it is recorded", async (context) => {
  needPrograms(context, "prlimit");
  const [machine] = (await machines(shared.cluster, 1)).all;
  await machine.ok("assert", "Vault", "The key is hunter2hunter2");
  const args = ["--fsize=40000", process.execPath, PROGRAM, "erase", "--subject", "Vault", "--yes"];
  const { status, stderr } = await execute("prlimit", args, { env: machine.env });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/entry 2 is recorded.*disk is full/)]);
  await machine.ok("verify");
  expect(filesIn(machine.home).filter((file) => fs.readFileSync(file).includes("hunter2"))).toEqual(
    [],
  );
});

test("three machines under kill -9 lose nothing acknowledged", async () => {
  const { all } = await machines(shared.cluster, 3);
  const lives = fc.sample(fc.integer({ min: 15, max: 50 }), { seed: 8, numRuns: 9 });
  const acknowledged = [];
  const errors = [];
  await Promise.all(
    all.map(async (machine, node) => {
      for (const [life, writes] of lives.slice(node * 3, node * 3 + 3).entries()) {
        const agent = await machine.serve();
        for (let i = 0; ; i++) {
          // The writes go on, so the kill lands somewhere inside one.
          if (i === writes) setTimeout(() => process.kill(agent.pid, "SIGKILL"), writes % 7);
          const name = `${node}/${life}/${i}`;
          const result = await create(agent, name).catch(() => {});
          if (!result) break;
          if (result.isError) errors.push(result.content[0].text);
          else acknowledged.push(name);
        }
      }
    }),
  );
  expect(errors).toEqual([]);
  expect(acknowledged.length).toBeGreaterThan(135);
  await expectStoredOnce(all, acknowledged);
});

test("servers under load outlast a crash and a restart of Postgres", async () => {
  const { cluster } = shared;
  const { all } = await machines(cluster, 3);
  const agents = await Promise.all(all.map((machine) => machine.serve()));
  const acknowledged = [];
  const errors = new Map<string, string>();
  let isOver = false;
  const load = agents.map(async (agent, node) => {
    for (let i = 0; !isOver; i++) {
      const { isError, content } = await create(agent, `${node}/${i}`);
      if (!isError) acknowledged.push(`${node}/${i}`);
      else await pause(20, errors.set(`${node}/${i}`, content[0].text));
    }
  });
  const untilEachHasWritten = () => {
    const from = acknowledged.length;
    const writers = () => new Set(acknowledged.slice(from + 20).map((name) => name[0]));
    return vi.waitFor(() => expect(writers().size).toBe(3), 60_000);
  };
  for (const signal of ["SIGQUIT", "SIGINT"] as const) {
    await untilEachHasWritten();
    const before = errors.size;
    await cluster.stop(signal);
    await vi.waitFor(() => expect(errors.size).toBeGreaterThan(before), 20_000);
    await cluster.start();
  }
  await untilEachHasWritten();
  isOver = true;
  await Promise.all(load);

  const stored = await expectStoredOnce(all, acknowledged);
  for (const [name, error] of errors) {
    expect(error).toContain("Postgres");
    expect(error).not.toContain(PASSWORD);
    if (stored.has(name)) expect(error).toContain("either whole or not at all");
  }
});

test.for(["lose commit", "lose answer", "panic"])(
  "a write is stored once after: %s",
  async (fault) => {
    const { link, agent, machine, other } = await throughLink();
    link.fault = fault;
    const { structuredContent } = await create(agent, "Second");
    expect(link.fault).toBeUndefined();
    expect(structuredContent.entities).toHaveLength(1);
    await create(agent, "Third");
    await expectStoredOnce([machine, other], ["First", "Second", "Third"]);
  },
);

test("a lost commit that another machine has overtaken is reported as not stored", async () => {
  const { link, agent, machine, other } = await throughLink();
  const rival = await other.serve();
  await rival.graph();
  Object.assign(link, { fault: "lose commit", onCut: () => create(rival, "Rival") });
  expect((await create(agent, "Second")).content[0].text).toContain("Nothing was stored");
  expect(await expectStoredOnce([machine, other], [])).toEqual(new Set(["First", "Rival"]));
});

test("a machine that freezes with the lock loses it, and stores its write if none came first", async () => {
  const { url, all } = await machines(shared.cluster, 1);
  const source = new User();
  await source.ok("assert", "Dana", "Likes tea");
  const records = [JSON.parse(await source.ok("export", "--format", "ledger"))];
  const storage = new PostgresStorage(url, "default");
  const frozen = await storage.lock(EMPTY_HEAD, { leaseMs: 100 });
  await holding(storage.lock(EMPTY_HEAD), () => {});
  const cause = await holding(frozen, (lock) => lock.commit(records)).catch((error) => error);
  await storage.settle(EMPTY_HEAD, records, cause);
  expect(await all[0].graph()).toEqual(await source.graph());
});

test("a server that falls silent is given up on, and found again", async () => {
  const { link, agent } = await throughLink();
  link.fault = "silence";
  const replies = await Promise.all([agent.call("read_graph"), create(agent, "Second")]);
  for (const { content } of replies) expect(content[0].text).toContain("no answer in 5 seconds");
  link.fault = undefined;
  await vi.waitFor(async () => expect((await agent.graph()).entities).toHaveLength(1), 10_000);
});

test("a server that starts while Postgres is down imports its file once that is back", async () => {
  const [machine] = (await machines(shared.cluster, 1)).all;
  const env = { MEMORY_FILE_PATH: machine.write("memory.jsonl", jsonl(TEAM)) };
  await shared.cluster.stop("SIGINT");
  const agent = await machine.serve(["--tools", "all"], env);
  const { content } = await agent.call("read_graph").finally(() => shared.cluster.start());
  expect(content[0].text).toContain("cannot be reached");
  expect(await agent.graph()).toEqual(TEAM);
});

test("a daemon starts while Postgres is down, but not with a wrong URL", async () => {
  const { url, all } = await machines(shared.cluster, 1);
  const [machine] = all;
  const token = await tokenFor(machine);
  for (const [wrong, complaint] of [
    [url.replace(PASSWORD, "other"), "password authentication failed"],
    [url.replace(`:${PASSWORD}`, ""), "password"],
    [`${url}x`, "does not exist"],
    [`${url}?sslmode=verify-full`, "SSL"],
  ]) {
    await expect(launch(machineOn(wrong))).rejects.toThrow(complaint);
  }

  machine.env.MEMORY_FILE_PATH = machine.write("memory.jsonl", jsonl(TEAM));
  await shared.cluster.stop("SIGINT");
  const { origin, log } = await launch(machine);
  const { rest, mcp } = bearer(origin, token);
  expect((await rest("status").finally(() => shared.cluster.start())).status).toBe(503);
  expect(log()).toContain("cannot be reached");
  expect(await (await mcp()).graph()).toEqual(TEAM);
});

test("the copy that a killed restore leaves does not outlast an erasure", async () => {
  const link = await linkTo(await shared.cluster.newDatabase());
  const machine = machineOn(link.url);
  await machine.ok("stores");
  const { storeFile } = await userWithHistory();
  const holders = () =>
    filesIn(machine.home).filter((file) => fs.readFileSync(file).includes("Has a cat"));
  const killed = spawn(process.execPath, [PROGRAM, "restore", storeFile], { env: machine.env });
  link.fault = "lose commit";
  link.onCut = async () => killed.kill("SIGKILL");
  await once(killed, "exit");
  expect(holders()).not.toEqual([]);

  await machine.ok("restore", storeFile);
  await machine.ok("erase", (await machine.claim("Has a cat")).id, "--yes");
  expect(holders()).toEqual([]);
});

test("a standby is refused, and serves once it is promoted", async () => {
  const { cluster } = shared;
  const [machine] = (await machines(cluster, 1)).all;
  await machine.ok("assert", "Dana", "Likes tea");
  const [{ data_directory: folder }] = await cluster.asAdmin("SHOW data_directory");
  await cluster.stop("SIGINT");
  fs.writeFileSync(path.join(folder, "standby.signal"), "");
  await cluster.start();
  const { stderr } = await machine.run(["log"]);
  await cluster.asAdmin("SELECT pg_promote()");
  expect(stderr).toContain("is a standby");
  expect(await machine.head()).toBe(1);
});

test("a read costs one round trip, and a write two", async () => {
  const link = await linkTo(await shared.cluster.newDatabase());
  const store = storeIn(machineOn(link.url).home, "default", link.url);
  const request = { action: "assert", actor: { asserted_by: "operator" }, payload: [] };
  const cost = async (call) => {
    link.roundTrips = 0;
    await call();
    return link.roundTrips;
  };
  await store.write(request, () => {});
  expect(await cost(() => store.read(headOf))).toBe(1);
  expect(await cost(() => store.write(request, () => {}))).toBe(2);
  expect(await cost(() => store.local.transact(headOf))).toBe(0);
  store.close();
});

test("a write is not seen before Postgres has it, and outlasts its store being closed", async () => {
  const url = await shared.cluster.newDatabase();
  const store = storeIn(machineOn(url).home, "default", url);
  const request = { action: "assert", actor: { asserted_by: "operator" }, payload: [] };
  const meanwhile = [];
  const decide = () =>
    queueMicrotask(() => {
      store.close();
      meanwhile.push(store.local.read((db) => headOf(db).seq));
    });
  await store.write(request, decide);
  await shared.cluster.asAdmin("REVOKE INSERT ON claimbook.entries FROM agents", url.split("/")[3]);
  await expect(store.write(request, decide)).rejects.toThrow(/Nothing was stored.*permission/);
  expect(await Promise.all(meanwhile)).toEqual([1, 1]);
  store.close();
});
