import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import net from "node:net";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished, test, vi } from "vitest";
import { daemonFor } from "./support/daemon.ts";
import { entity } from "./support/graphs.ts";

const PATIENTLY = { timeout: 60_000 };

/** A daemon whose default store exists, and another program's connection to that store. */
async function withStore() {
  const daemon = await daemonFor();
  await daemon.rest("remember", { subject: "Dana", content: "Likes tea" });
  const db = new Sqlite(daemon.user.storeFile, { timeout: 0 });
  onTestFinished(() => db.close());
  return { ...daemon, db };
}

/** Resolves once the daemon has the request's headers. */
async function begin({ origin, headers }, more = {}) {
  const sent = http.request(`${origin}/v1/memory/remember`, {
    method: "POST",
    headers: { ...headers, Expect: "100-continue", ...more },
  });
  const status = once(sent, "response").then(
    ([{ statusCode }]) => statusCode,
    () => "dropped",
  );
  await once(sent, "continue");
  return { sent: sent.on("error", () => {}), status };
}

test("a body past the limit is refused before it has all been sent", async () => {
  const daemon = await daemonFor();
  const declared = await begin(daemon, { "Content-Length": 2 ** 30 });
  expect(await declared.status).toBe(413);
  const chunked = await begin(daemon);
  chunked.sent.write(Buffer.alloc(8.5 * 2 ** 20, " "));
  expect(await chunked.status).toBe(413);
  expect(await daemon.user.json("stores")).toEqual([]);
});

test("the bodies in flight are bounded together, and large ones leave room for small", async () => {
  const daemon = await daemonFor();
  const large = { "Content-Length": 8 * 2 ** 20 };
  const admitted = [];
  for (let i = 0; i < 7; i++) admitted.push(await begin(daemon, large));
  expect(await (await begin(daemon, large)).status).toBe(503);
  const chunked = await begin(daemon);
  chunked.sent.write(Buffer.alloc(2 ** 20, " "));
  expect(await chunked.status).toBe(503);
  expect((await daemon.rest("remember", { content: "Small" })).status).toBe(200);

  // Room is given back by a call that is answered, and by one whose client goes away.
  const body = '{"content": "Large"}'.padEnd(large["Content-Length"]);
  admitted[0].sent.end(body);
  expect(await admitted[0].status).toBe(200);
  await begin(daemon, large);
  admitted[1].sent.destroy();
  const status = () => daemon.send("/v1/memory/remember", body).then(({ status }) => status);
  await expect.poll(status, PATIENTLY).toBe(200);
});

test("stalled connections are dropped, but not one that waits for a lock", async () => {
  const daemon = await withStore();
  daemon.db.exec("BEGIN IMMEDIATE");
  const waiting = await begin(daemon);
  waiting.sent.end('{"content": "Worth the wait"}');
  const closings = ["", "POST /mcp HTTP/1.1\r\nHo"].map((start) => {
    const socket = net.connect(daemon.port, "127.0.0.1").resume();
    socket.write(start);
    return once(socket, "close", { signal: AbortSignal.timeout(45_000) });
  });
  const halfSent = await begin(daemon);
  halfSent.sent.write("{");
  expect(await halfSent.status).toBe("dropped");
  await Promise.all(closings);
  daemon.db.exec("COMMIT");
  expect(await waiting.status).toBe(200);
});

test("a call that never ends does not stall the rest", async () => {
  const { rest, db } = await withStore();
  db.exec(`CREATE TRIGGER endless AFTER INSERT ON claim_rows BEGIN
    SELECT (WITH RECURSIVE up(i) AS (SELECT 1 UNION ALL SELECT i FROM up) SELECT count(*) FROM up);
  END`);
  rest("remember", { content: "Never stored" }).catch(() => {});
  await vi.waitFor(() => expect(() => db.exec("BEGIN IMMEDIATE; COMMIT")).toThrow(), PATIENTLY);
  const [read, written] = await Promise.all([
    rest("recall", { query: "tea" }),
    rest("remember", { content: "Stored once", scope: "other" }),
  ]);
  expect([read.body.state, written.status]).toEqual(["answered", 200]);
});

test("writes that wait for a lock stall nobody, and each is then kept whole or not at all", async () => {
  const { user, rest, mcp, db } = await withStore();
  const { call, graph } = await mcp();
  db.exec("BEGIN IMMEDIATE");
  const facts = Array.from({ length: 30 }, (_, i) => `Fact ${i}`);
  const fails = (i: number) => i % 3 === 1;
  const writes = facts.map((fact, i) => {
    const names = fails(i) ? ["Dana", "Nobody"] : ["Dana"];
    const observations = names.map((entityName) => ({ entityName, contents: [fact] }));
    return call("add_observations", { observations });
  });
  expect((await graph()).entities).toEqual([entity("Dana", ["Likes tea"], "unknown")]);
  expect((await rest("remember", { content: "a", scope: "other" })).status).toBe(200);
  await sleep(100);
  db.exec("COMMIT");

  const results = await Promise.all(writes);
  expect(results.map(({ isError = false }) => isError)).toEqual(facts.map((_, i) => fails(i)));
  expect((await graph()).entities[0].observations.sort()).toEqual(
    ["Likes tea", ...facts.filter((_, i) => !fails(i))].sort(),
  );
  expect(await user.head()).toBe(1 + facts.length);
  await user.ok("verify");
});

test("every write that was acknowledged among many outlives a kill", async () => {
  const { user, rest, stop } = await daemonFor();
  const acknowledged = [];
  let killed: Promise<unknown> | undefined;
  const client = async (_, i: number) => {
    for (let n = 0; ; n++) {
      const content = `Note ${n} of client ${i}`;
      const reply = await rest("remember", { content }).catch(() => {});
      if (!reply) return;
      expect(reply.status).toBe(200);
      if (acknowledged.push(content) === 200) killed = stop("SIGKILL");
    }
  };
  await Promise.all(Array.from({ length: 32 }, client));
  expect(await killed).toBe(null);
  const kept = (await user.json("query")).map(({ content }) => content);
  expect(kept).toEqual(expect.arrayContaining(acknowledged));
  await user.ok("verify");
});

test("SIGTERM finishes what is in flight, and lets nothing new in", async () => {
  const daemon = await withStore();
  daemon.db.exec("BEGIN IMMEDIATE");
  const [waiting, arriving] = [await begin(daemon), await begin(daemon)];
  waiting.sent.end('{"content": "Waits for a lock"}');
  const stopped = daemon.stop();
  await expect.poll(daemon.log, PATIENTLY).toContain("Stopping");
  expect((await daemon.rest("status")).status).toBe(503);
  arriving.sent.end('{"content": "Was still arriving"}');
  daemon.db.exec("COMMIT");
  expect(await Promise.all([waiting.status, arriving.status, stopped])).toEqual([200, 200, 0]);
  expect(await daemon.user.head()).toBe(3);
});

test.runIf(process.platform === "linux")("only so many stores are open at once", async () => {
  const { user, pid, rest } = await withStore();
  const scopes = Array.from({ length: 300 }, (_, i) => `s${i}`);
  await user.ok("backup", "copy.db");
  for (const scope of scopes) {
    fs.copyFileSync(path.join(user.folder, "copy.db"), path.join(user.home, `${scope}.db`));
    expect((await rest("status", { scope })).body.scopes).toMatchObject([{ observations: 1 }]);
  }
  const opened = fs.readdirSync(`/proc/${pid}/fd`).filter((descriptor) => {
    const file = fs.statSync(`/proc/${pid}/fd/${descriptor}`, { throwIfNoEntry: false });
    return file?.isFile() && fs.readlinkSync(`/proc/${pid}/fd/${descriptor}`).endsWith(".db");
  });
  expect(opened.length).toBeGreaterThan(0);
  expect(opened.length).toBeLessThanOrEqual(4 * 64);
});
