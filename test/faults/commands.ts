import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { backup } from "../../ledger/backup.ts";
import { headOf } from "../../ledger/chain.ts";
import { scrub } from "../../ledger/erase/scrub.ts";
import { replicasIn } from "../../ledger/home.ts";
import { exportLedger } from "../../ledger/record.ts";
import { inPostgres, sqlInManual } from "../support/cluster.ts";
import { type Ending, type Fault, run } from "./process.ts";
import { filesIn, type World } from "./world.ts";

/** Blank space makes a file of several entries out of few records, which keeps the model quick. */
const LINE_BYTES = 24_000;

/** Runs a command, which either says that it is done, or is killed, or names the fault. */
async function command(world: World, args: unknown[], fault: Fault, input?: string) {
  const ending = await run(world, ["--json", "--yes", ...args], fault, input);
  if (ending.status) assert.match(ending.stderr, ending.hasCrashed ? /Postgres/ : /disk is full/);
  return { ...ending, isCutShort: ending.stdout === "" };
}

/** Checks a command that makes one entry or none. */
async function checkOneEntry(world: World, ending: Ending, apply) {
  let isKept = false;
  await world.check(async ([entry, ...more], store) => {
    assert.equal(more.length, 0, "more than one entry");
    assert(entry || ending.isCutShort, "an acknowledged command is lost");
    const isDenied = ending.status && !/whole or not at all|is recorded/.test(ending.stderr);
    assert(!entry || !isDenied, `a command that failed is stored: ${ending.stderr}`);
    if (entry) await apply(entry.seq, store);
    isKept = Boolean(entry);
  });
  return { ...ending, isKept };
}

export async function importing(world: World, fault: Fault) {
  const { dice, model } = world;
  const records = Array.from({ length: 60 }, () => [dice.word(), dice.word()]);
  const line = ([name, text]) =>
    JSON.stringify({ type: "entity", name, entityType: "thing", observations: [text] });
  const file = path.join(world.folder, `${dice.word()}.jsonl`);
  fs.writeFileSync(file, records.map((each) => `${line(each).padEnd(LINE_BYTES - 1)}\n`).join(""));

  const first = world.head + 1;
  let taken = 0;
  const account = (entries) => {
    for (const { seq, context } of entries) {
      const { id, end } = JSON.parse(context).import;
      assert.equal(id, first, "an import was begun again, and not resumed");
      for (; taken < end / LINE_BYTES; taken++)
        model.call(seq, ["create_entities", ...records[taken]]);
    }
  };
  const ending = await command(world, ["import", file], fault);
  await world.check(account);
  const isKept = taken > 0;
  if (ending.isCutShort && taken < records.length) {
    await command(world, ["import", file], {});
    await world.check(account);
  }
  assert.equal(taken, records.length, "a part of the import is lost");
  world.undoable = first;
  return { ...ending, isKept };
}

export async function undo(world: World, fault: Fault) {
  const { model, head, undoable = head + 1 } = world;
  const entries = Array.from({ length: head + 1 - undoable }, (_, back) => head - back);
  const isOf = (seq) => model.facts.some(({ said }) => said.includes(seq));
  if (!entries.some((seq) => model.switched.has(seq) || isOf(seq))) return undefined;
  const ending = await command(world, ["undo", "--since", undoable], fault);
  return checkOneEntry(world, ending, (seq) => model.undo(seq, entries));
}

export async function erase(world: World, fault: Fault) {
  const { model } = world;
  const secrets = model.facts.filter(({ text }) => text);
  if (secrets.length === 0) return undefined;
  const { text } = world.dice.pick(secrets);
  const holders = (folder) =>
    filesIn(folder).filter((file) => fs.readFileSync(file).includes(text));
  // After a kill the text may be in Postgres alone, so this looks at a copy that has caught up.
  await world.inspect(async (store) => {
    await store.read(headOf);
    assert.notDeepEqual(holders(path.dirname(store.file)), [], "the search finds no trace");
  });

  const ending = await command(world, ["erase", "--text"], fault, text);
  if (!ending.isCutShort) assert.deepEqual(holders(world.home), [], "an erased text is left");
  return checkOneEntry(world, ending, async (_, store) => {
    model.facts = model.facts.filter((fact) => fact.text !== text);
    world.undoable = undefined;
    // As the next verify, erase or server does.
    await scrub(store);
    assert.deepEqual(holders(path.dirname(store.file)), [], "an erased text is left");
  });
}

export async function rebuild(world: World, fault: Fault) {
  if (world.head === 0) return undefined;
  const ending = await command(world, ["rebuild"], fault);
  await world.check();
  return ending;
}

export async function restore(world: World, fault: Fault) {
  if (world.head === 0) return undefined;
  const file = path.join(world.folder, world.dice.word());
  await world.inspect(
    world.dice.pick([
      (store) => backup(store, file),
      (store) =>
        store.read((db) => fs.writeFileSync(file, [...exportLedger(db, Infinity)].join(""))),
    ]),
  );
  await removeStore(world);

  const ending = await command(world, ["restore", file], fault);
  const isKept = await world.inspect((store) => store.exists());
  assert(isKept || ending.isCutShort, "an acknowledged restore is lost");
  if (!isKept) await command(world, ["restore", file], {});
  await world.check();
  return { ...ending, isKept };
}

async function removeStore({ home, homes, wire }: World) {
  const removal = sqlInManual("Removing a store").replace("team", "default");
  // On this cluster, a crash would otherwise bring the store back.
  if (wire) await inPostgres(wire.url, `SET synchronous_commit = on; ${removal}`);
  const files = ["", "-wal", "-shm"].map((end) => path.join(home, `default.db${end}`));
  for (const each of wire ? homes.map(replicasIn) : files) {
    fs.rmSync(each, { recursive: true, force: true });
  }
}
