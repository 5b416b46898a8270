import fs from "node:fs";
import { describe, expect, onTestFinished, test } from "vitest";
import { storeIn } from "../ledger/home.ts";
import { startUi } from "./support/browser.ts";
import { ClientUser, memoryIn, npx, text } from "./support/clients.ts";
import { inPostgres, PASSWORD, sqlInManual } from "./support/cluster.ts";
import { TEAM } from "./support/graphs.ts";
import { machineOn, machines, tamperInPostgres, withCluster } from "./support/postgres.ts";
import { PROGRAM, User } from "./support/program.ts";
import { userWithHistory } from "./support/short-history.ts";

const shared = withCluster();

describe("Postgres itself", () => {
  async function filled() {
    const { url, all } = await machines(shared.cluster, 2);
    await all[0].ok("restore", (await userWithHistory()).storeFile);
    return { url, old: all[0], fresh: all[1] };
  }

  test("refuses all but appending", async () => {
    const { url, old } = await filled();
    const statements = [
      "UPDATE claimbook.entries SET action = 'other'",
      "UPDATE claimbook.texts SET bytes = bytes",
      "UPDATE claimbook.chunks SET bytes = bytes",
      "UPDATE claimbook.stores SET name = 'other'",
      `INSERT INTO claimbook.entries SELECT store, 6, size, time, action, actor, context, payload,
        effects, outcome, prev, hash FROM claimbook.entries WHERE seq = 5`,
      ...["stores", "entries", "texts", "chunks"].flatMap((table) => [
        `DELETE FROM claimbook.${table}`,
        `TRUNCATE claimbook.${table}`,
      ]),
    ];
    for (const sql of statements) await expect(inPostgres(url, sql)).rejects.toThrow("append-only");
    const forged = "INSERT INTO claimbook.texts VALUES (1, sha256('one'), 'another')";
    await expect(inPostgres(url, forged)).rejects.toThrow("match_their_hash");

    await inPostgres(url, "ALTER TABLE claimbook.entries DISABLE TRIGGER entries_never_change");
    expect(await old.fails(1, "verify")).toContain("entries_never_change");
  });

  test("serves a role that has only the documented grants", async () => {
    const owner = shared.cluster.url("postgres", "admin");
    await machineOn(owner).ok("stores");
    await inPostgres(owner, sqlInManual("Integrity"));
    const machine = machineOn(shared.cluster.url("postgres"));
    await machine.ok("assert", "Dana", "Pin 4711");
    await machine.ok("erase", "--subject", "Dana", "--yes");
    expect(await machine.json("verify")).toMatchObject({ ok: true, entries: 2 });
  });

  test("loses one store, and no guard, to the documented removal", async () => {
    const { url, old, fresh } = await filled();
    await old.ok("--store", "team", "assert", "Dana", "Has a cat");
    await inPostgres(url, sqlInManual("Removing a store"));
    expect((await fresh.json("stores")).map(({ name }) => name)).toEqual(["default"]);
    expect(await fresh.json("verify")).toMatchObject({ ok: true, entries: 5 });
    const left = ["entries", "texts", "chunks"].map(
      (table) => `SELECT store FROM claimbook.${table}`,
    );
    expect(await inPostgres(url, left.join(" UNION "))).toHaveLength(1);
  });

  test("is named by the environment where the URL leaves it out", async () => {
    const { url, fresh } = await filled();
    const { hostname: PGHOST, port: PGPORT, pathname } = new URL(url);
    const PGDATABASE = pathname.slice(1);
    Object.assign(fresh.env, {
      PGHOST,
      PGPORT,
      PGDATABASE,
      PGUSER: "agents",
      PGPASSWORD: PASSWORD,
    });
    await machineOn("postgres:///", fresh).ok("log");
    expect(fs.existsSync(storeIn(fresh.home, "default", url).file)).toBe(true);
  });

  test.for([
    ["UPDATE entries SET action = 'other' WHERE seq = 2", "Entry 2"],
    ["UPDATE entries SET effects = '[' WHERE seq = 2", "Entry 2"],
    ["DELETE FROM entries WHERE seq = 2", "Entry 2 is missing"],
    ["DELETE FROM texts WHERE bytes = 'Has a cat'", "Entry 3 has lost its text"],
    ["DELETE FROM chunks WHERE position('Acme' IN bytes) > 0", "Entry 1 has lost"],
  ])("is checked by verify and by a new machine: %s", async ([sql, complaint]) => {
    const { url, old, fresh } = await filled();
    await tamperInPostgres(url, sql);
    expect(await old.fails(1, "verify")).toContain(complaint);
    expect(await fresh.fails(1, "export")).toContain(complaint);
    expect(await old.fails(1, "rebuild")).toContain(complaint);
    expect(await old.head()).toBe(5);
  });

  test("is checked for erased text that has come back, and for a newer format", async () => {
    const { url, old } = await filled();
    await inPostgres(url, "INSERT INTO claimbook.texts VALUES (1, sha256('Pin 4711'), 'Pin 4711')");
    expect(await old.fails(1, "verify")).toContain("still has its erased text");
    await tamperInPostgres(url, "UPDATE stores SET format = 2");
    expect(await old.fails(1, "assert", "Dana", "Is new")).toContain("Upgrade Claimbook");
  });
});

test("the audit page shows, writes, erases and verifies what Postgres holds", async () => {
  const { url, all } = await machines(shared.cluster, 2);
  await all[0].ok("assert", "Dana", "Pin 4711");
  const ui = await startUi(PROGRAM, all[1].env);
  onTestFinished(ui.stop);
  const { origin, search } = new URL(ui.address);
  const ask = async (name: string, input?: object) => {
    const request = input && { method: "POST", body: JSON.stringify(input) };
    return (await fetch(`${origin}/api/${name}${search}&store=default`, request)).text();
  };

  expect(JSON.parse(await ask("stores")).names).toEqual(["default"]);
  expect(await ask("stores")).not.toContain(PASSWORD);
  expect(await ask("claims", {})).toContain("Pin 4711");
  await ask("assert", { subject: "Dana", text: "Likes tea" });
  expect(await ask("erase", { target: { text: "4711" } })).toContain("WAL");
  expect((await all[0].graph()).entities[0].observations).toEqual(["Likes tea"]);
  await tamperInPostgres(url, "DELETE FROM texts WHERE bytes = 'Likes tea'");
  await expect.poll(() => ask("verified", {}), { timeout: 60_000 }).toContain("in Postgres");
});

describe("the URL's password", () => {
  test("is in no complaint", async () => {
    const url = await shared.cluster.newDatabase();
    const latin = await shared.cluster.newDatabase("TEMPLATE template0 ENCODING LATIN1");
    for (const [wrong, complaint] of [
      [url.replace(PASSWORD, `${PASSWORD}x`), "password authentication failed"],
      [`${url}x`, "does not exist"],
      [latin, "Make one with UTF8"],
      [url.replace("postgres:", "mysql:"), "must look like"],
      [url.replace(PASSWORD, `12/${PASSWORD}`), "must look like"],
      [url.replace(PASSWORD, `12#${PASSWORD}`), "must look like"],
      [url.replace(PASSWORD, `${PASSWORD}?`), "must look like"],
    ]) {
      const run = await new User().run(["log"], { env: { CLAIMBOOK_DATABASE_URL: wrong } });
      expect(run.stderr).toContain(complaint);
      expect(run.stdout + run.stderr).not.toContain(PASSWORD);
    }
  });

  test("goes into a swapped entry unprinted, and leaves with its undo", async () => {
    const { url, all } = await machines(shared.cluster, 1);
    const user = machineOn(url, new ClientUser());
    const config = user.servers({ memory: npx({ MEMORY_FILE_PATH: user.graphFile(TEAM) }) });
    const before = text(config);

    const said = [await user.ok("swap", "--yes"), await user.ok("doctor")];
    expect(memoryIn(config).env.CLAIMBOOK_DATABASE_URL).toBe(url);
    expect(fs.statSync(config).mode & 0o777).toBe(0o600);
    expect(await all[0].graph()).toEqual(TEAM);
    said.push(await user.ok("swap", "--undo", "--yes"));
    expect(text(config)).toBe(before);
    expect(said.join()).not.toContain(PASSWORD);
  });

  test("is not written into a config if it needs this shell to name the database", async () => {
    const url = new URL(await shared.cluster.newDatabase());
    const PGDATABASE = url.pathname.slice(1);
    url.pathname = "";
    const user = machineOn(url.href, new ClientUser());
    Object.assign(user.env, { PGDATABASE });
    const entry = npx({ MEMORY_FILE_PATH: user.graphFile(TEAM) });
    const config = user.servers({ memory: entry });
    expect((await user.run(["swap", "--yes"])).stdout).toContain("into the URL");
    expect(memoryIn(config)).toEqual(entry);
  });

  test("is kept out of a config that git tracks", async () => {
    const url = await shared.cluster.newDatabase();
    const user = machineOn(url, new ClientUser());
    const entry = npx({ MEMORY_FILE_PATH: user.graphFile(TEAM) });
    const config = user.servers({ memory: entry }, "project/.cursor/mcp.json");
    user.commitProject();
    expect(await user.ok("swap", "--yes")).toContain(".pgpass");
    expect(memoryIn(config)).toEqual(entry);

    fs.chmodSync(user.write(".pgpass", `127.0.0.1:*:*:agents:${PASSWORD}\n`), 0o600);
    machineOn(url.replace(`:${PASSWORD}`, ""), user);
    expect(await user.ok("swap", "--yes")).toContain("the whole graph");
    expect(text(config)).not.toContain(PASSWORD);
  });
});
