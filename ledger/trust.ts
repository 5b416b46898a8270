import type { Db } from "./db.ts";
import { type Hash, sha256 } from "./hash.ts";

export const ASSERTERS = {
  operator: { confidence: 1, weight: 1, ceiling: 1 },
  "mcp:memory-compat": { confidence: 0.75, weight: 0.8, ceiling: 0.95 },
  "mcp:native": { confidence: 0.75, weight: 0.8, ceiling: 0.95 },
  import: { confidence: 0.35, weight: 1, ceiling: 0.95 },
} as const;

export type Asserter = keyof typeof ASSERTERS;

/** The label of every claim that an import was the first to assert. */
export const IMPORTED = "IMPORTED";

/** What a trust rule can be set for, the most specific first. */
export const TRUST_SCOPES = ["import", "source", "token", "client", "asserter"] as const;

export type TrustScope = (typeof TRUST_SCOPES)[number];

/** All that a citation's weight can depend on. Citations with the same origin share one row. */
export interface Origin {
  readonly asserter: Asserter;
  readonly client: string | null;
  readonly token: string | null;
  readonly source: Hash | null;
  readonly import: number | null;
  readonly confidence: number;
}

export interface Weighing {
  readonly weight: number;
  /** The rule that set the weight, unless it is the asserter's default. */
  readonly rule?: { readonly scope: TrustScope; readonly name: Hash };
  readonly ceiling: number;
  readonly effective: number;
}

export const SELECT_ORIGINS = `SELECT id, asserter, client, token, import, confidence,
  (SELECT lower(hex(hash)) FROM texts WHERE texts.id = origins.source) AS source FROM origins`;

export function ruleWeight(db: Db, scope: TrustScope, name: Hash): number | undefined {
  return db.value<number>("SELECT weight FROM trust WHERE scope = ? AND name = ?", scope, name);
}

export function weigh(db: Db, origin: Origin, weightOf = ruleWeight): Weighing {
  const { ceiling, weight: byDefault } = ASSERTERS[origin.asserter];
  // No rule reaches the operator, so no agent's claim can be weighted above the operator's.
  const found = origin.asserter === "operator" ? undefined : mostSpecificRule(db, origin, weightOf);
  const weight = found?.weight ?? byDefault;
  const effective = Math.min(Math.round(origin.confidence * weight * 1e6) / 1e6, ceiling);
  return { weight, rule: found?.rule, ceiling, effective };
}

function mostSpecificRule(
  db: Db,
  origin: Origin,
  weightOf: typeof ruleWeight,
): Pick<Weighing, "weight" | "rule"> | undefined {
  for (const scope of TRUST_SCOPES) {
    const value = origin[scope];
    if (value === null) continue;
    const name = scope === "source" ? String(value) : sha256(String(value));
    const weight = weightOf(db, scope, name);
    if (weight !== undefined) return { weight, rule: { scope, name } };
  }
  return undefined;
}

export function reweighOrigins(db: Db): void {
  for (const origin of db.rows<Origin & { id: number }>(SELECT_ORIGINS)) {
    db.run("UPDATE origins SET effective = ? WHERE id = ?", weigh(db, origin).effective, origin.id);
  }
}
