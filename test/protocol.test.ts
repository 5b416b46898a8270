import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { entity } from "./support/graphs.ts";
import { PROGRAM, User } from "./support/program.ts";

const request = (id, method = "ping", params?) => ({ jsonrpc: "2.0", id, method, params });
const lines = (...messages) => messages.map((each) => `${JSON.stringify(each)}\n`).join("");

/** What a server answers to bytes that arrive in these pieces. It must outlive them. */
async function answersTo(...pieces) {
  const server = spawn(process.execPath, [PROGRAM, "serve", "--write"], { env: new User().env });
  const ended = Promise.all([once(server, "close"), text(server.stdout), text(server.stderr)]);
  server.stdin.on("error", () => {}).write(lines(request("first")));
  await once(server.stdout, "readable");
  for (const piece of pieces) {
    server.stdin.write(piece);
    await pause(1);
  }
  server.stdin.end();
  const [[status], out, complaints] = await ended;
  expect(status, complaints.slice(0, 500)).toBe(0);
  return out
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line));
}

test("each request is answered once, however it is cut up and whatever lies between", async () => {
  const junk = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.json(),
    fc.constantFrom("", "\r", "{", "\0"),
  );
  const samples = fc.sample(fc.tuple(junk, fc.string({ unit: "grapheme" }), fc.boolean()), {
    seed: 9,
    numRuns: 300,
  });
  const ids = samples.map(([, word], at) => `${at} ${word}`);
  const bytes = Buffer.concat(
    samples
      .flatMap(([junk, , isCrLf], at) => [
        junk,
        "\n",
        JSON.stringify(request(ids[at])),
        isCrLf ? "\r\n" : "\n",
      ])
      .map((each) => Buffer.from(each)),
  );
  const cuts = fc.sample(fc.nat(bytes.length), { seed: 9, numRuns: 400 }).sort((a, b) => a - b);
  const answers = await answersTo(
    ...[0, ...cuts].map((start, at) => bytes.subarray(start, cuts[at])),
  );
  expect(answers.filter((each) => "id" in each).map(({ id }) => id)).toEqual(ids);
});

test("a request that cannot be served gets an error, so that its client does not wait", async () => {
  const deep = `${"[".repeat(100_000)}${"]".repeat(100_000)}`;
  const long = "x".repeat(9 * 1024 * 1024);
  const answers = await answersTo(
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":NaN}}\n`,
    `{"jsonrpc":"2.0","id":2,"method":"ping","params":${deep}}\n${deep}\n`,
    lines({ id: 3, method: "ping" }, request(4, "ping", null), [
      request(5, "ping", 1),
      { id: 6, method: "ping" },
    ]),
    lines(request('a "quoted" id', "ping", { long }), request(7, "no/such")),
    `{"jsonrpc":"2.0","id":9,"result":{"deep":${deep}}}\n`,
    // Neither a notification nor a response is ever answered.
    lines({ jsonrpc: "2.0", method: "no/such" }, { jsonrpc: "2.0", id: 8, result: 1 }),
  );
  expect(answers.map(({ id, error }) => [id, error.code])).toEqual([
    [1, -32700],
    ...[2, 3, 4, 5, 6, 'a "quoted" id'].map((id) => [id, -32600]),
    [7, -32601],
  ]);
});

const call = (id, name, args, more = {}) =>
  request(id, "tools/call", { name, arguments: args, ...more });

test("calls that arrive together run in their order, whatever their form", async () => {
  const create = (id) => call(id, "create_entities", { entities: [entity(`Made ${id}`)] });
  const resource = { uri: "memory://knowledge-graph" };
  const answers = await answersTo(
    lines(create(1), call(2, "read_graph", undefined), create(3)),
    lines(request(4, "resources/read", resource), create(5), call(6, "read_graph", {})),
    lines([create(7), call(8, "read_graph", {}, { _meta: { progressToken: 1 } })]),
  );
  const seenBy = (id) => {
    const { content, contents } = answers.find((each) => each.id === id).result;
    return JSON.parse((content ?? contents)[0].text).entities.length;
  };
  expect([2, 4, 6, 8].map(seenBy)).toEqual([1, 2, 3, 4]);
  expect(answers).toHaveLength(8);
});

test("a call that is cancelled at once is neither run nor answered", async () => {
  const cancelled = (id) => [
    call(id, "create_entities", { entities: [entity(`Made ${id}`)] }),
    { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } },
  ];
  const answers = await answersTo(
    lines(...cancelled(1), ...cancelled(2), call(3, "read_graph", {})),
  );
  expect(answers.map(({ id, result }) => [id, result.structuredContent.entities])).toEqual([
    [3, []],
  ]);
});

test("a client gets its own protocol version if that is known, and otherwise the newest", async () => {
  const asked = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"];
  const clientInfo = { name: "desk", version: "1" };
  const greetings = [...asked, "2099-01-01"].map((protocolVersion, id) =>
    request(id, "initialize", { protocolVersion, capabilities: {}, clientInfo }),
  );
  const answers = await answersTo(lines(...greetings));
  expect(answers.map(({ result }) => result.protocolVersion)).toEqual([...asked, asked.at(-1)]);
});

test("a ping is answered while a write waits for another program's lock", async () => {
  const user = new User();
  const agent = await user.serve();
  await agent.ok("create_entities", { entities: [entity("Ann")] });
  const other = new Sqlite(user.storeFile).exec("BEGIN IMMEDIATE");
  onTestFinished(() => other.close());
  const waiting = agent.ok("create_entities", { entities: [entity("Bo")] });
  expect(await Promise.race([waiting, agent.client.ping()])).toEqual({});
  other.exec("ROLLBACK");
  expect(await waiting).toEqual({ entities: [entity("Bo")] });
});
