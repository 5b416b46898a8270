import { replay } from "./apply.ts";
import { damagedAt, EMPTY_HEAD, type Head, headOf } from "./chain.ts";
import { checkLedger } from "./check.ts";
import { faultyIndex } from "./check-indexes.ts";
import type { Db } from "./db.ts";
import { Failure } from "./failure.ts";
import { compareWithOrigin } from "./postgres/compare.ts";
import { Replica } from "./postgres/replica.ts";
import { DERIVED, DERIVED_TABLES, DROP_DERIVED, LEDGER } from "./schema.ts";
import { indexWaitingTexts } from "./search.ts";
import type { Store } from "./store.ts";
import { connect, makeEmptyStore } from "./store-file.ts";

export type Progress = (done: number, total: number) => void;

interface SchemaRow {
  readonly type: "index" | "trigger" | "view";
  readonly name: string;
  readonly sql: string | null;
}

const REBUILD = "`claimbook rebuild` makes the derived tables again";

/**
 * Checks the file, the chain, every text and chunk, and the derived tables against a replay, all on
 * one snapshot. It throws at the first thing that is wrong, and returns the head.
 */
export async function verify(store: Store, progress?: Progress): Promise<Head> {
  // Opening it in the usual way checks its format.
  await store.read(headOf);
  if (!store.hasFile()) return EMPTY_HEAD;
  if (!(store instanceof Replica)) return verifyFile(store, progress);
  const head = await verifyFile(store.local, progress).catch((error) => {
    if (!(error instanceof Failure && error.code === "damaged")) throw error;
    throw new Failure(
      "damaged",
      `This machine's copy ${store.file} is damaged, and \`claimbook rebuild\` makes it again ` +
        `from Postgres. ${error.message}`,
    );
  });
  await compareWithOrigin(store, head, progress);
  return head;
}

function verifyFile(store: Store, progress?: Progress): Promise<Head> {
  return store.patiently(() => {
    // The replay fills a temporary database. The ledger's own tables are found in the store.
    const db = connect("");
    try {
      db.sqlite.exec(DERIVED);
      db.run("ATTACH ? AS store", store.file);
      // Texts are looked up by hash, all over the file.
      db.run("PRAGMA store.cache_size = -64000");
      db.run("BEGIN");
      // Without its indexes, a replay would take quadratic time.
      compareSchema(db, "index");
      const head = replayLedger(db, progress);
      checkFile(db);
      compareTables(db, head);
      compareSchema(db, "trigger");
      compareSchema(db, "view");
      const index = faultyIndex(db);
      if (!index) return head;
      throw new Failure("damaged", `The ${index} does not agree with the ledger. ${REBUILD}.`);
    } finally {
      db.sqlite.close();
    }
  });
}

/** Makes every derived table again from the ledger. A damaged ledger changes nothing. */
export async function rebuild(store: Store, progress?: Progress): Promise<Head> {
  if (store instanceof Replica) {
    await (await store.link()).follower.refill(progress);
    return store.local.read(headOf);
  }
  return store.transact((db) => {
    for (const { type, name } of db.rows<SchemaRow>(
      `SELECT type, name FROM sqlite_schema
       WHERE type = 'trigger' OR (type = 'index' AND name GLOB '*_by_hash')`,
    )) {
      db.sqlite.exec(`DROP ${type} "${name.replaceAll('"', '""')}"`);
    }
    db.sqlite.exec(DROP_DERIVED + DERIVED + LEDGER);
    const head = replayLedger(db, progress);
    indexWaitingTexts(db);
    return head;
  });
}

function replayLedger(db: Db, progress?: Progress): Head {
  const last = headOf(db).seq;
  return checkLedger(db, (entry) => {
    replay(db, entry);
    progress?.(entry.seq, last);
  });
}

function checkFile(db: Db): void {
  const verdict = db.value<string>("PRAGMA store.integrity_check(1)");
  if (verdict !== "ok") throw new Failure("damaged", `SQLite finds the file damaged: ${verdict}`);
}

function compareTables(db: Db, head: Head): void {
  const reached = db.count("SELECT max(entry) FROM store.activity");
  if (reached > head.seq) {
    throw damagedAt(
      head.seq + 1,
      `is missing: the ledger was cut off, since the derived tables go on to entry ${reached}`,
    );
  }
  const [first] = Object.entries(DERIVED_TABLES)
    .map(([table, entry]) => ({ table, seq: firstDifference(db, table, entry) }))
    .filter(({ seq }) => seq > 0)
    .sort((a, b) => a.seq - b.seq);
  if (!first) return;
  throw damagedAt(
    first.seq,
    `is sound, but the table ${first.table} does not agree with it. ${REBUILD}`,
  );
}

/** The first entry whose rows differ between the replay and the store, or 0. */
function firstDifference(db: Db, table: string, entry: string): number {
  const onlyIn = (one: string, other: string): string =>
    `SELECT * FROM (SELECT * FROM ${one}.${table} EXCEPT SELECT * FROM ${other}.${table})`;
  return db.count(
    `SELECT min(max(coalesce(CAST(${entry} AS INTEGER), 1), 1))
     FROM (${onlyIn("main", "store")} UNION ALL ${onlyIn("store", "main")})`,
  );
}

/** People may add indexes and views of their own. A trigger could change what is written. */
function compareSchema(db: Db, type: SchemaRow["type"]): void {
  const fresh = makeEmptyStore(connect(":memory:"));
  const expected = fresh.rows<SchemaRow>("SELECT * FROM sqlite_schema WHERE type = ?", type);
  fresh.sqlite.close();
  const found = db.rows<SchemaRow>("SELECT * FROM store.sqlite_schema WHERE type = ?", type);
  const notAmong = (rows: SchemaRow[]) => (row: SchemaRow) =>
    !rows.some(({ name, sql }) => name === row.name && sql === row.sql);
  const odd =
    expected.find(notAmong(found)) ?? (type === "trigger" && found.find(notAmong(expected)));
  if (!odd) return;
  throw new Failure(
    "damaged",
    `The ${type} ${odd.name} was changed, removed or added. ${REBUILD}.`,
  );
}
