import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { bearer, daemonFor, launch, MCP_HEADERS, tokenFor } from "./support/daemon.ts";
import { pdfFile } from "./support/documents.ts";
import { entity, jsonl, relation, TEAM } from "./support/graphs.ts";
import { giveModel } from "./support/model.ts";
import { DANA_AT_ACME } from "./support/native.ts";
import { execute, ROOT, User } from "./support/program.ts";
import { inSqlite } from "./support/sqlite.ts";

test("what one client stores over REST, another recalls over MCP, and the nine tools show", async () => {
  const { user, origin, rest, send } = await daemonFor();
  const scope = "first-steps";
  const ok = async (tool: string, args: object) => {
    const { status, body } = await rest(tool, { scope, ...args });
    expect(status, JSON.stringify(body)).toBe(200);
    return body;
  };
  const employment = { content: "Dana Okafor WORKS_AT Acme", citation: { source: "intro" } };
  const hasEmployment = ({ state, items }) => {
    expect(state).toBe("answered");
    expect(items.find(({ kind }) => kind === "relation")).toMatchObject(employment);
  };

  expect((await send("/v1/memory/status")).body).toMatchObject({ ok: true, scopes: [] });
  const stored = await ok("remember", { facts: DANA_AT_ACME, source: "intro" });
  expect(stored.meaning).toBe("not_armed");
  expect(await ok("remember", { facts: DANA_AT_ACME, source: "intro" })).toEqual(stored);
  hasEmployment(await ok("recall", { subject: "Dana" }));
  hasEmployment(await ok("context", { query: "Where does Dana work?" }));
  expect(await ok("recall", { subject: "Nobody" })).toMatchObject({
    state: "nothing_stored",
    items: [],
  });

  const other = bearer(origin, await tokenFor(user, [scope]), { "X-Claimbook-Scope": scope });
  hasEmployment(await (await other.mcp("/v1/mcp")).ok("memory_recall", { subject: "Dana" }));
  const graph = await (await other.mcp()).graph();
  expect(graph.relations).toEqual([relation("Dana Okafor", "WORKS_AT", "Acme")]);
  expect(await (await user.serve(["--store", scope])).graph()).toEqual(graph);
  expect((await rest("recall", { subject: "Dana" })).body.state).toBe("nothing_stored");

  expect((await ok("remember", { content: "Acme pays late" })).linked).toEqual(["Acme"]);
  expect(await rest("relate", { scope, source: "Acne", target: "Acme", type: "x" })).toMatchObject({
    status: 404,
    body: { error: { suggestion: "Acme" } },
  });
  const base64 = (await pdfFile(["Refunds take nine days."])).toString("base64");
  expect((await ok("document", { name: "terms.pdf", base64 })).passages).toBe(1);
  await user.ok("--store", scope, "assert", "Lee", "Signs the refunds");
  expect((await ok("recall", { query: "refunds" })).items).toHaveLength(2);

  expect((await ok("forget", { entity: "Acme" })).already_forgotten).toBe(false);
  expect((await ok("forget", { entity: "Acme" })).already_forgotten).toBe(true);
  expect(await rest("forget", { scope, entity: "Dana Okafur" })).toMatchObject({
    status: 404,
    body: { error: { suggestion: "Dana Okafor" } },
  });
  expect((await rest("forget", { scope, entity: "Lee" })).status).toBe(409);
  await user.ok("--store", scope, "verify");
});

test("clients of both SDKs go on after a restart, without initialising again", async () => {
  const { user, origin, port, headers, mcp, stop } = await daemonFor();
  const clients = [(await mcp()).client];
  for (const mode of ["legacy", "auto"]) {
    const client = new Client({ name: "newer", version: "1" }, { versionNegotiation: { mode } });
    const url = new URL("/mcp", origin);
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
    onTestFinished(() => client.close());
    clients.push(client);
  }
  const entities = [entity("Dana")];
  await clients[1].callTool({ name: "create_entities", arguments: { entities } });
  expect(await stop()).toBe(0);
  await launch(user, [], port);
  for (const client of clients) {
    const { structuredContent } = await client.callTool({ name: "read_graph", arguments: {} });
    expect(structuredContent.entities).toEqual(entities);
  }
});

test("the conformance suite's scenarios pass, where they need no fixture of its own", async () => {
  const { origin, headers, user } = await daemonFor();
  // The suite cannot send a token, so this adds one.
  const proxy = http.createServer((asked, reply) => {
    const options = { method: asked.method, headers: { ...asked.headers, ...headers } };
    const passed = http.request(origin + asked.url, options, (answer) =>
      answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
    );
    asked.pipe(passed);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());

  const suite = path.join(ROOT, "node_modules/@modelcontextprotocol/conformance/dist/index.js");
  const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
  const { stdout } = await execute(process.execPath, [suite, "server", "--url", url], {
    cwd: user.folder,
  });
  for (const scenario of [
    "server-initialize",
    "ping",
    "tools-list",
    "tools-call-error",
    "resources-list",
    "dns-rebinding-protection",
  ]) {
    expect(stdout).toMatch(new RegExp(`✓ ${scenario}: [1-9]\\d* passed, 0 failed`));
  }
});

test("the manual's curl examples give the replies that it shows", async () => {
  const manual = fs.readFileSync(path.join(ROOT, "docs/http.md"), "utf8");
  const examples = [...manual.matchAll(/```sh\n(curl [^`]+)```\n\n```json\n([^`]+)```/g)];
  expect(examples).toHaveLength(manual.match(/^curl /gm).length);
  const user = new User();
  const [, making] = manual.match(/\$\(claimbook (.+)\)/);
  const CLAIMBOOK_TOKEN = (await user.ok(...making.replaceAll("'", "").split(" "))).trim();
  const { port } = await launch(user);
  for (const [, command, shown] of examples) {
    const script = command.replace(":4747", `:${port}`);
    const { stdout } = await execute("sh", ["-c", script], {
      env: { ...user.env, CLAIMBOOK_TOKEN },
    });
    expect(JSON.parse(stdout)).toMatchObject(JSON.parse(shown));
  }
});

test("the OpenAPI description has each native tool's own schemas", async () => {
  const { send } = await daemonFor();
  const { paths } = (await send("/v1/openapi.json")).body;
  for (const { name, inputSchema, outputSchema } of (await import("../golden/native.json"))
    .default) {
    const { requestBody, responses } = paths[name.replace("memory_", "/v1/memory/")].post;
    expect(requestBody.content["application/json"].schema).toEqual(inputSchema);
    expect(responses[200].content["application/json"].schema).toEqual(outputSchema);
  }
});

test("a body is kept as it came, and a bad one is refused with the cause", async () => {
  const { user, send } = await daemonFor();
  const body = '{ "content" :\n"caf\\u00e9" }';
  await send("/v1/memory/remember", body);
  expect(await user.ok("payload", "1")).toBe(body);

  for (const [route, sent, status, cause] of [
    ["/v1/memory/recall", "{", 400, "not valid JSON"],
    ["/v1/memory/recall", Buffer.from('{"query":"\xff"}', "latin1"), 400, "UTF-8"],
    ["/v1/memory/status", "null", 400, "JSON object"],
    ["/v1/memory/recall", `${"[".repeat(20_000)}${"]".repeat(20_000)}`, 413, "nesting"],
    ["/v1/memory/status?colour=red", undefined, 400, "colour"],
    ["/v1/memory/recal", "{}", 404, "recall"],
    ["/v1/memory/forget", undefined, 405, "POST"],
    ["/mcp", undefined, 405, "POST"],
    ["/mcp", "{", 400, "not valid JSON"],
  ]) {
    const reply = await send(route, sent, MCP_HEADERS);
    expect([reply.status, reply.body.error.message]).toEqual([
      status,
      expect.stringContaining(cause),
    ]);
  }
  expect((await send("/v1/memory/status", "", { "X-Claimbook-Scope": "" })).status).toBe(400);
  for (const encoding of ["utf8", "latin1"]) {
    const header = { "X-Claimbook-Scope": Buffer.from("Café", encoding).toString("latin1") };
    expect((await send("/v1/memory/status", undefined, header)).body.scope).toBe("Café");
  }
});

test("a batch is served in order, for the one version of MCP that has them", async () => {
  const { rpc, send } = await daemonFor();
  const call = (id, name, args) => ({
    jsonrpc: "2.0",
    id,
    method: "tools/call",
    params: { name, arguments: args },
  });
  const entities = [entity("Dana")];
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 1 } };
  const batch = [call(1, "create_entities", { entities }), cancel, 7, call(2, "read_graph", {})];
  expect((await rpc(batch)).body).toMatchObject([
    { id: 1 },
    { id: null, error: {} },
    { id: 2, result: { structuredContent: { entities } } },
  ]);
  expect((await rpc([cancel])).status).toBe(202);
  for (const wrong of [[], [batch], Array(21).fill(cancel)]) {
    expect((await rpc(wrong)).status).toBe(400);
  }
  const later = { ...MCP_HEADERS, "MCP-Protocol-Version": "2025-06-18" };
  expect((await send("/mcp", JSON.stringify(batch), later)).status).toBe(400);
});

test("a client of the native tools has its store indexed before it asks", async () => {
  const { user, mcp } = await daemonFor();
  const entities = Array.from({ length: 100 }, (_, i) => entity(`Guest ${i}`));
  await user.ok("import", user.write("guests.jsonl", jsonl({ entities, relations: [] })));
  await mcp("/v1/mcp");
  const indexed = () =>
    inSqlite(user.storeFile, (db) => db.prepare("SELECT n FROM word_reach").pluck().get());
  await expect.poll(indexed, { timeout: 60_000 }).toBe(100);
});

test("the memory file is imported at the start", async () => {
  const user = new User();
  user.env.MEMORY_FILE_PATH = user.write("memory.jsonl", jsonl(TEAM));
  expect(await (await (await daemonFor(user)).mcp()).graph()).toEqual(TEAM);
});

test("with a model, recall finds by meaning, and the daemon still stops", async (context) => {
  const user = new User();
  await giveModel(context, user.home);
  const { rest, stop } = await daemonFor(user);
  const content = "The puppy is sleeping on the sofa";
  await rest("remember", { content });
  const found = async () => (await rest("recall", { query: "canine nap" })).body.items;
  await expect.poll(found, { timeout: 60_000 }).toMatchObject([{ content }]);
  expect(await stop()).toBe(0);
  await user.ok("verify");
});
