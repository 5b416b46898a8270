import { operator, type Typed } from "../../operator.ts";
import type { Cli } from "../cli.ts";
import { report } from "../report.ts";
import { warn } from "../terminal.ts";

type Options = Typed<{ type?: string }>;

export async function run(
  cli: Cli,
  subject: string,
  text: string,
  options: Options,
): Promise<void> {
  const done = await operator.assert(await cli.store(), { subject, text, ...options });
  report(cli, done, done.result);
  if (done.total === 0)
    warn(`Claim ${done.result.id} said so already, and now has your citation too.`);
  const isNewEntity = done.changes.some(({ kind }) => kind === "entity");
  if (!isNewEntity && options.type !== undefined) {
    warn("The entity existed, and keeps its type. `claimbook supersede ID TYPE` changes that.");
  }
}
