import { Phrasebook, wordSet } from "./phrasebook.ts";
import {
  copulas,
  fillers,
  hedges,
  paraphrases,
  pastTenses,
  prepositions,
  selfNames,
} from "./vocabulary/grammar.ts";

export interface Word {
  /** As it was written. */
  readonly text: string;
  readonly lower: string;
  /** The same for all inflections, and empty for a filler. */
  readonly stem: string;
}

export type Clause = readonly Word[];

/** Longer texts are prose, which rules misread. The bound also keeps every pattern cheap. */
export const LONGEST_TEXT = 240;

const WORD = /[^\s,:=()"“”`*!?]+(?:[,:](?=[\d/])[^\s,:=()"“”`*!?]+)*|[,:=(?]/g;
const CLAUSE_END = /[.;!](?: |$)(?<!\b(?:[DM]r|Mr?s|Prof|St|e\.g|vs)\. )|,? but /;
const REMARK = /[,(]? ?\b(?:because|since|due to|instead of|rather than|which|where|so that) .*/i;
const NOT = /\b(?:can['’]?t|cannot|won['’]t)\b|n['’]t\b/gi;
const JOINT = /['’]s\b|-(?<=[a-z\d]-)(?=[a-z])(?!\S*[@/\d])/gi;
const ENDING = /(?<=[a-z]{2})(?:ings?|(?<!e)ed|es|e|(?<!s)s)$/;

const paraphrasebook = new Phrasebook(Object.entries(paraphrases));
const predicating = new Set([...copulas, ...wordSet("prefers uses wants")]);

export function stemOf(lower: string): string {
  const stem = /[aeiouy]/.test(lower) ? lower.replace(ENDING, "") : lower;
  if (stem.length < 4) return stem;
  if (stem.endsWith("i")) return `${stem.slice(0, -1)}y`;
  return stem.at(-1) === stem.at(-2) && /[a-z]$/.test(stem) ? stem.slice(0, -1) : stem;
}

export function wordOf(text: string, lower: string = text.toLowerCase()): Word {
  return { text, lower, stem: fillers.has(lower) ? "" : stemOf(lower) };
}

export function wordsOf(text: string): Word[] {
  const plain = text
    .slice(0, LONGEST_TEXT)
    .replace(NOT, (not) => (/^c/i.test(not) ? "can not" : " not"))
    .replace(/\bnon-/gi, "non")
    .replace(JOINT, " ");
  const words = (plain.match(WORD) ?? []).map((word) => wordOf(word));
  for (const { start, end, meaning } of paraphrasebook.scan(words).reverse()) {
    words.splice(start, end - start, wordOf(textOf(words.slice(start, end)), meaning));
  }
  return words;
}

/** What a text states outright about the entity called `subject`, less the subject's name. */
export function clausesOf(text: string, subject: Clause): Clause[] {
  if (text.length > LONGEST_TEXT) return [];
  return text
    .split(CLAUSE_END)
    .map((clause) => withoutSubject(wordsOf(clause.replace(REMARK, "")), subject))
    .filter((clause) => clause.length > 0 && !isAside(clause) && !isHedged(clause));
}

function withoutSubject(clause: Clause, subject: Clause): Clause {
  const start = clause[0]?.lower === "the" ? 1 : 0;
  let end = start;
  while (end < clause.length && clause[end]?.lower === subject[end - start]?.lower) end++;
  if (start === 1 && selfNames.has(clause[end]?.lower ?? "")) end++;
  return clause.slice(clause[end]?.lower === ":" ? start : end);
}

/** "(default: true)" belongs to the sentence before it, and says nothing alone. */
function isAside(clause: Clause): boolean {
  return clause[0]?.lower === "(";
}

function isHedged(clause: Clause): boolean {
  const usedTo = clause[0]?.lower === "used" && clause[1]?.lower === "to";
  return usedTo || mentions(clause, hedges);
}

export function mentions(clause: Clause, words: ReadonlySet<string>): boolean {
  return clause.some((word) => words.has(word.lower));
}

/** "The API is public" says what it is. "Has a public API" leaves room for a private one. */
export function isPredicate(clause: Clause, start: number, end: number): boolean {
  const next = clause[end];
  if (!next?.stem || prepositions.has(next.lower)) return true;
  if (mentions(clause.slice(0, start + 1), predicating)) return true;
  const isMainVerb = clause.findIndex((word) => word.stem) === start;
  return isMainVerb && (clause[start]?.lower.endsWith("s") ?? false);
}

export function isPast({ lower }: Word): boolean {
  return pastTenses.has(lower) || (lower.length > 3 && /[^e]ed$/.test(lower));
}

export function isName({ text }: Word): boolean {
  return /^\p{Lu}|^\p{Ll}\p{Lu}|[./]\p{L}|-\d/u.test(text);
}

export function stemsOf(words: Clause): string[] {
  return words.map((word) => word.stem).filter((stem) => stem !== "");
}

/** Equal for sayings that differ only in word order, inflection and fillers. */
export function topicOf(words: Clause): string {
  return stemsOf(words).sort().join(" ");
}

export function textOf(words: Clause): string {
  return words
    .map((word) => word.text)
    .join(" ")
    .replaceAll(" ,", ",");
}

/** The words before the first one, from `start` on, that `isEnd`. */
export function upTo(words: Clause, isEnd: (word: Word) => boolean, start = 0): Clause {
  const end = words.findIndex((word, i) => i >= start && isEnd(word));
  return end < 0 ? words : words.slice(0, end);
}
