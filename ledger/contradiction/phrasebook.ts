interface Entry<M> {
  readonly words: readonly string[];
  readonly meaning: M;
}

export interface Found<M> {
  readonly start: number;
  readonly end: number;
  readonly meaning: M;
}

type Sentence = readonly { readonly lower: string }[];

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/));
}

/** Commas part phrases and bars part choices: "works at|for, employed by" is three phrases. */
function spellOut(phrases: string): string[][] {
  return phrases.split(",").flatMap((phrase) => {
    let spellings: string[][] = [[]];
    for (const slot of phrase.trim().split(/\s+/)) {
      spellings = spellings.flatMap((head) => slot.split("|").map((word) => [...head, word]));
    }
    return spellings;
  });
}

/** Finds phrases in a sentence at the cost of one look-up a word, however many it knows. */
export class Phrasebook<M> {
  readonly #byFirstWord = new Map<string | undefined, Entry<M>[]>();

  constructor(meanings: Iterable<readonly [M, string]>) {
    for (const [meaning, phrases] of meanings) {
      for (const words of spellOut(phrases)) {
        const entries = [...(this.#byFirstWord.get(words[0]) ?? []), { words, meaning }];
        entries.sort((a, b) => b.words.length - a.words.length);
        this.#byFirstWord.set(words[0], entries);
      }
    }
  }

  /** Every meaning of the longest phrase that begins at `start`. */
  at(sentence: Sentence, start: number): Found<M>[] {
    const found: Found<M>[] = [];
    for (const { words, meaning } of this.#byFirstWord.get(sentence[start]?.lower) ?? []) {
      const end = start + words.length;
      if (end < (found[0]?.end ?? 0)) break;
      if (words.every((word, i) => sentence[start + i]?.lower === word)) {
        found.push({ start, end, meaning });
      }
    }
    return found;
  }

  /** The meanings of all phrases in the sentence, from left to right and without overlaps. */
  scan(sentence: Sentence): Found<M>[] {
    const found: Found<M>[] = [];
    for (let i = 0; i < sentence.length; i = Math.max(i + 1, found.at(-1)?.end ?? 0)) {
      if (this.#byFirstWord.has(sentence[i]?.lower)) found.push(...this.at(sentence, i));
    }
    return found;
  }
}
