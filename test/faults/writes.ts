import assert from "node:assert/strict";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { payloadOf } from "../../ledger/audit/payload.ts";
import { withTokens } from "../../src/tokens/open.ts";
import { anyCall, type Call } from "./calls.ts";
import { type Fault, start } from "./process.ts";
import type { World } from "./world.ts";

const SERVE = ["serve", "--write", "--tools", "all"];
const CALLS = 24;
const AGENTS = 6;

const REFUSED = /disk is full|Postgres/;
const IN_DOUBT = /whole or not at all/;

function rpc({ name, arguments: args }: Call) {
  const params = { name, arguments: args };
  return JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
}

/** Has agents make calls, each waiting for its reply, until they are done or the server is gone. */
async function callsBy(agents: number, world: World, send) {
  // They are all chosen first, so that the order of replies does not move the dice.
  const planned = Array.from({ length: CALLS }, () => anyCall(world.dice, world.model));
  const sent: Call[] = [];
  const agent = async () => {
    for (let call = planned.shift(); call; call = planned.shift()) {
      sent.push(call);
      call.reply = await send(rpc(call));
      if (!call.reply) return;
    }
  };
  await Promise.all(Array.from({ length: agents }, agent));
  return sent;
}

export async function stdio(world: World, fault: Fault) {
  const { child, ended } = start(world, SERVE, fault);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const sent = await callsBy(1, world, async (message) => {
    child.stdin.write(`${message}\n`);
    const { value } = await lines.next();
    return value && JSON.parse(value).result;
  });
  child.stdin.end();
  return checkCalls(world, sent, await ended);
}

export async function daemon(world: World, fault: Fault) {
  const token = await withTokens({ home: world.home, database: world.wire?.url }, (tokens) =>
    tokens.create({ name: world.dice.word(), scopes: ["*"], write: true }),
  );
  const headers = {
    Authorization: `Bearer ${token}`,
    Accept: "application/json, text/event-stream",
    "Content-Type": "application/json",
  };
  const { child, ended } = start(world, [...SERVE, "--http", 0], fault);
  const listening = once(createInterface(child.stdout), "line");
  const [origin] = await Promise.race([listening, ended.then(() => [])]);
  const send = (body) =>
    fetch(`${origin}/mcp`, { method: "POST", headers, body })
      .then((response) => response.json())
      .then(
        (json) => json.result ?? { isError: true, content: [{ text: json.error.message }] },
        () => undefined,
      );
  const sent = origin ? await callsBy(AGENTS, world, send) : [];
  child.kill("SIGTERM");
  return checkCalls(world, sent, await ended);
}

/** The ledger says in which order the calls ran. What each of them did is for the model to say. */
export async function checkCalls(world: World, sent: Call[], ending) {
  const says = ({ reply }: Call, words: RegExp) =>
    reply?.isError && words.test(reply.content[0].text);
  const isRefused = (call: Call) => says(call, REFUSED);
  const isInDoubt = (call: Call) => !call.reply || says(call, IN_DOUBT);
  const left = [
    ...sent.filter((call) => call.reply && !isRefused(call)),
    ...sent.filter(isInDoubt).map((call) => ({ ...call, reply: undefined })),
  ];
  await world.check(async (entries, store) => {
    for (const { seq, action, outcome } of entries) {
      const { ok } = JSON.parse(outcome);
      const payload = await store.read((db) => [...payloadOf(db, seq)][0].bytes.toString());
      const at = left.findIndex(
        ({ name, arguments: args, reply }) =>
          name === action &&
          (!reply || ok === !reply.isError) &&
          // A document's payload is its content.
          payload === (name === "memory_document" ? args.content : JSON.stringify(args)),
      );
      assert(at >= 0, `entry ${seq} (${action}) is of no call, or of one that was refused`);
      const [call] = left.splice(at, 1);
      // A failure is recorded by a write of its own, so other calls may have come between.
      if (ok) call.apply(world.model, seq);
    }
    const lost = left.find(({ reply }) => reply);
    assert(!lost, `an acknowledged call is lost: ${JSON.stringify(lost)}`);
  });
  const unanswered = sent.filter(isInDoubt).length;
  return {
    ...ending,
    isCutShort: unanswered > 0 || sent.some(isRefused),
    isKept: left.length < unanswered,
  };
}
