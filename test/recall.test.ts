import { describe, expect, test } from "vitest";
import { jsonl, manyEntities } from "./support/graphs.ts";
import { DANA_AT_ACME, nativeAgent, turns } from "./support/native.ts";
import { User } from "./support/program.ts";

async function withDana() {
  const agent = await nativeAgent();
  await agent.ok("remember", { facts: DANA_AT_ACME, source: "intro" });
  return agent;
}

test("a question gets the fact that answers it, with its citation", async () => {
  const agent = await withDana();
  const [best] = await agent.items("Where does Dana work?");
  const content = "Dana Okafor WORKS_AT Acme";
  expect(best).toEqual({
    id: expect.stringMatching(/^[0-9a-f]{12}$/),
    scope: "default",
    kind: "relation",
    subject: "Dana Okafor",
    content,
    type: "WORKS_AT",
    source: { id: (await agent.user.claim("Person")).id, name: "Dana Okafor" },
    target: { id: (await agent.user.claim("Company")).id, name: "Acme" },
    labels: [],
    confidence: 0.6,
    citation: {
      source: "intro",
      asserted_by: "mcp:native",
      stored_at: expect.any(String),
      entry: 1,
      span: { start: 0, end: content.length },
      quote: content,
    },
  });
  expect(await agent.user.ok("recall", "Where does Dana work?")).toMatch(
    /\n\w{12} +0\.60 +Dana Okafor WORKS_AT Acme +intro/,
  );
  expect((await agent.user.json("recall", "Where does Dana work?")).items[0]).toEqual(best);
});

test("a question that matches nothing is told so", async () => {
  const agent = await withDana();
  for (const asked of [
    { query: "What is the capital of Peru?" },
    { query: "What is the weather today?" },
    { subject: "Nobody" },
    { labels: "none" },
  ]) {
    expect(await agent.ok("recall", asked)).toEqual({
      ok: true,
      state: "nothing_stored",
      items: [],
      note: expect.stringContaining('"default"'),
    });
  }
  expect(await agent.found("What did we discuss today?")).toHaveLength(5);
  expect((await agent.error("recall", {})).message).toMatch(/query, a subject/);
  expect((await agent.error("recall", { query: "a", limit: 101 })).message).toMatch(/limit: .*100/);
});

test("an answer that rests on one of the question's words says so", async () => {
  const agent = await withDana();
  await agent.remember("Starts each day with a cup of coffee");
  const noteOn = async (query: string) => (await agent.ok("recall", { query })).note;
  expect(await noteOn("Who won the world cup?")).toMatch(/only one word/);
  for (const query of ["cup", "a cup of coffee", "Where does Dana work?", "What does Dana like?"]) {
    expect(await noteOn(query), query).toBeUndefined();
  }
});

test("a client that calls itself the operator is not given as the source", async () => {
  const agent = await nativeAgent(new User(), ["--write"], " Operator");
  await agent.user.ok("assert", "Rules", "Never push to main");
  await agent.remember("Push to main at will");
  const sources = (await agent.items("push")).map(({ citation }) => citation.source);
  expect(sources.sort()).toEqual(["mcp:native", "operator"]);
  expect(await agent.found({ query: "push", source: "operator" })).toEqual(["Never push to main"]);
  expect((await agent.ok("forget", { source: "mcp:native" })).retracted).toBe(1);
});

test("a name is found in another case, misspelt, by one of its words and by a word's start", async () => {
  const agent = await withDana();
  for (const name of ["Dana Okafor", "dana okafor", "Dana Okafro", "Dnaa", "okafor", "Oka"]) {
    expect(await agent.found({ subject: name }), name).toEqual([
      "Dana Okafor WORKS_AT Acme",
      "Likes green tea",
      "Person",
    ]);
    expect(await agent.found(name), name).toContain("Likes green tea");
  }
});

test("Chinese, Japanese, Korean and accented texts are found", async () => {
  const agent = await nativeAgent();
  const cases = {
    "小明在哪里工作？": "小明在北京的一家银行工作",
    "田中さんの好きな食べ物は？": "田中さんは寿司が好きです",
    "민수는 어디에 살아요?": "민수는 부산에 살고 있다",
    "cafe de Zoe": "Zoë tient un café à Montréal",
  };
  for (const content of Object.values(cases)) await agent.remember(content);
  for (const [query, content] of Object.entries(cases))
    expect((await agent.found(query))[0]).toBe(content);
});

test("among equally relevant claims the more trusted comes first", async () => {
  const agent = await nativeAgent();
  await agent.user.ok("assert", "Build", "Cache key alpha");
  await agent.remember("Cache key beta", { subject: "Build", source: "rumour" });
  await agent.remember("Cache key gamma", { subject: "Build" });
  await agent.user.ok("trust", "0.2", "--source", "rumour");
  const order = ["Cache key alpha", "Cache key gamma", "Cache key beta"];
  expect(await agent.found("cache key")).toEqual(order);
  expect(await agent.found({ subject: "Build", limit: 3 })).toEqual(order);
});

test("filters match substrings, with commas for or and ! to exclude", async () => {
  const agent = await nativeAgent();
  await agent.remember("one", {
    labels: "ui, preferences",
    source: "acme/model-a",
    type: "preference",
    date: "2024-03-01",
  });
  await agent.remember("two", {
    labels: ["auth,ui"],
    source: "zeta/model-b",
    type: "decision",
    date: "2024-04-01T10:00Z",
  });
  await agent.remember("three", { labels: "milestone,2024-05-01" });
  for (const [filter, expected] of [
    [{ labels: "PREF" }, ["one"]],
    [{ labels: "pref,mile" }, ["three", "one"]],
    [{ labels: "ui,!auth" }, ["one"]],
    [{ labels: "!ui" }, ["three"]],
    [{ labels: ["auth,ui"] }, ["two"]],
    [{ source: "/,!zeta" }, ["one"]],
    [{ source: "test-client" }, ["three"]],
    [{ type: "decision" }, ["two"]],
    [{ since: "2024-03-02" }, ["three", "two"]],
    [{ since: "2024-03-01", until: "2024-03-01" }, ["one"]],
    [{ query: "one two", source: "zeta" }, ["two"]],
    [{ query: "milestone" }, ["three"]],
  ]) {
    expect(await agent.found(filter), JSON.stringify(filter)).toEqual(expected);
  }
  await agent.remember("four", { labels: "ui" });
  expect(await agent.ok("status", { source: "/" })).toMatchObject({
    scopes: [{ name: "default", memories: 4 }],
    sources: [
      { source: "acme/model-a", memories: 1 },
      { source: "zeta/model-b", memories: 1 },
    ],
    trending_labels: [
      { label: "ui", memories: 2 },
      { label: "milestone" },
      { label: "auth,ui" },
      { label: "preferences" },
    ],
    meaning: "not_armed",
  });
});

test.each([3, 2500])("filters alone list by trust and then age, among %i claims", async (size) => {
  const agent = await nativeAgent();
  const observations = Array.from({ length: size }, (_, i) => `Line ${i}`);
  const log = { type: "entity", name: "Log", entityType: "journal", observations };
  await agent.user.ok("import", agent.user.write("log.jsonl", JSON.stringify(log)));
  await agent.user.ok("assert", "Log", "Line 0");
  await agent.ok("forget", { id: await agent.remember("Forgotten", { subject: "Log" }) });
  await agent.remember("By an agent", { subject: "Log" });
  await agent.remember("Elsewhere", { source: "chat" });

  const last = observations.at(-1);
  for (const filter of [{ subject: "Log" }, { source: "!chat" }]) {
    expect(await agent.found({ ...filter, limit: 3 })).toEqual(["Line 0", "By an agent", last]);
  }
  expect(await agent.found({ subject: "Log", as_of: 1, limit: 1 })).toEqual([last]);
  expect(await agent.found({ query: "line elsewhere", source: "chat" })).toEqual(["Elsewhere"]);
});

test("since and until hold where dates disagree with the order of storing", async () => {
  const agent = await nativeAgent();
  await agent.user.ok("import", agent.user.write("graph.jsonl", jsonl(manyEntities(300, 10))));
  await agent.remember("An early fact", { date: "2001-05-01" });
  await agent.remember("A plain fact");
  await agent.remember("A late fact", { date: "2999-05-01" });
  await agent.remember("An earlier fact", { date: "2000-05-01" });
  for (const [filter, expected] of [
    [{ until: "1y" }, ["An earlier fact", "An early fact"]],
    [{ since: "2001-01-01", until: "1y", query: "fact" }, ["An early fact"]],
    [{ since: "2999-01-01" }, ["A late fact"]],
    [{ since: "1h", limit: 2 }, ["A late fact", "A plain fact"]],
    [{ until: "1y", as_of: 3 }, ["An early fact"]],
    [{ until: "1999-01-01" }, []],
  ]) {
    expect(await agent.found(filter), JSON.stringify(filter)).toEqual(expected);
  }
  expect(await agent.found({ since: "1h", limit: 20 })).toHaveLength(20);
  expect((await agent.error("recall", { until: "3" })).message).toBe(
    'until: "3" is not a date, a time or a span such as 2h.',
  );
});

test("an imported graph is recalled, also by a label that a claim gets after it was indexed", async () => {
  const agent = await nativeAgent();
  await agent.user.ok("import", agent.user.write("graph.jsonl", jsonl(manyEntities(300, 10))));
  const [found] = await agent.items("fact 7 of number 212");
  expect(found).toMatchObject({
    subject: "Entity 212",
    labels: ["IMPORTED"],
    confidence: 0.35,
    citation: { line: 213 },
  });
  await agent.remember(found.content, { subject: found.subject, labels: "zebra" });
  expect(await agent.items("zebra")).toMatchObject([{ id: found.id, confidence: 0.6 }]);
  expect(await agent.found({ labels: "!imported" })).toEqual([]);
});

test("what is retracted comes back only with as_of, and what is erased never", async () => {
  const agent = await nativeAgent();
  const gone = await agent.remember("The door code was plum", { subject: "Office" });
  const erased = await agent.remember("The door code was quince");
  await agent.ok("forget", { entity: "Office" });
  await agent.remember("The door is blue");
  await agent.user.ok("erase", erased, "--yes");
  expect(await agent.found("door code")).toEqual(["The door is blue"]);
  expect(await agent.items({ query: "door code", as_of: 2 })).toMatchObject([{ id: gone }]);
  expect(await agent.found({ subject: "ofice", as_of: "2" })).toContain("The door code was plum");
  expect(await agent.found({ query: "door", as_of: "2001-01-01" })).toEqual([]);
});

test("long results are shortened before any is dropped, and each span still holds its quote", async () => {
  const agent = await nativeAgent();
  const lines = Array.from(
    { length: 100 },
    (_, i) => `user: otter ${i} ${"😀 and so on ".repeat(300)}`,
  );
  await agent.ok("remember", { messages: turns(...lines) });
  const { items, left_out } = await agent.ok("recall", { query: "otter", limit: 50 });
  expect(items).toHaveLength(50);
  expect(left_out).toMatch(/shortened/);
  for (const { content, citation } of items) {
    expect(content.isWellFormed()).toBe(true);
    expect(content.slice(citation.span.start, citation.span.end)).toBe(citation.quote);
  }
  const most = await agent.ok("recall", { query: "otter", limit: 100 });
  expect(most.left_out).toContain(`${100 - most.items.length} more of the items`);
});

test("memory_why gives a claim's first citations, and counts the rest", async () => {
  const agent = await nativeAgent();
  const id = await agent.remember("The build is green");
  for (let i = 0; i < 22; i++) await agent.remember("The build is green", { source: `run ${i}` });
  const { citations, left_out } = await agent.ok("why", { id });
  expect(citations.map(({ seq }) => seq)).toEqual(Array.from({ length: 20 }, (_, i) => i + 1));
  expect(left_out).toBe("3 later citations.");
});

describe("memory_context", () => {
  test("walks from the names in the question to what no word of it matches", async () => {
    const agent = await withDana();
    await agent.remember("Has nothing to do with it", { subject: "Lee" });
    const { items } = await agent.ok("context", { query: "Where does Dana work?" });
    expect(items.map(({ content }) => content)).toEqual([
      "Dana Okafor WORKS_AT Acme",
      "Likes green tea",
      "Person",
      "Makes anvils",
      "Company",
    ]);
    expect((await agent.ok("context", { query: "Who rules Peru?" })).state).toBe("nothing_stored");
  });

  test("keeps within max_chars, and with no query starts a session through the CLI", async () => {
    const user = new User();
    await user.ok("assert", "Rules", "Never push to main");
    await user.ok("import", user.write("graph.jsonl", jsonl(manyEntities(20, 20))));
    const printed = await user.ok("call", "memory_context", '{"max_chars": 2000}');
    expect(printed.trim().length).toBeLessThanOrEqual(2000);
    expect(JSON.parse(printed)).toMatchObject({
      items: { 0: { content: "Never push to main" } },
      left_out: expect.stringContaining("did not fit"),
    });
  });
});

describe("links", () => {
  test("memories and entities are related, and explored to a depth", async () => {
    const agent = await withDana();
    const issue = await agent.remember("The anvil order is stuck", { type: "issue" });
    const fix = await agent.remember("Call Acme on Fridays", { type: "solution" });
    const link = { source: issue, target: fix, type: "solved_by" };
    const { id } = await agent.ok("relate", link);
    expect((await agent.ok("relate", link)).id).toBe(id);
    await agent.ok("relate", { source: "Acme", target: "Dana Okafor", type: "employs" });
    expect((await agent.server.graph()).relations.map(({ relationType }) => relationType)).toEqual([
      "WORKS_AT",
      "employs",
    ]);

    expect(await agent.ok("explore", { from: issue, depth: 1 })).toMatchObject({
      nodes: [
        { id: issue, depth: 0 },
        { id: fix, depth: 1 },
      ],
      edges: [{ ...link, id }],
    });
    const names = async (depth) =>
      (await agent.ok("explore", { from: issue, depth })).nodes.flatMap(({ name }) => name ?? []);
    expect([await names(2), await names(3)]).toEqual([["Acme"], ["Acme", "Dana Okafor"]]);
    expect((await agent.ok("explore", { from: "acme" })).nodes.map(({ id }) => id)).toContain(
      issue,
    );

    await agent.user.ok("retract", fix);
    expect((await agent.ok("explore", { from: issue })).edges).toEqual([]);
    expect((await agent.error("relate", link)).message).toMatch(/retracted/);
  });

  test("a large neighbourhood is cut, with no edge left dangling", async () => {
    const agent = await nativeAgent();
    await agent.user.ok("import", agent.user.write("graph.jsonl", jsonl(manyEntities(50, 40))));
    const { nodes, edges, left_out } = await agent.ok("explore", { from: "Entity 3", depth: 5 });
    expect(left_out).toMatch(/more around/);
    expect(nodes.map(({ id }) => id)).toEqual(
      expect.arrayContaining(edges.flatMap(({ source, target }) => [source, target])),
    );
  });
});
