import { attributeRule } from "./attribute.ts";
import { type Clause, clausesOf, wordsOf } from "./clause.ts";
import { type Clash, Docket } from "./docket.ts";
import { negationRule } from "./negation.ts";
import { stateRule } from "./state.ts";
import { singleNouns } from "./vocabulary/attributes.ts";

export interface Saying {
  readonly content: string;
  /** For a relation: its target; `content` is then the relation type. */
  readonly object?: string | null;
}

export interface Contradiction<T> {
  readonly claims: readonly [T, T];
  readonly reason: string;
}

/**
 * The pairs among one entity's claims, given oldest first, that cannot both hold. A claim is
 * paired with the newest that it contradicts on a topic, so time and output are linear. Given
 * `about`, it looks only into the topics of those claims.
 */
export function findContradictions<T extends Saying>(
  subject: string,
  claims: readonly T[],
  about?: readonly T[],
): Contradiction<T>[] {
  if (claims.length < 2) return [];
  const name = wordsOf(subject.replaceAll("_", " "));
  const clausesIn = (claim: T): Clause[] => clausesOf(sentenceOf(claim), name);
  const wanted = about?.flatMap(clausesIn);
  if (wanted?.length === 0) return [];
  // Where several rules see one pair, the earliest gives the reason.
  const dockets = [
    new Docket(negationRule, wanted),
    new Docket(attributeRule, wanted),
    new Docket(stateRule, wanted),
  ];
  claims.forEach((claim, position) => {
    for (const clause of clausesIn(claim)) {
      for (const docket of dockets) docket.file(position, clause);
    }
  });

  const pairs = new Map<number, Clash>();
  for (const clash of dockets.flatMap((docket) => [...docket.clashes()])) {
    const pair = clash.older * claims.length + clash.newer;
    if (!pairs.has(pair)) pairs.set(pair, clash);
  }
  return [...pairs.values()]
    .sort((a, b) => a.older - b.older || a.newer - b.newer)
    .map(({ older, newer, reason }) => ({
      claims: [claims[older], claims[newer]] as [T, T],
      reason,
    }));
}

/** A relation reads as an observation would, so that either can contradict the other. */
function sentenceOf({ content, object }: Saying): string {
  if (object == null) return content;
  const verb = content.replace(/(?<=[a-z])(?=[A-Z])|[_-]/g, " ").toLowerCase();
  const isLabel = verb.startsWith("has ") || singleNouns.has(verb);
  return isLabel ? `${verb}: ${object}` : `${verb} ${object}`;
}
