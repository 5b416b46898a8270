import { operator, type Typed } from "../../operator.ts";
import type { Cli } from "../cli.ts";
import { report } from "../report.ts";

export async function run(cli: Cli, id: string, options: Typed): Promise<void> {
  report(cli, await operator.retract(await cli.existingStore(), { id, ...options }));
}
