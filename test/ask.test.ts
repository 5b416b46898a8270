import { describe, expect, it } from "vitest";
import { entity, jsonl, manyEntities, relation, TEAM } from "./support/graphs.ts";
import { User } from "./support/program.ts";
import { claimsView } from "./support/sqlite.ts";
import { observe, unobserve, withTeam } from "./support/team.ts";

/** Entries 1 and 2 are TEAM, 3 and 4 are by the client "rogue", and 5 is the operator's. */
async function confused() {
  const { user } = await withTeam();
  const rogue = await user.serve(["--write"], {}, "rogue");
  await unobserve(rogue, "Dana", "Likes green tea");
  await observe(rogue, "Dana", "Likes ÉCLAIRS, 100%");
  await user.ok("assert", "Lee", "Sings");
  const contents = async (...args) => (await user.json("query", ...args)).map((row) => row.content);
  const entries = async (...args) => (await user.json("log", ...args)).map(({ seq }) => seq);
  return { user, contents, entries };
}

describe("query", () => {
  it("narrows by each filter", async () => {
    const { contents } = await confused();
    const eclairs = "Likes ÉCLAIRS, 100%";
    for (const [args, expected] of [
      [["éclairs"], [eclairs]],
      [["%"], [eclairs]],
      [["AT -> ac"], ["works_at -> Acme"]],
      [
        ["likes", "--status", "all"],
        [eclairs, "Likes green tea"],
      ],
      [["--status", "RETRACTED"], ["Likes green tea"]],
      [
        ["--subject", "Acme"],
        ["works_at -> Acme", "Makes anvils", "company"],
      ],
      [["--by", "Rogue"], [eclairs]],
      [["--by", "operator"], ["Sings"]],
      [["--min-confidence", "0.61"], ["Sings"]],
      [
        ["--since", "4"],
        ["Sings", eclairs],
      ],
      [["likes", "--as-of", "2"], ["Likes green tea"]],
      [["likes", "--as-of", "3"], []],
      [["--limit", "1"], ["Sings"]],
    ]) {
      expect(await contents(...args), String(args)).toEqual(expected);
    }
  });

  it("gives, as of a moment, the confidence that a claim had then, as recall does", async () => {
    const { user, contents } = await confused();
    await user.ok("trust", "--client", "desk", "0.4");
    await user.ok("trust", "--client", "desk", "0.2");
    await user.ok("assert", "Acme", "Makes anvils");
    await user.ok("undo", "--since", "7", "--yes");
    for (const [seq, confidence] of Object.entries({ 5: 0.6, 6: 0.3, 7: 0.15, 8: 1, 9: 0.3 })) {
      const asked = ["anvils", "--as-of", seq];
      expect(await user.json("query", ...asked), seq).toMatchObject([
        { effective_confidence: confidence },
      ]);
      expect((await user.json("recall", ...asked)).items[0], seq).toMatchObject({ confidence });
      const passing = await contents(...asked, "--min-confidence", "0.5");
      expect(passing, seq).toHaveLength(confidence > 0.5 ? 1 : 0);
    }
  });

  it("gives the rows of the claims view", async () => {
    const { user } = await confused();
    const rows = await user.json("query", "--status", "all");
    expect(rows.reverse()).toEqual(claimsView(user.storeFile));
  });

  it("says why an answer is empty or cut", async () => {
    const { user } = await confused();
    const note = async (...args) => (await user.run(["query", ...args])).stderr;
    expect(await note("green tea")).toContain("add --status all");
    expect(await note("--subject", "dana")).toContain('Did you mean "Dana"?');
    await user.ok("import", user.write("many.jsonl", jsonl(manyEntities(30, 1))));
    expect(await note()).toContain("first 50. Add --limit 0");
    expect(await note("--limit", "0")).toBe("");
  });
});

describe("why", () => {
  it("tells who said a claim, in which payload, what became of it and how it is weighed", async () => {
    const { user } = await confused();
    const { id } = await user.claim("Likes green tea");
    const told = await user.ok("why", id.slice(0, 5));
    expect(told).toMatch(/create_entities\n +by mcp:memory-compat \(client desk 1\.2\.3/);
    expect(told).toContain("confidence 0.75 × trust 0.8 (the default), at most 0.95: 0.6");
    expect(told).toContain(JSON.stringify({ entities: TEAM.entities }));
    expect(told).toMatch(/RETRACTED: entry 3, .*delete_observations\n.*client rogue/);
    expect(await user.fails(1, "why", "nothing")).toContain("No claim has the id");
  });

  it("gives an import's file and line, beside a later source", async () => {
    const user = new User();
    const file = user.write("old.jsonl", jsonl(TEAM));
    await user.ok("import", file);
    await observe(await user.serve(), "Acme", "Makes anvils");
    expect(await user.json("why", (await user.claim("Makes anvils")).id)).toMatchObject({
      labels: ["IMPORTED"],
      effective_confidence: 0.6,
      citations: [
        { source: file, line: 2, quote: jsonl(TEAM).split("\n")[1], effective_confidence: 0.35 },
        { seq: 2, line: null, effective_confidence: 0.6 },
      ],
    });
    expect(await user.ok("payload", "1")).toBe(jsonl(TEAM));
  });

  it("quotes the right part of a long payload, however it is escaped", async () => {
    const user = new User();
    const relations = Array.from({ length: 60 }, (_, i) => relation("Zoë", "knows", `P${i}`));
    const entities = [entity("A", ["Café au lait", "x".repeat(900)]), entity("B", ["Café"])];
    const ascii = JSON.stringify({ entities }).replaceAll("é", "\\u00e9");
    await user.ok("call", "--write", "create_entities", ascii);
    await (await user.serve()).ok("create_relations", { relations: JSON.stringify(relations) });
    const quote = async (content) =>
      (await user.json("why", (await user.claim(content)).id)).citations[0].quote;
    expect(await quote("Café")).toContain('["Caf\\u00e9"]');
    expect(await quote("knows -> P40")).toContain("P40");
    expect(await user.json("payload", "1")).toEqual({ seq: 1, blanked: false, text: ascii });
  });
});

describe("log", () => {
  it("names a claim at the start of a link by its words, until they are erased", async () => {
    const { user } = await withTeam();
    const { id } = await user.claim("Makes anvils");
    const link = JSON.stringify({ source: id, target: "Dana", type: "told_by" });
    await user.ok("call", "--write", "memory_relate", link);
    expect((await user.json("log"))[0].summary).toBe('"Makes anvils": added 1 relation');
    await user.ok("erase", id, "--yes");
    expect((await user.json("log"))[1].summary).toBe('"[erased]": added 1 relation');
  });

  it("lists entries newest first, narrowed by each filter", async () => {
    const { user, contents, entries } = await confused();
    const [last, before] = await user.json("log");
    expect(last).toMatchObject({ seq: 5, action: "assert", prev: before.hash });
    expect(before).toMatchObject({
      actor: { client: "rogue" },
      summary: "Dana: added 1 observation",
    });
    expect(await entries("--since", "2", "--until", "3")).toEqual([3, 2]);
    expect(await entries("--by", "rogue")).toEqual([4, 3]);
    expect(await entries("--by", before.actor.connection, "--limit", "1")).toEqual([4]);
    expect(await contents("--by", before.actor.connection)).toHaveLength(1);
    expect(await entries("--subject", "Lee")).toEqual([5, 2, 1]);
  });

  it("does not take a client's word that it is the operator", async () => {
    const { user, contents, entries } = await confused();
    await observe(await user.serve(["--write"], {}, "operator"), "Lee", "Owes me money");
    expect(await entries("--by", "operator")).toEqual([5]);
    expect(await user.ok("log", "--since", "6")).not.toContain("operator");
    expect(await contents("--by", "operator")).toEqual(["Sings"]);
  });
});

describe("a moment", () => {
  it("is a number, a date, a time or a span", async () => {
    const { user, entries } = await confused();
    const [last, , third, , first] = await user.json("log");
    expect(await entries("--since", first.time.slice(0, 10), "--until", "today")).toHaveLength(5);
    expect(await entries("--since", last.time)).toEqual([5]);
    expect(await entries("--since", last.time.slice(0, 19).replace("T", " "))).toContain(5);
    expect(await entries("--since", "2h")).toHaveLength(5);
    expect(await entries("--until", "90 minutes ago")).toEqual([]);
    expect(await user.json("diff", third.time)).toEqual(await user.json("diff", "3"));
    expect(await user.fails(2, "log", "--since", "constructor")).toContain("not a moment");
    expect(await user.fails(1, "log", "--since", "99")).toContain("no entry 99");
  });

  it("can be exported, and compared with another", async () => {
    const { user } = await confused();
    expect(await user.ok("export", "--as-of", "2")).toBe(jsonl(TEAM));
    expect(await user.ok("export", "--as-of", "1d")).toBe("");
    expect(await user.json("diff", "2", "4")).toMatchObject([
      { change: "retracted", content: "Likes green tea" },
      { change: "added", content: "Likes ÉCLAIRS, 100%" },
    ]);
    await user.fails(2, "diff", "4", "2");
  });
});

it("sums a store up by subject and by party", async () => {
  const { user } = await confused();
  expect(await user.json("subjects")).toMatchObject([
    { name: "Lee", type: "person", observations: 1, relations: 1 },
    { name: "Dana", observations: 2, relations: 2 },
    { name: "Acme" },
  ]);
  const file = user.write("old.jsonl", jsonl({ entities: [entity("Kim")] }));
  await user.ok("import", file);
  expect(await user.json("stats")).toMatchObject({
    entries: 6,
    entities: 4,
    observations: 4,
    relations: 2,
    by_asserter: [
      { name: "mcp:memory-compat", active: 8 },
      { name: "import" },
      { name: "operator" },
    ],
    by_client: [
      { name: "desk", active: 7, retracted: 1 },
      { name: "rogue", active: 1 },
    ],
    by_source: [{ name: file, active: 1 }],
  });
});

it("uses the only store, names the others, and never guesses among several", async () => {
  const user = new User();
  expect(await user.json("query")).toEqual([]);
  expect(await user.ok("--store", "My work", "assert", "Dana", "Sings")).toContain(
    "`claimbook '--store=My work' undo 1`",
  );
  expect(await user.run(["query", "sings"])).toMatchObject({
    stdout: expect.stringContaining("Sings"),
    stderr: expect.stringContaining('"My work", the only one'),
  });
  await user.ok("--store", "home", "assert", "Lee", "Cooks");
  expect(await user.fails(2, "log")).toMatch(/Choose one.*My work/);
  for (const command of [
    ["query", "sings"],
    ["log", "--by", "x"],
    ["diff", "1"],
    ["conflicts"],
    ["lint"],
  ]) {
    expect((await user.run(["--store", "home", ...command])).stderr).toContain("--store: My work");
  }
  expect(await user.fails(1, "--store", "hom", "undo", "1")).toContain('no store "hom"');
});
