import type { Db } from "../db.ts";
import { isAsserter } from "./party.ts";

// SQL conditions for `--by`, whose value is bound as `@by`.

export function isEntryBy(by: string): string {
  const fields = isAsserter(by) ? ["asserted_by"] : ["client", "token", "connection", "user"];
  return `@by COLLATE NOCASE IN (${fields.map((field) => `actor ->> '${field}'`).join(", ")})`;
}

/** For the claim `c`, whose first origin is `o`. Only a connection or a user needs the entries. */
export function isClaimBy(db: Db, by: string): string {
  if (isAsserter(by)) return "o.asserter = lower(@by)";
  const isOriginBy = "@by COLLATE NOCASE IN (o.client, o.token)";
  if (db.has(`SELECT 1 FROM origins o WHERE ${isOriginBy}`, { by })) return isOriginBy;
  return `+c.entry IN (SELECT seq FROM entries WHERE ${isEntryBy(by)})`;
}
