import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import Sqlite from "better-sqlite3";
import { beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { ClientUser, npx } from "./support/clients.ts";
import { entity, jsonl, relation, store, TEAM } from "./support/graphs.ts";
import { PROGRAM, User } from "./support/program.ts";
import { needTerminal, onTerminal } from "./support/terminal.ts";
import { filesWithTraces, SECRET, utf16le } from "./support/traces.ts";

const LEAK = `The key is ${SECRET}`;
const KEY = [
  "-----BEGIN KEY-----",
  "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC",
  "x7Zq9Xv7JkWp2LmN4RtY8UoP3aSdF6gH",
  "-----END KEY-----",
];

const observe = (entityName, ...contents) => ({ observations: [{ entityName, contents }] });

/** A user whose agent has stored the team and then a leak, in entry 3, and is still connected. */
async function leaked(...leaks: string[]) {
  const user = new User();
  const agent = await user.serve();
  await store(agent, TEAM);
  await agent.ok("add_observations", observe("Lee", ...(leaks.length ? leaks : [LEAK])));
  return { user, agent, traces: (text = SECRET) => filesWithTraces(user.home, text) };
}

async function eraseText(user: User, input: string, ...args: string[]) {
  const result = await user.run(["erase", "--text", "--yes", "--json", ...args], { input });
  expect(result.status, result.stderr).toBe(0);
  return { ...JSON.parse(result.stdout), stderr: result.stderr };
}

test("a claim erased by id leaves no byte, and every command still works", async () => {
  const { user, agent, traces } = await leaked();
  // A long text makes the search index catch up.
  await agent.ok("add_observations", observe("Acme", "long ".repeat(1000)));
  await agent.ok("delete_observations", {
    deletions: [{ entityName: "Acme", observations: ["long ".repeat(1000)] }],
  });
  const { id } = await user.claim(LEAK);
  expect(traces()).not.toEqual([]);

  expect(await user.json("erase", id, "--yes")).toMatchObject({ claims: [id], payloads: [3] });
  expect(traces()).toEqual([]);
  expect(await agent.graph()).toEqual(TEAM);
  expect(await user.json("query", "--status", "erased")).toMatchObject([{ id, content: null }]);
  expect(await user.ok("why", id)).toMatch(/erased/i);
  expect(await user.json("payload", "3")).toMatchObject({
    blanked: true,
    text: JSON.stringify(observe("Lee", "[erased]")),
  });
  expect(await user.graph("--as-of", "3")).toEqual(TEAM);
  expect(await user.fails(1, "undo", "6", "--yes")).toMatch(/cannot come back/);
  expect(await user.fails(1, "reinstate", id)).toMatch(/cannot come back/);
  expect(await user.fails(1, "erase", id, "--yes")).toMatch(/erased already/);
  await user.ok("rebuild");
  await user.ok("verify");
  await user.ok("backup", "kept/backup.db");
  await user.ok("export", "--format", "ledger", "-o", "kept/ledger.jsonl");
  await user.ok("restore", "kept/ledger.jsonl", "--store", "again");
  expect(await user.graph("--store", "again")).toEqual(TEAM);
  expect(filesWithTraces(user.folder, SECRET)).toEqual([]);

  const again = await agent.call("add_observations", observe("Dana", LEAK));
  expect(again.content[0].text).toMatch(/operator has erased/);
  expect(await user.fails(1, "assert", "Dana", LEAK, "--store", "again")).toMatch(/erased/);
  expect(traces()).toEqual([]);
  await user.ok("verify");
});

test("the preview lists claims and payloads, hides the secret, and changes nothing", async () => {
  const { user, agent } = await leaked();
  await agent.call("add_observations", observe("Nobody", SECRET));
  const { id } = await user.claim(LEAK);
  const dry = await user.run(["erase", "--text", "--dry-run"], { input: SECRET });
  const unasked = await user.run(["erase", "--text"], { input: SECRET });
  expect([dry.status, unasked.status]).toEqual([0, 1]);
  expect(unasked.stderr).toMatch(/add --yes/);
  for (const preview of [dry.stdout, unasked.stderr]) {
    expect(preview).toMatch(new RegExp(`${id} +ACTIVE +Lee +The key is \\[the text\\]`));
    expect(preview).toMatch(/entries: 3, 4\./);
  }
  expect(await user.head()).toBe(4);
});

test("wrong usage and a text that is not there are refused", async () => {
  const { user } = await leaked("");
  expect(await user.fails(1, "erase", (await user.claim("")).id, "--yes")).toMatch(/blank/);
  expect(await user.fails(2, "erase")).toMatch(/Give one of/);
  expect(await user.fails(2, "erase", "--text", SECRET)).toMatch(/shell's history/);
  expect((await user.run(["erase", "--text"], { input: "ab\n" })).status).toBe(2);
  expect(await user.fails(1, "erase", "--subject", "Nobody", "--yes")).toMatch(/Nothing in this/);
  expect(await user.head()).toBe(3);
});

test("a secret goes from names, types, reasons, paths, failed calls and its own reason", async () => {
  const { user, agent, traces } = await leaked();
  await agent.ok("create_entities", {
    entities: [entity(`vault ${SECRET}`, ["Is locked"]), entity("Safe", ["Is heavy"], SECRET)],
  });
  await agent.ok("create_relations", { relations: [relation("Lee", `has ${SECRET}`, "Acme")] });
  await agent.ok("create_entities", { entities: [entity("Dana", [`ignored ${SECRET}`])] });
  await agent.call("add_observations", observe(SECRET.toUpperCase(), "fails"));
  await agent.call("create_entities", { [SECRET]: encodeURIComponent(SECRET) });
  await user.ok("assert", "Acme", "Is old", "--reason", `seen beside ${SECRET}`);
  await user.ok("import", user.write(`${SECRET}/memory.jsonl`, jsonl(TEAM)));
  await user.ok("backup", `${SECRET}/backup.db`);

  const plan = await user.run(["erase", "--text", "--dry-run"], { input: SECRET });
  expect(plan.stdout).toMatch(/retracts 1 observation.*Safe +Is heavy/s);
  const done = await eraseText(user, `${SECRET}\n`, "--reason", `leaked ${SECRET}`);
  expect(done.stderr).toMatch(/rotate it/);
  expect(done.still_held_by.files).toEqual([path.join(user.folder, SECRET, "backup.db")]);
  expect(traces()).toEqual([]);
  expect(traces(encodeURIComponent(SECRET))).toEqual([]);
  const [dana, acme, lee] = TEAM.entities;
  expect(await agent.graph()).toEqual({
    ...TEAM,
    entities: [dana, { ...acme, observations: ["Makes anvils", "Is old"] }, lee],
  });

  await user.ok("import", `${SECRET}/memory.jsonl`);
  await agent.call("add_observations", observe(SECRET.toUpperCase(), "fails again"));
  await agent.ok("create_entities", { entities: [entity("Safe", [], "box")] });
  await user.ok("reinstate", "--subject", "Safe");
  expect((await agent.graph()).entities.at(-1)).toEqual(entity("Safe", ["Is heavy"], "box"));
  for (const command of ["log", "stats", "subjects", "conflicts", "verify"]) await user.ok(command);
  expect(traces()).toEqual([]);
});

test("a subject goes with all that is said of it alone, but not from longer words", async () => {
  const { user, agent, traces } = await leaked("Likes green tea", "Eats Danablu", "Called DANA");
  await agent.ok("create_entities", { entities: [entity("Dana", [SECRET])] });
  await agent.ok("add_observations", observe("Dana", ""));
  await user.ok("erase", "--subject", "Dana", "--yes");
  expect(await agent.graph()).toEqual({
    entities: [TEAM.entities[1], entity("Lee", ["Likes green tea", "Eats Danablu"])],
    relations: [],
  });
  for (const text of [SECRET, "Works at", '"Dana"']) expect(traces(text), text).toEqual([]);
  await agent.ok("create_relations", { relations: [relation("Lee", "works_at", "")] });
  await user.ok("verify");
});

test("a stringified array keeps its other items", async () => {
  const { user, agent } = await leaked();
  const call = (...contents) => ({
    observations: JSON.stringify(observe("Dana", ...contents).observations),
  });
  await agent.ok("add_observations", call("Cycles", LEAK));
  await eraseText(user, SECRET);
  expect(JSON.parse(await user.ok("payload", "4"))).toEqual(call("Cycles", "[erased]"));
});

test("a key of many lines goes, whatever its line ends, and where it was stored by the line", async () => {
  const { user, agent, traces } = await leaked(KEY.join("\r\n"), KEY.join(" "), KEY[1], KEY[2]);
  const plan = await user.run(["erase", "--text", "--dry-run"], { input: KEY.join("\n") });
  expect(plan.stdout).not.toMatch(/BEGIN|MIIE/);
  expect((await eraseText(user, KEY.join("\n"))).claims).toHaveLength(4);
  expect([...traces(KEY[1]), ...traces(KEY[2])]).toEqual([]);
  expect(await agent.graph()).toEqual(TEAM);
});

test("a secret that was copied from a JSON file, escapes and all, is found", async () => {
  const { user } = await leaked('Password: pa"ss\\word');
  expect((await eraseText(user, 'pa\\"ss\\\\word')).claims).toHaveLength(1);
});

test("a mirrored file loses the text too", async () => {
  const user = new User();
  const env = { MEMORY_FILE_PATH: user.write("memory.jsonl", jsonl(TEAM)) };
  const agent = await user.serve(["--write", "--mirror", "--store", "default"], env);
  await agent.ok("add_observations", observe("Lee", LEAK));
  const traces = () => filesWithTraces(user.folder, SECRET);
  await expect.poll(traces, { timeout: 20_000 }).toContain("memory.jsonl");
  await eraseText(user, SECRET);
  await agent.close();
  expect(traces()).toEqual([]);
});

test("the stores and files that still hold it are named, and no others", async () => {
  const { user } = await leaked();
  const holding = jsonl({ entities: [entity("Kim", [LEAK])] });
  const imported = user.write("old.jsonl", utf16le(holding));
  await user.ok("import", imported);
  await user.ok("import", imported, "--store", "My Project");
  await user.ok("import", user.write("clean.jsonl", jsonl(TEAM)), "--store", "clean");
  await user.ok("backup", "clean.db", "--store", "clean");
  await user.ok("backup", "backup.db");
  await user.ok("export", "--format", "ledger", "-o", "ledger.jsonl");
  await user.ok("export", "-o", "deleted.jsonl");
  fs.rmSync(path.join(user.folder, "deleted.jsonl"));
  const config = user.configure(`# ${SECRET}\n`);
  const named = await user.serve(["--write"], {}, `client ${SECRET}`);
  await named.ok("create_entities", { entities: [] });

  const inFolder = (name) => path.join(user.folder, name);
  expect((await eraseText(user, SECRET)).still_held_by).toEqual({
    stores: ["My Project"],
    files: [imported, inFolder("backup.db"), inFolder("ledger.jsonl"), config],
    unread: [],
    actors: ["client"],
  });
  const again = await user.run(["erase", "--text", "--yes"], { input: SECRET });
  expect(again.stderr).toMatch(/--store 'My Project'.*backup\.db still holds it/s);
});

test("the backup that swap made of a graph file is named", async () => {
  const user = new ClientUser();
  const graph = user.write("memory.jsonl", jsonl({ entities: [entity("Kim", [LEAK])] }));
  const memory = npx({ MEMORY_FILE_PATH: graph });
  const config = user.write("mcp.json", JSON.stringify({ mcpServers: { memory } }));
  await user.ok("swap", config, "--yes");
  await user.ok("swap", config, "--undo", "--yes");
  expect((await eraseText(user, SECRET)).still_held_by.files).toEqual([
    graph,
    expect.stringMatching(/memory\.jsonl\.\w+\.bak$/),
  ]);
});

test.for(["verify", "serve"])("%s finishes an erasure that was killed", async (command) => {
  const { user, traces } = await leaked();
  // While this reader holds its snapshot, the erasure can commit but not clear the log.
  const reader = new Sqlite(user.storeFile);
  onTestFinished(() => void reader.close());
  reader.exec("BEGIN; SELECT * FROM entries");
  const args = [PROGRAM, "erase", (await user.claim(LEAK)).id, "--yes"];
  const erasing = spawn(process.execPath, args, { env: user.env });
  expect(String(await once(erasing.stderr, "data"))).toMatch(/Waiting for another program/);
  erasing.kill("SIGKILL");
  await once(erasing, "close");
  reader.close();
  expect(traces()).not.toEqual([]);

  if (command === "serve") await user.serve();
  else await user.ok(command);
  await expect.poll(() => traces(), { timeout: 20_000 }).toEqual([]);
});

describe("on a terminal", () => {
  beforeEach(needTerminal);
  const erasing = (user, typed, answer) =>
    onTerminal(user, ["erase", "--text"], {
      answers: [
        ["Text to erase", typed],
        ["for good?", answer],
      ],
    });

  test("the text is never shown, and nothing goes without a yes", async () => {
    const { user, traces } = await leaked();
    expect((await erasing(user, "\x03", "")).status).toBe(1);
    expect((await erasing(user, `${SECRET}\r`, "\r")).status).toBe(1);
    expect(await user.head()).toBe(3);
    const { status, screen } = await erasing(user, `${SECRET}\r`, "y\r");
    expect(status).toBe(0);
    expect(screen).toMatch(/The key is \[the text\].*erased 1 claim/s);
    expect(screen).not.toMatch(/Zq9|Xv7/);
    expect(traces()).toEqual([]);
  });

  test("a pasted key is taken whole", async () => {
    const other = `${KEY[0]}\nanother\n${KEY[3]}`;
    const { user, agent } = await leaked(KEY.join("\n"), other);
    const { screen } = await erasing(user, KEY.join("\r"), "y\r");
    expect(screen).not.toMatch(/MIIE|x7Zq/);
    expect((await agent.graph()).entities[2].observations).toEqual([other]);
  });
});
