import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Graph } from "../ledger/graph.ts";
import { escaped, type Style, say, styled } from "../src/cli/terminal.ts";

const PROGRAM = path.join(import.meta.dirname, "../dist/claimbook.js");
const REFERENCE = fileURLToPath(
  import.meta.resolve("@modelcontextprotocol/server-memory/dist/index.js"),
);
const LONGEST_CALL_SHOWN = 200;

export interface Agent {
  /** Shows a tool call, makes it, and returns its structured content. */
  call<Result>(tool: string, args?: Record<string, unknown>): Promise<Result>;
}

function show(style: Style, text: string): void {
  process.stdout.write(`\n${styled(style, escaped(text), process.stdout)}\n`);
}

export const narrate: (text: string) => void = say;

export function heading(text: string): void {
  show("bold", `── ${text} `.padEnd(Math.min(process.stdout.columns || 80, 100), "─"));
}

export function confirm(text: string): void {
  show("green", `✓ ${text}`);
}

/** A scratch home in which agents and the operator work on one graph file, in plain view. */
export class Stage {
  readonly file: string;
  readonly #home = fs.mkdtempSync(path.join(os.tmpdir(), "claimbook-tour-"));
  readonly #clients: Client[] = [];

  constructor(file: string) {
    this.file = file;
  }

  async agent(name: string): Promise<Agent> {
    const client = await this.#connect(name, [PROGRAM, "serve", "--write", "--store", "default"], {
      CLAIMBOOK_HOME: this.#home,
      MEMORY_FILE_PATH: this.file,
    });
    return {
      async call<Result>(tool: string, args?: Record<string, unknown>): Promise<Result> {
        const json = JSON.stringify(args) ?? "";
        const shown =
          json.length > LONGEST_CALL_SHOWN ? `${json.slice(0, LONGEST_CALL_SHOWN)}…` : json;
        show("magenta", `${name}> ${tool} ${shown}`.trim());
        const result = await client.callTool({ name: tool, arguments: args ?? {} });
        if (result.isError) throw new Error(`${tool} failed: ${JSON.stringify(result.content)}`);
        return result.structuredContent as Result;
      },
    };
  }

  /** What the reference makes of a copy of the file, if it can read it. */
  async referenceGraph(): Promise<Graph | undefined> {
    const copy = path.join(this.#home, "memory.jsonl");
    fs.copyFileSync(this.file, copy);
    const client = await this.#connect("tour", [REFERENCE], { MEMORY_FILE_PATH: copy });
    const result = await client.callTool({ name: "read_graph", arguments: {} }).catch(() => {});
    return result?.structuredContent as Graph | undefined;
  }

  /** Shows one of the operator's commands, and lets it print to the terminal. */
  run(...args: string[]): void {
    show("cyan", `$ claimbook ${args.join(" ")}`);
    this.#command(args, "inherit");
  }

  /** Runs a command unseen, for its JSON. */
  ask<Result>(...args: string[]): Result {
    return JSON.parse(this.#command(["--json", ...args], "pipe"));
  }

  async close(): Promise<void> {
    await Promise.all(this.#clients.map((client) => client.close()));
    // Windows keeps a file for as long as a server that is ending has it open.
    await fs.promises.rm(this.#home, { recursive: true, maxRetries: 5 });
  }

  async #connect(name: string, args: string[], env: Record<string, string>): Promise<Client> {
    const client = new Client({ name, version: "1.0" });
    this.#clients.push(client);
    const command = process.execPath;
    await client.connect(new StdioClientTransport({ command, args, env, stderr: "ignore" }));
    return client;
  }

  #command(args: string[], output: "inherit" | "pipe"): string {
    // The user's own variables must not lead a command to their real stores.
    const harmless = Object.entries(process.env).filter(
      ([name]) => !/^(CLAIMBOOK_|MEMORY_FILE_PATH$)/.test(name),
    );
    const { status, stdout, stderr } = spawnSync(process.execPath, [PROGRAM, ...args], {
      env: { ...Object.fromEntries(harmless), CLAIMBOOK_HOME: this.#home },
      stdio: ["ignore", output, "pipe"],
      encoding: "utf8",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    if (status !== 0) throw new Error(stderr.trim());
    return stdout;
  }
}
