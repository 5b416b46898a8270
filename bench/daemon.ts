import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";
import type { Graph } from "../ledger/graph.ts";
import {
  figure,
  flushDisk,
  inScratch,
  median,
  percentile,
  printMarkdown,
  timed,
} from "./measure.ts";
import { claimbook, command, type Running, start, writeGraphFile } from "./servers.ts";
import { type Call, Workload } from "./workload.ts";

const CLIENTS = 64;
const WARM_UP_ROUNDS = 256;
const ROUNDS = 1280;

type Server = Pick<Running, "call" | "close">;

export interface Daemon extends Server {
  /** A POST, or without a body a GET. Anything but success ends the benchmark. */
  request<Reply>(route: string, body?: object): Promise<Reply>;
  call(call: Call, route?: string): Promise<unknown>;
}

/** Plain HTTP on kept connections: 64 of the SDK's clients would mostly measure themselves. */
export async function startDaemon(folder: string, token = tokenIn(folder)): Promise<Daemon> {
  const daemon = spawn(process.execPath, [...claimbook.args, "--http", "0"], {
    env: claimbook.env(folder),
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [origin] = await once(createInterface(daemon.stdout), "line");
  const agent = new http.Agent({ keepAlive: true });
  const headers = {
    Authorization: `Bearer ${token}`,
    Accept: "application/json, text/event-stream",
    "Content-Type": "application/json",
  };
  async function request<Reply>(route: string, body?: object): Promise<Reply> {
    const sent = http.request(origin + route, { method: body ? "POST" : "GET", agent, headers });
    const [response] = await once(sent.end(JSON.stringify(body)), "response");
    const reply = (await json(response)) as { error?: object; result?: { isError?: true } };
    if (reply.error || reply.result?.isError) throw new Error(JSON.stringify(reply));
    return reply as Reply;
  }
  return {
    request,
    call([name, args], route = "/mcp") {
      const params = { name, arguments: args };
      return request(route, { jsonrpc: "2.0", id: 1, method: "tools/call", params });
    },
    async close() {
      daemon.kill();
      await once(daemon, "exit");
    },
  };
}

export function tokenIn(folder: string): string {
  return command(folder, "tokens", "create", "bench", "--scopes", "default", "--write").trim();
}

/** Each client takes the next round and makes its calls in order. An error ends the benchmark. */
async function play(server: Server, clients: number, rounds: readonly Call[][]): Promise<number[]> {
  const times: number[] = [];
  const waiting = rounds.values();
  const client = async (): Promise<void> => {
    for (const round of waiting) {
      for (const call of round) times.push(await timed(() => server.call(call)));
    }
  };
  await Promise.all(Array.from({ length: clients }, client));
  return times;
}

/** All that a store holds, in an order that does not depend on the order of the calls. */
function contentsOf(folder: string): string {
  const graph: Graph = JSON.parse(command(folder, "export", "--format", "json"));
  const entities = graph.entities.map((one) => ({ ...one, observations: one.observations.sort() }));
  const lines = [...entities, ...graph.relations].map((each) => JSON.stringify(each));
  const [{ entries }] = JSON.parse(command(folder, "stores", "--json"));
  return [entries, ...lines.sort()].join("\n");
}

/** Gives the same calls to one stdio client and to many HTTP clients, and compares the stores. */
export function benchDaemon(size: number, seed: number): Promise<void> {
  return inScratch(async (scratch) => {
    const workload = new Workload(size, seed);
    const file = path.join(scratch, "graph.jsonl");
    writeGraphFile(file, workload.graph);
    const rounds = Array.from({ length: WARM_UP_ROUNDS + ROUNDS }, (_, i) => workload.round(i));

    async function measure(clients: number, serve: (folder: string) => Promise<Server>) {
      const folder = fs.mkdtempSync(path.join(scratch, "server-"));
      command(folder, "import", file);
      flushDisk();
      const server = await serve(folder);
      try {
        await play(server, clients, rounds.slice(0, WARM_UP_ROUNDS));
        const began = performance.now();
        const times = await play(server, clients, rounds.slice(WARM_UP_ROUNDS));
        return { folder, times, rate: (times.length / (performance.now() - began)) * 1000 };
      } finally {
        await server.close();
      }
    }

    const stdio = await measure(1, (folder) => start(claimbook, folder));
    const daemon = await measure(CLIENTS, startDaemon);
    if (contentsOf(stdio.folder) !== contentsOf(daemon.folder)) {
      throw new Error("The daemon's store differs from the one that took the calls in order.");
    }
    command(daemon.folder, "verify");

    printMarkdown(
      `The daemon, ${figure(size)} observations: ${daemon.times.length} calls, none failed or lost`,
      ["", "calls a second", "÷ stdio", "median, ms", "99th percentile, ms"],
      Object.entries({ "1 stdio client": stdio, [`${CLIENTS} HTTP clients`]: daemon }).map(
        ([name, { times, rate }]) => [
          name,
          ...[rate, rate / stdio.rate, median(times), percentile(times, 99)].map(figure),
        ],
      ),
    );
  });
}
