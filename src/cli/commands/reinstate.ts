import { Failure } from "../../../ledger/failure.ts";
import { operator, type Typed } from "../../operator.ts";
import type { Cli } from "../cli.ts";
import { report } from "../report.ts";

type Options = Typed<{ subject?: string }>;

export async function run(cli: Cli, id: string | undefined, options: Options): Promise<void> {
  if ((id === undefined) === (options.subject === undefined)) {
    throw new Failure("usage", "Give either a claim's id or --subject NAME.");
  }
  report(cli, await operator.reinstate(await cli.existingStore(), { id, ...options }));
}
