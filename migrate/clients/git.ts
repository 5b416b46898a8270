import { spawnSync } from "node:child_process";
import { basename, dirname, resolve } from "node:path";
import { realPath } from "./paths.ts";

export function isTracked(file: string): boolean {
  const real = realPath(file);
  return git(dirname(real), "--literal-pathspecs", "ls-files", "--", basename(real)) !== undefined;
}

export function repositoryOf(folder: string): string | undefined {
  const root = git(folder, "rev-parse", "--show-toplevel");
  return root && resolve(root);
}

/** No git, no repository and no match all print nothing, and all mean the same here. */
function git(folder: string, ...args: string[]): string | undefined {
  // Windows looks for a program in the working folder first, and a project may hold a git.exe.
  const options = { cwd: dirname(process.execPath), encoding: "utf8" } as const;
  return spawnSync("git", ["-C", folder, ...args], options).stdout?.trim() || undefined;
}
