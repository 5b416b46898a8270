import type { ClaimView } from "../ledger/claims.ts";
import { figure, inScratch, printMarkdown } from "./measure.ts";
import { command } from "./servers.ts";
import { makeStore, SHAPES, type Shape } from "./shaped-stores.ts";
import { Workload } from "./workload.ts";

/** A shaped store, and what there is to ask about in it. */
export interface Specimen {
  readonly home: string;
  /** The odd entity's name and id, and the id of its oldest observation. */
  readonly name: string;
  readonly entity: string;
  readonly observation: string;
  /** The last entry. */
  readonly head: number;
  readonly rareWord: string;
  readonly commonWord: string;
  readonly character: string;
}

export function specimenOf(home: string, shape: Shape, workload: Workload): Specimen {
  const { name, spell = (text) => text } = shape;
  const claims: ClaimView[] = JSON.parse(
    command(home, "query", "--json", "--subject", name, "--limit", "0"),
  );
  const oldest = (kind: string): string => claims.findLast((each) => each.kind === kind)?.id ?? "";
  return {
    home,
    name,
    entity: oldest("entity"),
    observation: oldest("observation"),
    head: JSON.parse(command(home, "stats", "--json")).entries,
    rareWord: spell(workload.rareWord()),
    commonWord: spell("budget"),
    character: spell("re").charAt(0),
  };
}

/** Milliseconds by row, in tables by title. */
export type Timings = Record<string, ReadonlyMap<string, number>>;

/** Measures on each shape, and prints each row on the usual store and where it was slowest. */
export async function printWorstCases(
  size: number,
  seed: number,
  measure: (specimen: Specimen) => Promise<Timings>,
): Promise<void> {
  const byShape = new Map<string, Timings>();
  for (const [shapeName, make] of Object.entries(SHAPES)) {
    const workload = new Workload(size, seed);
    const shape: Shape = make(workload, size);
    await inScratch(async (home) => {
      await makeStore(home, shape);
      byShape.set(shapeName, await measure(specimenOf(home, shape, workload)));
    });
  }
  for (const [title, usual] of Object.entries(byShape.get("usual") ?? {})) {
    const rows = [...usual].map(([row, time]) => {
      const [shapeName, worst] = [...byShape]
        .map(([each, timings]) => [each, timings[title]?.get(row) ?? 0] as const)
        .reduce((slowest, each) => (each[1] > slowest[1] ? each : slowest));
      return [row, figure(time), figure(worst), shapeName];
    });
    const head = ["", "usual store, ms", "slowest, ms", "on the shape"];
    printMarkdown(`${title}, at ${figure(size)} observations`, head, rows);
  }
}
