import fs from "node:fs";
import path from "node:path";
import type { Db } from "../../../ledger/db.ts";
import { Failure } from "../../../ledger/failure.ts";
import { isInUse, MOST_WEIGHT, trustRules } from "../../../ledger/operator/trust-rules.ts";
import { TRUST_SCOPES, type TrustScope } from "../../../ledger/trust.ts";
import { operator } from "../../operator.ts";
import type { Cli } from "../cli.ts";
import { report } from "../report.ts";
import { printTable } from "../table.ts";
import { warn } from "../terminal.ts";

type Options = Partial<Record<TrustScope | "reason", string>>;

export async function run(cli: Cli, typed: string | undefined, options: Options): Promise<void> {
  const [scope, ...others] = TRUST_SCOPES.filter((each) => options[each] !== undefined);
  if (scope === undefined && typed === undefined) return list(cli);
  if (scope === undefined || typed === undefined || others.length > 0) {
    throw new Failure(
      "usage",
      "Give a weight and one of --asserter, --client, --token, --source and --import.",
    );
  }
  const weight = weightOf(typed);
  const given = options[scope] ?? "";
  const store = await cli.store();
  const name = scope === "source" ? await store.read((db) => sourceOf(db, given)) : given;
  const done = await operator.trust(store, { scope, name, weight, reason: options.reason });
  report(cli, done, { scope, name, weight });
  if (!done.result && weight !== null)
    warn(`No claim so far has the ${scope} "${name}". \`claimbook stats\` lists the names in use.`);
}

/** A source is a label, or an imported file's absolute path, which may be given as a relative one. */
function sourceOf(db: Db, given: string): string {
  const file = path.resolve(given);
  if (isInUse(db, "source", given)) return given;
  return isInUse(db, "source", file) || fs.existsSync(given) ? file : given;
}

function weightOf(typed: string): number | null {
  if (typed === "default") return null;
  const weight = Number(typed);
  if (typed.trim() !== "" && weight >= 0 && weight <= MOST_WEIGHT) return weight;
  throw new Failure(
    "usage",
    `A weight is a number from 0 to ${MOST_WEIGHT}, or "default" to remove a rule.`,
  );
}

async function list(cli: Cli): Promise<void> {
  const store = await cli.store();
  const rules = await store.read(trustRules);
  if (!(await store.exists())) await cli.warnOfNothing(store, "No weight is set");
  cli.print(rules, () =>
    printTable(rules, [
      { title: "for", value: ({ scope }) => scope },
      { title: "name", value: ({ name }) => name, wraps: true },
      { title: "weight", value: ({ weight }) => String(weight) },
      { title: "set by", value: ({ entry }) => (entry === null ? "default" : `entry ${entry}`) },
    ]),
  );
}
