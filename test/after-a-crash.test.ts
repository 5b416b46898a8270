import fs from "node:fs";
import { expect, test } from "vitest";
import { store, TEAM } from "./support/graphs.ts";
import { User } from "./support/program.ts";
import { userWithHistory } from "./support/short-history.ts";

/** A user whose server was killed with two entries in its log. */
async function crashed() {
  const user = new User();
  const agent = await user.serve();
  await store(agent, TEAM);
  process.kill(agent.pid, "SIGKILL");
  await agent.close();
  return user;
}

test("a whole log is taken in, and only the store is left", async () => {
  const user = await crashed();
  expect(await user.graph()).toEqual(TEAM);
  expect(fs.readdirSync(user.home)).toEqual(["default.db"]);
});

test.each([
  ["removed", 0, (log) => fs.rmSync(log)],
  ["cut short", 1, (log) => fs.truncateSync(log, fs.statSync(log).size - 1)],
  ["damaged", 0, (log) => fs.writeFileSync(log, fs.readFileSync(log).fill(1, 100, 200))],
])("a log that was %s is reported until the user accepts the loss", async (_, left, harm) => {
  const user = await crashed();
  harm(`${user.storeFile}-wal`);
  for (const command of [["call", "read_graph"], ["verify"], ["assert", "Kim", "Has a cat"]]) {
    expect(await user.fails(1, ...command)).toContain(`ends at entry ${left}, though entry 2 was`);
  }
  fs.rmSync(`${user.storeFile}-head`);
  expect(await user.json("verify")).toMatchObject({ entries: left });
});

test("a running server notes its writes again after the note was removed", async () => {
  const user = new User();
  const agent = await user.serve();
  await agent.ok("create_entities", TEAM);
  fs.rmSync(`${user.storeFile}-head`);
  await agent.ok("create_relations", TEAM);
  process.kill(agent.pid, "SIGKILL");
  await agent.close();
  fs.rmSync(`${user.storeFile}-wal`);
  expect(await user.fails(1, "verify")).toContain("though entry 2 was written");
});

test("another store that is moved under a running server is not mixed with its log", async () => {
  const [user, other] = [new User(), await userWithHistory()];
  const [agent, graph] = [await user.serve(), await other.graph()];
  await store(agent, TEAM);
  fs.renameSync(other.storeFile, user.storeFile);
  expect((await agent.call("read_graph")).content[0].text).toContain("replaced");
  await agent.close();
  expect(await user.fails(1, "verify")).toContain("replaced");
  for (const end of ["-wal", "-shm", "-head"]) fs.rmSync(user.storeFile + end);
  expect(await user.graph()).toEqual(graph);
});

test("a new store is not held to the entries of one that was deleted", async () => {
  const user = await crashed();
  for (const end of ["", "-wal", "-shm"]) fs.rmSync(user.storeFile + end);
  await user.ok("assert", "Kim", "Has a cat");
});

test("the copy that a killed restore has left goes with the next restore or erasure", async () => {
  const user = await userWithHistory();
  const leave = () => fs.copyFileSync(`${user.folder}/copy.db`, `${user.storeFile}.0123abcd.tmp`);
  const stores = () => fs.readdirSync(user.home).filter((name) => name.startsWith("default"));
  fs.renameSync(user.storeFile, `${user.folder}/copy.db`);
  leave();
  await user.ok("restore", "copy.db");
  expect(stores()).toEqual(["default.db"]);
  leave();
  await user.ok("erase", "--subject", "Kim", "--yes");
  expect(stores()).toEqual(["default.db"]);
});
