import path from "node:path";
import { median, timed } from "./measure.ts";
import { command } from "./servers.ts";
import { printWorstCases, type Specimen } from "./worst-cases.ts";

/** A question is asked again until it has taken this long in all. */
const REPEAT_FOR_MS = 200;

type Commands = Record<string, string[]>;

export function questions(specimen: Specimen): Commands {
  const { name, observation, head, rareWord, commonWord, character } = specimen;
  return {
    "--version": ["--version"],
    "query RARE": ["query", rareWord],
    "query COMMON": ["query", commonWord],
    "query CHARACTER --as-of 1": ["query", character, "--as-of", "1"],
    "query CHARACTER --by NOBODY": ["query", character, "--by", "nobody"],
    "query --min-confidence 1": ["query", "--min-confidence", "1"],
    "query --subject": ["query", "--subject", name],
    "query --limit 0": ["query", "--limit", "0"],
    why: ["why", observation],
    log: ["log"],
    "log --subject": ["log", "--subject", name],
    "log --since 1h --by NOBODY": ["log", "--since", "1h", "--by", "nobody"],
    payload: ["payload", "1"],
    "diff 0": ["diff", "0"],
    "diff LAST": ["diff", String(head - 1)],
    subjects: ["subjects"],
    stats: ["stats"],
    stores: ["stores"],
    lint: ["lint"],
    conflicts: ["conflicts"],
    export: ["export"],
    verify: ["verify"],
  };
}

/** In an order in which each finds something to do. */
export function changes({ home, name, entity, observation, head }: Specimen): Commands {
  const copy = path.join(home, "copy.backup");
  return {
    assert: ["assert", name, "Was measured"],
    "undo SEQ": ["undo", String(head + 1), "--yes"],
    supersede: ["supersede", observation, "Was corrected"],
    "trust WEIGHT": ["trust", "--asserter", "import", "2"],
    "retract ENTITY": ["retract", entity],
    "reinstate ENTITY": ["reinstate", entity],
    erase: ["erase", observation, "--yes"],
    "undo --since 1 --dry-run": ["undo", "--since", "1", "--dry-run"],
    backup: ["backup", copy],
    restore: ["restore", copy, "--store", "restored"],
    rebuild: ["rebuild"],
  };
}

/** Times the operator's commands, each as a whole process. */
export function benchCommands(size: number, seed: number): Promise<void> {
  return printWorstCases(size, seed, async (specimen) => {
    const times = new Map<string, number>();
    const timeEach = async (commands: Commands, repeatForMs: number): Promise<void> => {
      for (const [row, args] of Object.entries(commands)) {
        const runs: number[] = [];
        const end = performance.now() + repeatForMs;
        do runs.push(await timed(() => command(specimen.home, ...args)));
        while (performance.now() < end);
        times.set(`\`${row}\``, median(runs));
      }
    };
    await timeEach(questions(specimen), REPEAT_FOR_MS);
    await timeEach(changes(specimen), 0);
    return { Commands: times };
  });
}
