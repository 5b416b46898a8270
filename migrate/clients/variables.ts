import { homedir } from "node:os";
import { basename, sep } from "node:path";
import type { Syntax } from "./clients.ts";

const PATTERNS: Record<Syntax, RegExp> = {
  editor: /\$\{(?:env:)?([^}]+)\}()/g,
  braced: /\$\{(\w+)(?::-([^}]*))?\}/g,
  bare: /\$(\w+)()/g,
  percent: /%(\w+)%()/g,
};

/** Fills in variables as a client would. One whose value cannot be known here stays as written. */
export function expand(text: string, syntaxes: readonly Syntax[], project?: string): string {
  const values: Record<string, string | undefined> = {
    userHome: homedir(),
    pathSeparator: sep,
    "/": sep,
    workspaceFolder: project,
    workspaceRoot: project,
    workspaceFolderBasename: project && basename(project),
    CLAUDE_PROJECT_DIR: project,
    PWD: project,
  };
  // Windows finds a variable in any letter case, but only in `process.env` itself and not in a copy.
  const fill = (written: string, name: string, fallback: string | undefined): string =>
    (name in values ? values : process.env)[name] || fallback || written;
  return syntaxes.reduce((filled, syntax) => filled.replace(PATTERNS[syntax], fill), text);
}

/** The first variable that `expand` had to leave in a text. */
export function unexpanded(text: string, syntaxes: readonly Syntax[]): string | undefined {
  return syntaxes.flatMap((syntax) => text.match(PATTERNS[syntax]) ?? [])[0];
}
