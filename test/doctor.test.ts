import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { ClientUser, memoryIn, npx, text } from "./support/clients.ts";
import { TEAM } from "./support/graphs.ts";
import { execute, PROGRAM, ROOT } from "./support/program.ts";

async function swapped() {
  const user = new ClientUser();
  const original = npx({ MEMORY_FILE_PATH: user.graphFile(TEAM) });
  user.servers({ memory: original });
  await user.ok("swap", "--yes");
  return { user, original, entry: memoryIn(user.cursor) };
}

async function complaint(user: ClientUser) {
  const { status, stdout } = await user.run(["doctor"]);
  expect(status, stdout).toBe(1);
  return stdout;
}

/** A second install, whose native module fails to load as one built for another Node does. */
function staleInstall(user: ClientUser) {
  const module = "stale/node_modules/better-sqlite3";
  fs.cpSync(path.join(ROOT, "dist"), user.at("stale/dist"), { recursive: true });
  user.write("stale/package.json", '{"type": "module"}');
  user.write(`${module}/package.json`, "{}");
  user.write(
    `${module}/index.js`,
    `module.exports = function () {
      throw new Error("The module was compiled against a different Node.js version using NODE_MODULE_VERSION 108.");
    };`,
  );
  return user.at("stale/dist/claimbook.js");
}

test("a working entry is reported with its store, and nothing is added to the ledger", async () => {
  const { user } = await swapped();
  const head = await user.head();

  expect(await user.json("doctor")).toMatchObject([
    { status: "working", store: "default", shown: { entities: 3, observations: 3, relations: 2 } },
  ]);
  expect(await user.head()).toBe(head);
});

test("a command says in one line how to mend a native module for another Node", async () => {
  const user = new ClientUser();
  const env = { CLAIMBOOK_HOME: user.at("home") };
  const { status, stderr } = await execute(process.execPath, [staleInstall(user), "stats"], {
    env,
  });
  expect(status).toBe(1);
  expect(stderr.trim().split("\n")).toEqual([
    expect.stringContaining(`run \`npm rebuild better-sqlite3\` in ${user.at("stale")}.`),
  ]);
});

test.each([
  ["a Node that is gone", /v18.*does not exist/, (user) => ({ command: user.at("v18/node") })],
  [
    "a program that is gone",
    /claimbook.js does not exist/,
    (user, { args }) => ({ args: args.with(0, user.at("old/claimbook.js")) }),
  ],
  [
    "a native module for another Node",
    /not built for.*npm rebuild better-sqlite3/,
    (user, { args }) => ({ args: args.with(0, staleInstall(user)) }),
  ],
  [
    "a store that is not write-enabled",
    /not write-enabled.*mcp.write.enabled_stores/,
    (_, { args }) => ({ args: args.filter((arg) => arg !== "--write") }),
  ],
])("it names %s, and swap repairs that", async (_, fault, damage) => {
  const { user, entry, original } = await swapped();
  user.servers({ memory: { ...entry, ...damage(user, entry) } });

  const said = await complaint(user);

  expect(said).toMatch(fault);
  expect(said).toContain("claimbook swap");
  expect(await user.json("swap", "--yes")).toMatchObject([{ status: "repaired" }]);
  expect(memoryIn(user.cursor)).toEqual(entry);
  await user.ok("doctor");
  await user.ok("swap", "--undo", "--yes");
  expect(memoryIn(user.cursor)).toEqual(original);
});

test("a store that is gone is not replaced in silence", async () => {
  const { user } = await swapped();
  fs.rmSync(user.storeFile);

  expect(await complaint(user)).toContain(`${user.storeFile} does not exist`);

  expect(fs.existsSync(user.storeFile)).toBe(false);
  await user.ok("swap", "--yes");
  expect(await user.graph()).toEqual(TEAM);
});

test("a mistake in Claimbook's own config is named", async () => {
  const { user } = await swapped();
  user.configure("mcp:\n  wrte: {}\n");

  expect(await complaint(user)).toContain("wrte");
});

test("an entry written by hand is checked, and swap leaves it alone", async () => {
  const user = new ClientUser();
  const env = { CLAIMBOOK_HOME: user.home };
  const before = text(user.servers({ memory: { command: "node", args: [PROGRAM, "serve"], env } }));

  expect(await complaint(user)).toContain("Add --write");

  await user.ok("swap", "--yes");
  expect(text(user.cursor)).toBe(before);
  user.configure("mcp:\n  write:\n    enabled_stores: [def*]\n");
  expect(await user.json("doctor")).toMatchObject([{ status: "working" }]);
});

test("with no entries it says how to make one", async () => {
  expect(await new ClientUser().ok("doctor")).toContain("claimbook swap");
});
