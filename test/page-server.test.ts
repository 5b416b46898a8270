import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { startUi } from "./support/browser.ts";
import { PROGRAM, ROOT, User } from "./support/program.ts";

/** The audit page's server, as its front end and a stranger see it over plain HTTP. */
async function served(user: User, args?: string[], env = {}) {
  const ui = await startUi(PROGRAM, { ...user.env, ...env }, args);
  onTestFinished(ui.stop);
  const { origin, port, searchParams } = new URL(ui.address);
  const key = searchParams.get("key");
  // Not fetch, which does not let Host be chosen.
  const send = (where: string, { headers = {}, body = undefined } = {}) =>
    new Promise<{ status: number; headers: http.IncomingHttpHeaders; bytes: Buffer; text: string }>(
      (resolve, reject) => {
        const options = { method: body === undefined ? "GET" : "POST", headers, agent: false };
        http
          .request(origin + where, options, async (reply) => {
            const bytes = Buffer.concat(await reply.toArray());
            resolve({ status: reply.statusCode, headers: reply.headers, bytes, text: `${bytes}` });
          })
          .on("error", reject)
          .end(body);
      },
    );
  const post = (name: string, input: object, store = "default") =>
    send(`/api/${name}?${new URLSearchParams({ key, store })}`, { body: JSON.stringify(input) });
  const ask = async (name: string, input = {}) => {
    const { status, text } = await post(name, input);
    expect(status, text).toBe(200);
    return JSON.parse(text);
  };
  const compared = () =>
    expect.poll(async () => (await ask("pulse")).subjectsLeft, { timeout: 60_000 }).toBe(0);
  return { ...ui, origin, port, key, send, post, ask, compared };
}

const person = (name: string, ...observations: string[]) => ({
  name,
  entityType: "person",
  observations,
});
const knows = (from: string, to: string) => ({ from, to, relationType: "knows" });
const markOf = ({ text, mark }) => text.slice(mark.start, mark.end);

test("only the key, from the page's own origin, reads or changes anything", async () => {
  const user = new User();
  const { id } = await user.json("assert", "Dana", "Works at Acme");
  const { address, origin, port, key, send, stop } = await served(user);
  expect(address).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?key=[\w-]{32}$/);

  const { token } = await user.json("tokens", "create", "agent", "--scopes", "*", "--write");
  const routes = [
    ...["/", "/page.js", "/page.css", "/api/stores", "/payload/1"].map((where) => [where]),
    ["/api/claims", "{}"],
    ["/api/retract", JSON.stringify({ id })],
  ];
  const strangers = [
    [401, "", {}],
    [401, "key=", {}],
    [401, `key=${token}`, { authorization: `Bearer ${token}` }],
    [401, `key=${key.slice(1)}`, {}],
    [401, `ticket=${key}`, {}],
    [401, "", { authorization: `Bearer ${key}`, cookie: `key=${key}` }],
    [403, `key=${key}`, { host: `rebound.example:${port}` }],
    [403, `key=${key}`, { host: `localhost.example:${port}` }],
    [403, `key=${key}`, { origin: "https://other.example" }],
    [403, `key=${key}`, { origin: `http://127.0.0.1:${Number(port) - 1}` }],
    [403, `key=${key}`, { origin: "null" }],
  ];
  for (const [where, body] of routes) {
    for (const [status, query, headers] of strangers) {
      const reply = await send(`${where}?store=default&${query}`, { headers, body });
      expect(reply.status, `${where} ${query} ${JSON.stringify(headers)}`).toBe(status);
      expect(reply.text).not.toMatch(new RegExp(`Dana|${key}`));
    }
  }
  expect(await user.head()).toBe(1);

  for (const [where, body] of routes) {
    const { status, headers } = await send(`${where}?store=default&key=${key}`, {
      headers: { origin },
      body,
    });
    expect(status, where).toBe(200);
    expect(headers).toMatchObject({
      "cache-control": "no-store",
      "referrer-policy": "no-referrer",
    });
    expect(headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*/);
    expect(headers["set-cookie"]).toBeUndefined();
  }
  expect(await user.head()).toBe(2);

  expect(await user.fails(1, "ui", "--no-open", "--port", port)).toContain(
    "another program is using that port",
  );
  expect(await user.fails(2, "ui", "--no-open", "--port", "70000")).toContain("at most 65535");
  expect(await stop()).toBe(0);
  expect((await served(user, ["--no-open", "--port", port])).key).not.toBe(key);
});

test.runIf(process.platform === "linux")(
  "the browser is started with a ticket that works once, and not with the key",
  async () => {
    const user = new User();
    const opened = path.join(user.folder, "opened");
    fs.chmodSync(user.write("bin/xdg-open", `#!/bin/sh\necho "$1" > ${opened}\n`), 0o755);
    const { origin, key, send } = await served(user, [], { PATH: path.join(user.folder, "bin") });
    await expect.poll(() => fs.readFileSync(opened, "utf8"), { timeout: 30_000 }).toContain(origin);
    const where = fs.readFileSync(opened, "utf8").trim().replace(origin, "");
    expect(where).not.toContain(key);
    expect((await send(where)).headers.location).toBe(`/?key=${key}`);
    expect((await send(where)).status).toBe(401);
  },
);

test("bad input is refused with its cause, and looking makes no store", async () => {
  const user = new User();
  const { key, send, post, ask } = await served(user);
  expect((await ask("pulse")).head.seq).toBe(0);
  expect((await ask("graph")).nodes).toEqual([]);
  const refusals = [
    [await send(`/api/claims?key=${key}&store=default`, { body: "{" }), 400, "not JSON"],
    [await post("claims", { text: "x".repeat(5000) }), 400, "4,096 characters"],
    [await post("claims", { limit: 1e9 }), 400, "limit"],
    [await post("trust", { scope: "client", name: "x", weight: 4 }), 400, "weight"],
    [await post("constructor", {}), 404, "Not Found"],
    [await post("why", { id: "abc" }), 404, "No claim has the id abc"],
    [await post("assert", { subject: "a", text: "b" }, "../elsewhere"), 404, "There is no store"],
    [await send(`/payload/7?key=${key}&store=default`), 404, "There is no entry 7"],
  ];
  for (const [{ status, text }, expected, cause] of refusals) {
    expect(text).toContain(cause);
    expect(status).toBe(expected);
  }
  expect(fs.readdirSync(user.folder)).toEqual([]);
});

test("paging gives what the commands give, each row once", async () => {
  const user = new User();
  const agent = await user.serve();
  for (let i = 0; i < 45; i++) {
    await agent.ok("create_entities", {
      entities: [person(`P${i}`, `likes ${i % 2 ? "100% Tea" : "coffee"}`)],
    });
  }
  await agent.ok("delete_entities", { entityNames: ["P3"] });
  const file = user.write(
    "graph.jsonl",
    JSON.stringify({ type: "entity", ...person("Imported", "tea") }),
  );
  await user.ok("import", file);
  const { ask, key, send } = await served(user);
  const all = async (name: string, input: object, before = undefined) => {
    const { items, next } = await ask(name, { ...input, before });
    expect(items.length).toBeLessThanOrEqual(40);
    return next === undefined ? items : [...items, ...(await all(name, input, next))];
  };
  const ids = (rows) => rows.map((row) => row.id ?? row.seq);
  const same = [
    ["feed", {}, ["log"]],
    ["claims", {}, ["query", "--status", "all"]],
    ["claims", { text: "0% tEA", statuses: ["ACTIVE"] }, ["query", "0% tEA"]],
    ["claims", { text: "E" }, ["query", "E", "--status", "all"]],
    ["claims", { statuses: ["RETRACTED"] }, ["query", "--status", "retracted"]],
    [
      "claims",
      { minConfidence: 0.5, by: "test-client" },
      ["query", "--status", "all", "--min-confidence", "0.5"],
    ],
    ["claims", { source: file, maxConfidence: 0.5 }, ["query", "--by", "import"]],
  ];
  for (const [name, input, command] of same) {
    const expected = ids(await user.json(...command));
    expect(expected).not.toEqual([]);
    expect(ids(await all(name, input)), command.join(" ")).toEqual(expected);
  }

  const { edges, series } = await ask("timeline");
  const sum = (counts) => counts.reduce((a, b) => a + b);
  expect(series.map(({ by, counts }) => [by, sum(counts)])).toEqual([
    ["test-client", 46],
    ["import", 1],
  ]);
  const bar = series[1].counts.indexOf(1);
  expect(await all("feed", { from: edges[bar], to: edges[bar + 1] })).toHaveLength(
    1 + series[0].counts[bar],
  );
  expect((await send(`/payload/47?key=${key}&store=default`)).bytes).toEqual(fs.readFileSync(file));
});

test("the conflicts that are kept up to date are those that the command finds afresh", async () => {
  const user = new User();
  const agent = await user.serve();
  const entities = Array.from({ length: 450 }, (_, i) =>
    person(`P${i}`, "Lives in Lisbon", i % 100 ? "Likes tea" : "Lives in Berlin"),
  );
  await agent.ok("create_entities", { entities });
  const { ask, compared } = await served(user);
  const agree = async (count: number) => {
    await compared();
    const pairs = (conflicts) => conflicts.map(({ claims }) => claims.map(({ id }) => id)).sort();
    const expected = pairs(await user.json("conflicts"));
    expect(pairs((await ask("conflicts")).items)).toEqual(expected);
    expect(expected).toHaveLength(count);
    return expected;
  };
  const [[one, other]] = await agree(5);
  expect((await ask("why", { id: one })).conflicts).toMatchObject([{ claim: { id: other } }]);
  const { seq } = await ask("settle", { one, other, keep: "both" });
  expect((await ask("why", { id: one })).conflicts).toEqual([]);
  await agent.ok("add_observations", {
    observations: [{ entityName: "P7", contents: ["Lives in Oslo"] }],
  });
  await agree(5);
  await user.ok("--yes", "undo", seq);
  await agree(6);
  await agent.ok("delete_entities", { entityNames: ["P0"] });
  await agree(5);
});

test("the graph at each moment is the export of that moment", async () => {
  const user = new User();
  const agent = await user.serve();
  await agent.ok("create_entities", { entities: [person("A", "Lives in Lisbon"), person("B")] });
  await agent.ok("create_relations", { relations: [knows("A", "B"), knows("B", "Nobody")] });
  await agent.ok("add_observations", {
    observations: [{ entityName: "A", contents: ["Lives in Berlin"] }],
  });
  await agent.ok("delete_entities", { entityNames: ["A"] });
  await agent.ok("create_entities", { entities: [{ ...person("A"), entityType: "team" }] });
  await agent.ok("create_relations", { relations: [knows("A", "B")] });
  const { ask } = await served(user);
  for (let asOf = 1; asOf <= 6; asOf++) {
    const { nodes, edges } = await ask("graph", { asOf });
    const { entities, relations } = await user.graph("--as-of", asOf);
    const active = (all) =>
      all.filter(({ standing, type }) => standing === "ACTIVE" && type !== null);
    const name = (key: number) => nodes.find((node) => node.key === key).name;
    expect(
      active(nodes)
        .map((node) => [node.name, node.type])
        .sort(),
    ).toEqual(entities.map((entity) => [entity.name, entity.entityType]).sort());
    expect(
      active(edges)
        .map(({ from, to }) => [name(from), name(to)])
        .sort(),
    ).toEqual(relations.map(({ from, to }) => [from, to]).sort());
    expect(nodes.filter(({ disputed }) => disputed).map((node) => node.name)).toEqual(
      asOf === 3 ? ["A"] : [],
    );
  }

  await agent.ok("create_relations", {
    relations: Array.from({ length: 300 }, (_, i) => knows("B", `N${i}`)),
  });
  const count = async (focus: object) => (await ask("graph", { name: "B", ...focus })).nodes.length;
  expect([await count({}), await count({ expanded: ["B", "B"] })]).toEqual([81, 131]);
  // However many neighbours came later, those of the moment are among the ones shown.
  expect(
    (await ask("graph", { name: "B", asOf: 2 })).edges.filter(
      ({ standing }) => standing === "ACTIVE",
    ),
  ).toHaveLength(2);
});

test("the mark stands on the very words that were cited, however they were escaped", async () => {
  const user = new User();
  const texts = fc.sample(fc.string({ unit: fc.constantFrom(...'a{}"\\\n é😀:'), maxLength: 8 }), {
    seed: 7,
    numRuns: 8,
  });
  const entities = texts.map((text, i) => person(`${text}${i}`, "the same", `${i}${text}`));
  const relations = entities
    .slice(1)
    .flatMap(({ name }) => [knows(name, entities[0].name), knows(entities[0].name, name)]);
  const lines = [
    ...entities.map((entity) => JSON.stringify({ type: "entity", ...entity })),
    ...relations.map((relation) => JSON.stringify({ type: "relation", ...relation })),
  ];
  const ascii = (line: string) =>
    line.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  await user.ok("import", user.write("graph.jsonl", lines.map(ascii).join("\n")));
  const { ask } = await served(user);
  const check = async (
    store: typeof ask,
    seqOf: (kind: string) => number,
    decoded: (marked: string) => string,
  ) => {
    const { items } = await store("claims");
    expect(items).toHaveLength(38);
    for (const { id, kind, subject, content, relation } of items) {
      const window = await store("evidence", { id, seq: seqOf(kind) });
      const marked = decoded(markOf(window));
      if (relation) expect(JSON.parse(marked)).toMatchObject(knows(subject, relation.to.name));
      else expect(JSON.parse(`"${marked}"`)).toBe(kind === "entity" ? subject : content);
      if (kind !== "observation") continue;
      const before = window.text.slice(0, window.mark.start);
      expect(before.match(/(\d)\\?",\\?"entityType(?!.*entityType)/s)[1]).toBe(subject.at(-1));
    }
  };
  await check(
    ask,
    () => 1,
    (marked) => marked,
  );

  const other = new User();
  const agent = await other.serve();
  await agent.ok("create_entities", { entities: JSON.stringify(entities) });
  await agent.ok("create_relations", { relations: JSON.stringify(relations) });
  await check(
    (await served(other)).ask,
    (kind) => (kind === "relation" ? 2 : 1),
    (marked) => JSON.parse(`"${marked}"`),
  );
});

test("the page's packages are credited in the licences", () => {
  const licences = fs.readFileSync(path.join(ROOT, "dist/LICENSES.txt"), "utf8");
  for (const name of [
    "preact",
    "cytoscape",
    "lucide-preact",
    "@fontsource-variable/inter",
    "hono",
  ]) {
    expect(licences).toMatch(new RegExp(`^${name} \\d`, "m"));
  }
});

test("a link that was corrected to end at a mistyped id is listed with that text", async () => {
  const user = new User();
  const agent = await user.serve(["--write", "--tools", "native"]);
  const [source] = (await agent.ok("memory_remember", { content: "The build broke" })).ids;
  const [target] = (await agent.ok("memory_remember", { content: "Pin the compiler" })).ids;
  const { id } = await agent.ok("memory_relate", { source, target, type: "solved_by" });
  await user.ok("supersede", id, "solved_by -> 0123456789ab");
  const { items } = await (await served(user)).ask("claims");
  expect(items[0].relation).toEqual({
    from: { id: source, name: "The build broke" },
    type: "solved_by",
    to: { name: "0123456789ab" },
  });
});
