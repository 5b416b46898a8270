import { homedir } from "node:os";
import { isAbsolute, join, posix, resolve } from "node:path";
import { parseArgs } from "node:util";
import untildify from "untildify";
import { Failure } from "../../ledger/failure.ts";
import { type Command, programOf } from "./command.ts";
import type { Graph } from "./graph.ts";
import { IMAGE } from "./launch.ts";
import { isFile } from "./paths.ts";

const DIST = "/app/dist";

/** PowerShell has no `<`, and its `>` may re-encode what passes through. */
export const WHICH_SHELL: string = process.platform === "win32" ? " in cmd, not PowerShell" : "";

interface Mount {
  readonly source: string;
  readonly target: string;
}

/** A bind mount leads to the graph. From a volume or a container, the user has to copy it. */
export function dockerGraph(command: Command): Graph {
  const { mounts, named } = optionsOf(command);
  const names = named ? [named] : ["memory.jsonl", "memory.json"];
  const paths = names.map((name) => posix.resolve(DIST, name));
  const reached = mounts
    .toSorted((a, b) => b.target.length - a.target.length)
    .flatMap((mount) => paths.map((path) => ({ mount, rest: posix.relative(mount.target, path) })))
    .filter(({ rest }) => !rest.startsWith(".."));
  const onHost = reached
    .filter(({ mount }) => isAbsolute(mount.source) || /^[.~]/.test(mount.source))
    .map(({ mount, rest }) => resolve(command.cwd ?? "", untildify(mount.source), rest));
  const file = onHost.find(isFile) ?? onHost[0];
  if (file) return { file, direct: true, notes: [] };
  return copiedGraph(command, reached[0]?.mount, paths);
}

function copiedGraph(command: Command, volume: Mount | undefined, paths: string[]): Graph {
  const docker = programOf(command.command);
  const image = command.args.find((arg) => IMAGE.test(arg));
  const file = join(homedir(), `${volume?.source ?? "mcp-memory"}.docker.jsonl`);
  const shell = volume
    ? `${docker} run -i --rm -v ${volume.source}:${volume.target} --entrypoint sh ${image} -c`
    : `${docker} exec -i CONTAINER sh -c`;
  const where = volume ? `the Docker volume ${volume.source}` : "its running container";
  if (!isFile(file)) {
    const read = paths.map((path) => `cat ${path}`).join(" || ");
    throw new Failure(
      "blocked",
      `Its graph is in ${where}. Copy it out${WHICH_SHELL}, then run claimbook swap again:\n` +
        `  ${shell} "${read}" > "${file}"`,
    );
  }
  return {
    file,
    direct: false,
    notes: [`This file is a copy: later writes to ${where} arrive only if you copy it again.`],
    copyBack: `${shell} "${["tee", ...paths].join(" ")} >/dev/null" < "${file}"`,
  };
}

function optionsOf({ args, env }: Command): { mounts: Mount[]; named?: string } {
  const list = { type: "string", multiple: true } as const;
  const { values } = parseArgs({
    args,
    strict: false,
    options: { volume: { ...list, short: "v" }, env: { ...list, short: "e" }, mount: list },
  });
  const all = (name: keyof typeof values): string[] => [values[name] ?? []].flat().map(String);
  const volumes = all("volume").map((volume) => {
    const [, source = "", target = volume] = /^(.+):(\/[^:]*)/.exec(volume) ?? [];
    return { source, target };
  });
  const mounts = all("mount").map((mount) => ({
    source: /(?:source|src)=([^,]+)/.exec(mount)?.[1] ?? "",
    target: /(?:target|destination|dst)=([^,]+)/.exec(mount)?.[1] ?? "",
  }));
  const variable = all("env").findLast((pair) => /^MEMORY_FILE_PATH(=|$)/.test(pair));
  return {
    mounts: [...volumes, ...mounts].filter(({ source }) => source),
    named: variable && (variable.split("=")[1] ?? env.MEMORY_FILE_PATH),
  };
}
