import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { EMPTY_HEAD, headOf } from "../../ledger/chain.ts";
import { storeIn } from "../../ledger/home.ts";
import { PostgresStorage } from "../../ledger/postgres/postgres-storage.ts";
import { holding } from "../../ledger/storage/storage.ts";
import { verify } from "../../ledger/verify.ts";
import { exportJson } from "../../migrate/export.ts";
import { Model } from "../support/facts.ts";
import type { Dice } from "./dice.ts";
import type { Wire } from "./wire.ts";

/** A store that lives through fault after fault, and the model of what it must hold. */
export class World {
  readonly dice: Dice;
  readonly folder: string;
  readonly wire: Wire | undefined;
  /** Two machines share a store in Postgres, so each has some catching up to do. */
  readonly homes: readonly string[];
  /** That of the machine whose turn it is. */
  home: string;
  readonly model = new Model();
  /** The last entry that the model has taken in. */
  head = 0;
  /** The first entry of the last operation that made any, unless that was an erasure. */
  undoable: number | undefined;

  constructor(dice: Dice, folder: string, wire?: Wire) {
    this.dice = dice;
    this.folder = folder;
    this.wire = wire;
    this.homes = (wire ? ["one", "other"] : ["home"]).map((name) => path.join(folder, name));
    this.home = this.homes[0];
    for (const home of this.homes) fs.mkdirSync(home, { recursive: true });
  }

  storeIn(home: string) {
    return storeIn(home, "default", this.wire?.url);
  }

  copyOfHome() {
    const copy = path.join(this.folder, "copy");
    fs.rmSync(copy, { recursive: true, force: true });
    fs.cpSync(this.home, copy, { recursive: true });
    return copy;
  }

  /** Looks at a copy, so that it is the next process that has to recover from what the last left. */
  async inspect(look) {
    // Postgres may still be at the commit of a program that is gone, and holds the lock until then.
    const origin = this.wire && new PostgresStorage(this.wire.url, "default");
    if (origin) await holding(origin.lock(EMPTY_HEAD), () => {});
    const store = this.storeIn(this.copyOfHome());
    try {
      return await look(store);
    } finally {
      store.close();
    }
  }

  /** Hands the new entries to `account`, which tells the model, and then holds the store to it. */
  check(account = (entries) => assert.equal(entries.length, 0, "an entry from nowhere")) {
    return this.inspect(async (store) => {
      const { seq } = await verify(store);
      assert(seq >= this.head, "an acknowledged entry is lost");
      const files = filesIn(path.join(this.folder, "copy"));
      assert(!files.some((file) => file.endsWith(".set-aside")), "a replica was ahead of Postgres");
      const entries = await store.read((db) =>
        db.rows("SELECT * FROM entries WHERE seq > ?", this.head),
      );
      if (entries.length > 0) this.undoable = this.head + 1;
      await account(entries, store);
      this.head = seq;
      assert.deepEqual(await store.read(heldBy), this.expected(), "the model differs");
    });
  }

  expected() {
    const texts = this.model.held().filter(({ name }) => name === undefined);
    return { graph: this.model.graph(), texts: texts.map(({ text }) => text).sort() };
  }
}

export function filesIn(folder: string) {
  const files = fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name));
  return files.filter((file) => fs.statSync(file).isFile());
}

function heldBy(db) {
  return {
    graph: JSON.parse([...exportJson(db, headOf(db).seq)].join("")),
    texts: db.values(`SELECT content FROM claims
      WHERE status = 'ACTIVE' AND kind IN ('note', 'passage') ORDER BY content`),
  };
}
