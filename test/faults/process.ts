import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import type { Wire } from "./wire.ts";

const PROGRAM = path.resolve(import.meta.dirname, "../../dist/claimbook.js");

/** The system calls by which a store's files change. `?` marks one that some machines lack. */
const CHANGES = "pwrite64,fsync,ftruncate,?unlink,?link,unlinkat,linkat";

/** The nth system call of one kind that a thread makes, or the nth such message on the wire. */
export interface Point {
  readonly call: string;
  readonly nth: number;
  readonly file: string;
}

export interface Fault {
  readonly killAt?: Point;
  /** Postgres crashes at this message. */
  readonly crashAt?: Point;
  /** Whether it then starts only once the program has ended. */
  readonly staysDown?: boolean;
  /** Every write fails from this one on, as on a full disk. */
  readonly fullAt?: Point;
  /** No file can grow past this many bytes. */
  readonly fileSize?: number;
  readonly steppingClock?: boolean;
}

/** A home folder, and its way to Postgres if its stores are there. */
export interface Machine {
  readonly home: string;
  readonly wire?: Wire;
}

/** The built program under strace, which brings the fault about and notes what was reached. */
export function start({ home, wire }: Machine, args: unknown[], fault: Fault) {
  const { killAt, crashAt, staysDown, fullAt, fileSize, steppingClock } = fault;
  const isOnWire = killAt?.file === "wire";
  const trace = `${home}.trace`;
  const command = [
    // With -D the program itself is our child, so signals and its exit status are its own.
    ...["-D", "-qq", "-y", "-s0", "-o", trace, `--trace=${CHANGES}`],
    // Only the daemon writes from other threads, and following them all is slow.
    args.includes("--http") && "-f",
    killAt && !isOnWire && `--inject=${killAt.call}:signal=KILL:when=${killAt.nth}`,
    fullAt && `--inject=pwrite64:error=ENOSPC:when=${fullAt.nth}+`,
    fileSize && ["prlimit", `--fsize=${fileSize}`],
    process.execPath,
    steppingClock && ["--require", path.join(import.meta.dirname, "stepping-clock.cjs")],
    [PROGRAM, ...args.map(String)],
  ];
  const env = { PATH: process.env.PATH, CLAIMBOOK_HOME: home, CLAIMBOOK_DATABASE_URL: wire?.url };
  const child = spawn("strace", command.flat().filter(Boolean), { env });
  const hang = setTimeout(() => child.kill("SIGABRT"), 120_000).unref();
  const said = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (data) => (said[name] += data));
  child.stdin.on("error", () => {});
  let hasCrashed = false;
  const messages = wire?.watch(isOnWire ? killAt : crashAt, async () => {
    if (isOnWire) return child.kill("SIGKILL");
    hasCrashed = true;
    await wire.cluster.stop();
    return staysDown || wire.cluster.start();
  });
  const ended = once(child, "close").then(async ([status, signal]) => {
    clearTimeout(hang);
    const points = [...pointsIn(fs.readFileSync(trace, "utf8")), ...((await messages?.()) ?? [])];
    if (hasCrashed && staysDown) await wire.cluster.start();
    return { ...said, status, signal, hasCrashed, points };
  });
  return { child, ended };
}

export function run(machine: Machine, args: unknown[], fault: Fault, input?: string) {
  const { child, ended } = start(machine, args, fault);
  child.stdin.end(input);
  return ended;
}

export type Ending = Awaited<ReturnType<typeof run>>;

function pointsIn(trace: string): Point[] {
  const made = new Map<string, number>();
  return [...trace.matchAll(/^(\d*) *(\w+)\(.*?[<"](\/[^>"]*)/gm)].map(([, thread, call, file]) => {
    const nth = (made.get(thread + call) ?? 0) + 1;
    made.set(thread + call, nth);
    return { call, nth, file };
  });
}
