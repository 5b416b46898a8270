import fs from "node:fs";
import path from "node:path";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { anyCall } from "./faults/calls.ts";
import { Campaign, clusterForCampaign, OPERATIONS } from "./faults/campaign.ts";
import { Dice } from "./faults/dice.ts";
import { World } from "./faults/world.ts";
import { checkCalls, stdio } from "./faults/writes.ts";
import { needPrograms } from "./support/absent.ts";
import { needPostgres } from "./support/postgres.ts";
import { scratchFolder } from "./support/program.ts";
import { tamper } from "./support/sqlite.ts";

beforeEach((context) => needPrograms(context, "strace", "prlimit"));

test("kills, a full disk, damage and a clock that steps back leave what the model expects", async () => {
  const campaign = new Campaign(1);
  await campaign.stepClock();
  // A kill that comes after the reply does not count, so an operation may need another turn.
  const isEachStruck = () => Object.keys(OPERATIONS).every((name) => campaign.counts.kills?.[name]);
  for (let turn = 1; turn <= 8 && !isEachStruck(); turn++) await campaign.kill(14 * turn);
  await campaign.fillDisk();
  await campaign.damage("");
  expect(campaign.failures).toEqual([]);

  const { kills, "full disk": full } = campaign.counts;
  expect(Object.keys(kills).sort()).toEqual(Object.keys(OPERATIONS).sort());
  // Some kills came before the commit, and some between the commit and the reply.
  expect(new Set(Object.values(kills).flatMap(Object.keys)).size).toBe(2);
  expect(Object.values(full).flatMap(Object.keys)).toContain("refused");
}, 600_000);

test("kills and crashes of Postgres leave what the model expects", async (context) => {
  needPostgres(context);
  const cluster = await clusterForCampaign();
  onTestFinished(() => cluster.remove());
  const campaign = new Campaign(1, cluster);
  await campaign.stepClock();
  await campaign.kill(7);
  await campaign.crash(7);
  expect(campaign.failures).toEqual([]);
  expect(Object.values(campaign.counts["crashes of Postgres"]).flatMap(Object.keys)).toContain(
    "failed",
  );
}, 600_000);

test("the check fails on a lost write, on half of one, and on a table that is out of step", async () => {
  const world = new World(new Dice("check"), scratchFolder());
  const file = path.join(world.home, "default.db");
  await stdio(world, {});
  const earlier = fs.readFileSync(file);
  await stdio(world, {});

  const answered = { ...anyCall(world.dice, world.model), reply: { content: [] } };
  await expect(checkCalls(world, [answered], {})).rejects.toThrow("an acknowledged call is lost");

  const [{ name }] = world.model.held({ kind: "entity" });
  world.model.call(world.head, ["add_observations", name, "the other half"]);
  await expect(world.check()).rejects.toThrow("the model differs");

  tamper(file, "DELETE FROM claim_rows WHERE n = 2");
  await expect(world.check()).rejects.toThrow("claim_rows does not agree");

  fs.writeFileSync(file, earlier);
  await expect(world.check()).rejects.toThrow("an acknowledged entry is lost");
});
