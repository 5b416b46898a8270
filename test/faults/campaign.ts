import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Cluster } from "../support/cluster.ts";
import { erase, importing, rebuild, restore, undo } from "./commands.ts";
import { damage, HARMS } from "./damage.ts";
import { Dice } from "./dice.ts";
import type { Point } from "./process.ts";
import { Wire } from "./wire.ts";
import { World } from "./world.ts";
import { daemon, stdio } from "./writes.ts";

export const OPERATIONS = { stdio, undo, daemon, import: importing, erase, rebuild, restore };

type Operation = keyof typeof OPERATIONS;

/** Its own setting would lose the last commits in a crash, which Claimbook's must overrule. */
export function clusterForCampaign() {
  // Only processes crash, and the system keeps what they wrote.
  return Cluster.create("fsync=off", "synchronous_commit=off", "wal_writer_delay=10s");
}

/** Faults in rounds. Each round has a new store, and dice of its own so that it can be repeated. */
export class Campaign {
  /** How often each thing happened, by fault, then by what it struck, then by outcome. */
  readonly counts: Record<string, Record<string, Record<string, number>>> = {};
  readonly failures: string[] = [];
  kills = 0;
  crashes = 0;
  readonly #seed: number;
  readonly #cluster: Cluster | undefined;
  /** Where each operation changed a file, in the last run of it that came to its end. */
  readonly #points = new Map<Operation, Point[]>();
  #rounds = 0;

  /** With a cluster, the stores are in Postgres. */
  constructor(seed: number, cluster?: Cluster) {
    this.#seed = seed;
    this.#cluster = cluster;
  }

  /** Runs each operation with the clock stepping back. This also finds the points to strike at. */
  stepClock() {
    return this.#round(async (world) => {
      for (const name of Object.keys(OPERATIONS)) {
        if (await this.#run(world, name, { steppingClock: true }))
          this.#count("clock", name, "right");
      }
      const times = await world.inspect((store) =>
        store.read((db) => db.values("SELECT time FROM entries ORDER BY seq LIMIT 2")),
      );
      assert(times[1] < times[0], "the clock did not step back");
    });
  }

  /** Goes on until so many kills have landed before an operation was acknowledged. */
  kill(kills: number) {
    return this.#until(() => this.kills >= kills, this.#kill);
  }

  /** Goes on until Postgres has crashed so many times under an operation. */
  crash(crashes: number) {
    return this.#until(() => this.crashes >= crashes, this.#crash);
  }

  fillDisk() {
    return this.#round(async (world) => {
      const { dice } = world;
      await this.#run(world, "stdio", {});
      for (const name of Object.keys(OPERATIONS)) {
        const writes = this.#pointsOf(name).filter(({ call }) => call === "pwrite64");
        const fault = dice.pick([
          { fullAt: dice.pick(writes) },
          { fileSize: 1 + dice.below(2 ** 19) },
        ]);
        const ending = await this.#run(world, name, fault);
        if (ending) this.#count("full disk", name, ending.isCutShort ? "refused" : "done");
      }
    });
  }

  /** The file is damaged at rest. The log is there to be damaged only after a kill. */
  damage(end: "" | "-wal") {
    const name = `default.db${end}`;
    return this.#round(async (world) => {
      if (!end || world.dice.below(2)) await this.#run(world, "stdio", {});
      // This kill comes before a commit, so all that the log holds was acknowledged.
      const killAt = { call: "pwrite64", nth: 300 };
      if (end) await this.#run(world, "stdio", { killAt });
      for (const harm of Object.keys(HARMS)) {
        await damage(world, end, harm).then(
          (outcome) => this.#count(`damage to ${name}`, harm, outcome),
          (error) => this.#fail(`${harm} in ${name}`, error),
        );
      }
    });
  }

  async #until(isDone: () => boolean, strike: (world: World, name: Operation) => Promise<void>) {
    const names = Object.keys(OPERATIONS);
    const most = this.failures.length + 10;
    while (!isDone() && this.failures.length < most) {
      await this.#round(async (world) => {
        for (const name of [...names, ...names])
          if (!isDone()) await strike.call(this, world, name);
      });
    }
  }

  async #crash(world: World, name: Operation) {
    const { dice } = world;
    const messages = this.#pointsOf(name).filter(({ file }) => file === "wire");
    const fault = { crashAt: anyOf(messages, dice), staysDown: dice.below(2) === 0 };
    const ending = await this.#run(world, name, fault);
    if (!ending?.hasCrashed) return;
    this.crashes++;
    const outcome = ending.isKept ? "failed, and kept" : "failed";
    this.#count("crashes of Postgres", name, ending.isCutShort ? outcome : "done");
    this.#count(
      "where crashes came",
      fault.crashAt.call,
      fault.staysDown ? "stays down" : "is back",
    );
  }

  async #kill(world: World, name: Operation) {
    const killAt = anyOf(this.#pointsOf(name), world.dice);
    const ending = await this.#run(world, name, { killAt });
    if (!ending) return;
    if (!ending.signal) return this.#count("kills that missed", name, "ended first");
    if (!ending.isCutShort) return this.#count("kills that missed", name, "after the reply");
    this.kills++;
    this.#count("kills", name, ending.isKept ? "kept" : "left as it was");
    const { call, file } = ending.points.findLast(({ call }) => call === killAt.call);
    const what = file.match(/(\.db|\.tmp|-wal|-shm|-journal|^wire)$/)?.[0] ?? "other";
    this.#count("where kills landed", call, what);
  }

  async #run(world: World, name: Operation, fault) {
    world.home = world.dice.pick(world.homes);
    const ending = await OPERATIONS[name](world, fault).catch((error) => {
      throw new Error(`${name} with ${JSON.stringify(fault)}: ${error.message}`);
    });
    if (!ending) return undefined;
    assert.equal(ending.signal, ending.signal && fault.killAt ? "SIGKILL" : null, ending.stderr);
    const isWhole = !ending.signal && !ending.hasCrashed && !fault.fullAt && !fault.fileSize;
    assert(!isWhole || !ending.isCutShort, `${name} failed with no fault: ${ending.stderr}`);
    if (isWhole) this.#points.set(name, ending.points);
    return ending;
  }

  #pointsOf(name: Operation) {
    return this.#points.get(name) ?? assert.fail(`${name} has never come to its end`);
  }

  async #round(play: (world: World) => Promise<void>) {
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "claimbook-faults-")));
    const wire = this.#cluster && (await Wire.toNewDatabase(this.#cluster));
    const world = new World(new Dice(`${this.#seed} ${++this.#rounds}`), folder, wire);
    await play(world).catch((error) => this.#fail("the store", error));
    wire?.close();
    fs.rmSync(folder, { recursive: true });
  }

  #fail(what: string, error: Error) {
    this.failures.push(`Round ${this.#rounds}, ${what}: ${error.message}`);
    console.error(this.failures.at(-1));
  }

  #count(fault: string, struck: string, outcome: string) {
    this.counts[fault] ??= {};
    this.counts[fault][struck] ??= {};
    const outcomes = this.counts[fault][struck];
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
}

/** One kind of call is most of the points, so every other choice is among the kinds first. */
function anyOf(points: readonly Point[], dice: Dice) {
  const kind = dice.below(2) && dice.pick([...new Set(points.map(({ call }) => call))]);
  return dice.pick(points.filter(({ call }) => !kind || call === kind));
}
