import { spawn, spawnSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { skipLoudly } from "./absent.ts";
import { PROGRAM, type User } from "./program.ts";

// Node cannot open a pseudo-terminal by itself.
const ON_A_PTY = `
import os, pty, sys
size = "stty cols %s rows 50; exec \\"$@\\"" % sys.argv[1]
sys.exit(os.waitstatus_to_exitcode(pty.spawn(["sh", "-c", size, "sh", *sys.argv[2:]])))`;

/** Skips a test loudly where there is no Python to open a terminal with, or fails it in CI. */
export function needTerminal(context) {
  if (spawnSync("python3", ["-c", "import pty, termios"]).status === 0) return;
  skipLoudly(context, "python3 with its pty module is absent");
}

/** Runs the program on a real terminal. Each answer's keys are typed once its cue has appeared. */
export function onTerminal(
  user: User,
  args: string[],
  { columns = 100, env = {}, answers = [] as [cue: string, keys: string][] } = {},
) {
  const command = ["-c", ON_A_PTY, columns, process.execPath, PROGRAM, ...args].map(String);
  const child = spawn("python3", command, { env: { ...user.env, TERM: "xterm-256color", ...env } });
  onTestFinished(() => void child.kill());
  const waiting = [...answers];
  let [screen, answered] = ["", 0];
  child.stdout.setEncoding("utf8").on("data", (data) => {
    screen += data;
    if (waiting.length === 0 || !screen.includes(waiting[0][0], answered)) return;
    answered = screen.length;
    child.stdin.write(waiting.shift()[1]);
  });
  return new Promise<{ status: number | null; screen: string }>((resolve) =>
    child.on("close", (status) => resolve({ status, screen: screen.replaceAll("\r\n", "\n") })),
  );
}
