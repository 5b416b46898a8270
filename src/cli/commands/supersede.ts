import { operator, type Typed } from "../../operator.ts";
import type { Cli } from "../cli.ts";
import { report } from "../report.ts";

export async function run(cli: Cli, id: string, text: string, options: Typed): Promise<void> {
  const done = await operator.supersede(await cli.existingStore(), { id, text, ...options });
  report(cli, done, done.result);
}
