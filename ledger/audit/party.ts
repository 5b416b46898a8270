import type { Actor } from "../entry.ts";
import { ASSERTERS, type Asserter } from "../trust.ts";

export interface Speaker {
  readonly asserted_by: Asserter;
  readonly client?: Actor["client"] | null;
  readonly token?: Actor["token"] | null;
}

/** An asserter's name means that asserter alone: a client that calls itself "operator" is not one. */
export function isAsserter(name: string): boolean {
  return Object.hasOwn(ASSERTERS, name.toLowerCase());
}

/** The shortest name that `--by` takes for an actor. */
export function partyOf({ client, token, asserted_by }: Speaker): string {
  return [client, token].find((name) => name && !isAsserter(name.trim())) ?? asserted_by;
}
