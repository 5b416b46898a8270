import { entryAt } from "../chain.ts";
import type { Db } from "../db.ts";
import { type Origin, ruleWeight, SELECT_ORIGINS, weigh } from "../trust.ts";

// Confidences as they were just after the entry `@asOf`. `@reweighed` comes from `reweighedSince`.

/** The effective confidence of the origin `o`. */
export const EFFECTIVE_THEN = "coalesce(@reweighed ->> ('$.' || o.id), o.effective)";

/** That of the claim `c`, whose first origin is `o`: the best of the citations that it had. */
export const CONFIDENCE_THEN = `coalesce((
    SELECT max(${EFFECTIVE_THEN}) FROM citations CROSS JOIN origins o ON o.id = citations.origin
    WHERE claim = c.n AND citations.entry <= @asOf AND coalesce(withdrawn > @asOf, true)
  ), ${EFFECTIVE_THEN})`;

/** The origins whose trust rule has changed since an entry, with the confidence that each had. */
export function reweighedSince(db: Db, seq?: number): string {
  if (seq === undefined) return "{}";
  const weights = new Map<string, number | undefined>();
  const later = "SELECT entry FROM activity WHERE entry > ? AND counts ->> 'trust' ORDER BY entry";
  for (const effect of db.values<number>(later, seq).flatMap((each) => entryAt(db, each).effects)) {
    if (effect.op !== "trust" || weights.has(effect.scope + effect.name)) continue;
    weights.set(effect.scope + effect.name, effect.was ?? undefined);
  }
  const weightThen: typeof ruleWeight = (_, scope, name) =>
    weights.has(scope + name) ? weights.get(scope + name) : ruleWeight(db, scope, name);
  const reweighed: Record<number, number> = {};
  for (const origin of weights.size > 0 ? db.rows<Origin & { id: number }>(SELECT_ORIGINS) : []) {
    const { effective } = weigh(db, origin, weightThen);
    if (effective !== weigh(db, origin).effective) reweighed[origin.id] = effective;
  }
  return JSON.stringify(reweighed);
}
