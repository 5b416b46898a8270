import { createHash } from "node:crypto";
import fs from "node:fs";
import { expect, test } from "vitest";
import { entity, jsonl } from "./support/graphs.ts";
import { exportedEntries, ledgerFile, resealed } from "./support/ledgers.ts";
import { userWithHistory } from "./support/short-history.ts";
import { claimsView, inSqlite, tamper } from "./support/sqlite.ts";

const sha256 = (text) => createHash("sha256").update(text).digest("hex");
const textId = (text) => `(SELECT id FROM texts WHERE text = '${text}')`;

/** Puts other entries in place of a store's own, under a sound chain. */
function forge(user, entries) {
  const literal = (value) =>
    `'${(typeof value === "object" ? JSON.stringify(value) : String(value)).replaceAll("'", "''")}'`;
  const columns = "seq time action actor context prev hash outcome payload effects".split(" ");
  const rows = resealed(entries).map((entry) => `(${columns.map((key) => literal(entry[key]))})`);
  tamper(user.storeFile, `DELETE FROM entries; INSERT INTO entries VALUES ${rows}`);
}

test("the ledger's triggers refuse to change an entry", async () => {
  const { storeFile } = await userWithHistory();
  for (const sql of [
    "UPDATE entries SET action = 'x'",
    "DELETE FROM entries",
    "REPLACE INTO entries SELECT * FROM entries WHERE seq = 1",
  ]) {
    expect(() => inSqlite(storeFile, (db) => db.exec(sql))).toThrow(/an entry/);
  }
});

test.for([
  ["an edited entry", "UPDATE entries SET actor = '{}' WHERE seq IN (2, 5)", /Entry 2 does not m/],
  ["a dropped entry", "DELETE FROM entries WHERE seq = 2", /Entry 2 is missing/],
  [
    "swapped entries",
    "UPDATE entries SET seq = -seq WHERE seq IN (2, 3); UPDATE entries SET seq = 5 + seq WHERE seq < 0",
    /Entry 2 does not match/,
  ],
  [
    "an entry before the first",
    `INSERT INTO entries SELECT 0, time, action, actor, context, prev, hash, outcome, payload,
     effects FROM entries WHERE seq = 1`,
    /Entry 0 stands before/,
  ],
  [
    "an edited text",
    "UPDATE texts SET text = 'Has a dog' WHERE text = 'Has a cat'",
    /Entry 3 has a text that does not match/,
  ],
  [
    "an edited payload",
    "UPDATE chunks SET bytes = x'00' WHERE id = 2",
    /Entry 2 has a payload chunk that does not match/,
  ],
  ["a dropped payload", "DELETE FROM chunks WHERE id = 2", /Entry 2 has lost its payload chunk/],
  [
    "a removal dressed up as an erasure in the tables",
    `INSERT INTO destroyed VALUES ('text', '${sha256("Has a cat")}', NULL, 4);
     UPDATE claim_rows SET status = 3 WHERE content = ${textId("Has a cat")};
     UPDATE texts SET text = NULL WHERE text = 'Has a cat'`,
    /Entry 3 has lost its text \w+, which no erasure names/,
  ],
  [
    "an edited blanked copy",
    "UPDATE chunks SET bytes = x'00' WHERE instr(bytes, CAST('[erased]' AS BLOB))",
    /Entry 4 has a payload chunk that does not match/,
  ],
  [
    "an erased text that was put back",
    "UPDATE texts SET text = 'Pin 4711' WHERE text IS NULL",
    /Entry 4 erased the text/,
  ],
])("verify names %s, and rebuild refuses", async ([, sql, complaint]) => {
  const user = await userWithHistory();
  tamper(user.storeFile, sql);
  const before = claimsView(user.storeFile);
  expect(await user.fails(1, "verify")).toMatch(complaint);
  expect(await user.fails(1, "rebuild")).toMatch(complaint);
  expect(claimsView(user.storeFile)).toEqual(before);
});

test.for([
  [
    "an edited claim",
    `UPDATE claim_rows SET content = ${textId("Makes anvils")} WHERE content = ${textId("Has a cat")}`,
    /Entry 3 is sound, but the table claim_rows/,
  ],
  [
    "the earliest of two edits",
    "DELETE FROM claim_rows WHERE entry = 3; UPDATE citations SET operator = 1 WHERE entry = 2",
    /Entry 2 is sound, but the table citations/,
  ],
  ["an emptied search index", "INSERT INTO trigrams (trigrams) VALUES ('delete-all')", /search/],
  [
    "a changed trigram",
    `INSERT INTO trigrams (trigrams, rowid, text)
       VALUES ('delete', ${textId("Has a cat")}, 'has a cat' || char(10, 10));
     INSERT INTO trigrams (rowid, text) VALUES (${textId("Has a cat")}, 'has a cat' || char(10, 9))`,
    /search/,
  ],
  ["a claim that recall cannot find", "UPDATE word_reach SET n = 1", /word index/],
  ["a word of no claim", "INSERT INTO word_postings VALUES (0, 'x', x'00ffff')", /word index/],
  ["a torn list of words", "INSERT INTO word_postings VALUES (0, 'x', x'00')", /word index/],
  [
    "an erased claim's vector",
    `UPDATE vectors_reach SET claim = (SELECT max(n) FROM claim_rows);
     INSERT INTO vectors SELECT n, x'01' FROM claim_rows WHERE status = 3`,
    /vectors/,
  ],
  [
    "a vector that was cut short",
    "UPDATE vectors_reach SET claim = 2; INSERT INTO vectors VALUES (1, x'0101'), (2, x'01')",
    /vectors/,
  ],
  ["a dropped table", "DROP TABLE trust", /rebuild/],
  ["a dropped index", "DROP INDEX texts_by_hash", /index texts_by_hash/],
  ["a dropped trigger", "DROP TRIGGER entries_never_go", /trigger entries_never_go/],
  [
    "a disarmed trigger",
    `DROP TRIGGER entries_never_go;
     CREATE TRIGGER entries_never_go BEFORE DELETE ON entries BEGIN SELECT 1; END`,
    /trigger entries_never_go/,
  ],
  [
    "an added trigger",
    "CREATE TRIGGER spy AFTER INSERT ON texts BEGIN DELETE FROM chunks; END",
    /trigger spy/,
  ],
])("verify names %s, and rebuild mends it", async ([, sql, complaint]) => {
  const user = await userWithHistory();
  const before = claimsView(user.storeFile);
  inSqlite(user.storeFile, (db) => db.exec(sql));
  expect(await user.fails(1, "verify")).toMatch(complaint);
  await user.ok("rebuild");
  await user.ok("verify");
  expect(claimsView(user.storeFile)).toEqual(before);
});

test("verify passes the word index that recall fills, until it holds an erased claim", async () => {
  const user = await userWithHistory();
  const entities = Array.from({ length: 100 }, (_, i) => entity(`Guest ${i}`));
  await user.ok("import", user.write("more.jsonl", jsonl({ entities, relations: [] })));
  await user.ok("recall", "Who has a cat?");
  await user.ok("verify");
  inSqlite(user.storeFile, (db) =>
    db.exec(`INSERT INTO word_postings SELECT 0, '4711', unhex(printf('%04xff', n))
      FROM claim_rows WHERE status = 3 AND n < (SELECT n FROM word_reach)`),
  );
  expect(await user.fails(1, "verify")).toMatch(/word index/);
});

test("a forged entry that removes something must be an erasure, and a whole one", async () => {
  const user = await userWithHistory();
  const entries = await exportedEntries(user);
  const [, second, , erasure, last] = entries;
  const [[hash], [copy]] = [second.payload, last.payload];
  const swap = { op: "destroy", texts: [], chunks: [{ hash, copy }] };

  forge(user, [...entries, { ...erasure, effects: [swap] }]);
  expect(await user.fails(1, "verify")).toMatch(/Entry 6 erased the payload chunk .* still stored/);
  tamper(user.storeFile, "DELETE FROM chunks WHERE id = 2");
  forge(user, [...entries, { ...second, effects: [swap] }]);
  expect(await user.fails(1, "verify")).toMatch(/Entry 6 removes .* not an erasure/);

  tamper(user.storeFile, "UPDATE texts SET text = NULL WHERE text = 'Has a cat'");
  forge(user, [...entries, { ...erasure, effects: [{ ...swap, texts: [sha256("Has a cat")] }] }]);
  expect(await user.fails(1, "verify")).toMatch(/Entry 3 has a claim whose text is gone/);
});

test("a forged entry that cannot be replayed is named", async () => {
  const user = await userWithHistory();
  const entries = await exportedEntries(user);
  for (const [effects, problem] of [
    [entries[0].effects, "asserts claim number 1 out of its turn"],
    [[{ op: "retract", claim: 99 }], "cannot be read"],
    [[null], "cannot be read"],
  ]) {
    forge(user, [...entries, { ...entries[0], effects }]);
    expect(await user.fails(1, "verify")).toContain(`Entry 6 ${problem}`);
  }
});

test("a noted head outlives later writes, but not a cut", async () => {
  const user = await userWithHistory();
  const { head } = await user.json("verify");
  await user.ok("erase", "--subject", "Kim", "--yes");
  expect(await user.json("verify", "--head", head.slice(0, 16))).toMatchObject({
    entries: 6,
    noted_head_at: 5,
  });
  await user.fails(2, "verify", "--head", head.slice(0, 8));

  const cut = await userWithHistory();
  tamper(cut.storeFile, "DELETE FROM entries WHERE seq = 5");
  expect(await cut.fails(1, "verify")).toMatch(/Entry 5 is missing: the ledger was cut off/);
  await cut.ok("rebuild");
  await cut.ok("verify");
  expect(await cut.fails(1, "verify", "--head", head)).toMatch(/not in the chain/);
  fs.rmSync(cut.storeFile);
  expect(await cut.fails(1, "verify", "--head", head)).toMatch(/not in the chain/);
});

test("a noted head gives a rewritten chain away", async () => {
  const user = await userWithHistory();
  const entries = await exportedEntries(user);
  entries[1].actor.client = "someone else";
  await user.ok("restore", user.write("x.jsonl", ledgerFile(resealed(entries))), "--store", "x");
  const args = ["verify", "--json", "--store", "x", "--head", entries.at(-1).hash];
  const { status, stdout } = await user.run(args);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, error: expect.stringMatching(/chain/) });
});
