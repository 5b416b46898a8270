import type { Vector } from "./vector.ts";

// A vector's signs, eight to a byte, say roughly where it points, and are five times as quick to
// compare as the vector itself.

/** A row fills whole words, so that two can be compared 32 signs at a time. */
export function signBytes(dimensions: number): number {
  return 4 * Math.ceil(dimensions / 32);
}

export function writeSigns(vector: Vector, signs: Uint8Array, start: number): void {
  for (let i = 0, byte = 0, { length } = vector; i < length; i++) {
    byte = ((i & 7) === 0 ? 0 : byte) | (((vector[i] as number) >>> 31) << (i & 7));
    signs[start + (i >> 3)] = byte;
  }
}

/** For each byte of signs and each of its 256 values, how well those signs suit the vector. */
function agreements(vector: Vector): Int16Array {
  const table = new Int16Array(signBytes(vector.length) * 256);
  for (let entry = 0; entry < table.length; entry++) {
    // Each entry is an earlier one with one more sign set.
    const bit = 31 - Math.clz32(entry & 255);
    if (bit < 0) continue;
    table[entry] = (table[entry - (1 << bit)] as number) - (vector[(entry >> 8) * 8 + bit] ?? 0);
  }
  return table;
}

function estimate(table: Int16Array, signs: Uint8Array, rows: number): Int32Array {
  const estimates = new Int32Array(rows);
  const { length } = table;
  for (let row = 0, at = 0; row < rows; row++) {
    let sum = 0;
    for (let byte = 0; byte < length; byte += 256) {
      sum += table[byte + (signs[at++] as number)] as number;
    }
    estimates[row] = sum;
  }
  return estimates;
}

const SAMPLE = 2000;

/** About `wanted` of the first `rows` rows: those whose signs suit the vector best. */
export function shortlist(
  vector: Vector,
  signs: Uint8Array,
  rows: number,
  wanted: number,
): number[] {
  if (rows <= wanted) return Array.from({ length: rows }, (_, row) => row);
  const estimates = estimate(agreements(vector), signs, rows);
  const sample = new Int32Array(SAMPLE)
    .map((_, i) => estimates[Math.floor((i * rows) / SAMPLE)] as number)
    .sort();
  const least = sample[Math.floor(SAMPLE * (1 - wanted / rows))] as number;
  const listed: number[] = [];
  for (let row = 0; row < rows; row++) if ((estimates[row] as number) >= least) listed.push(row);
  return listed;
}

/** How many standard deviations a pair may lie from the usual count of differing signs. */
const LEEWAY = 4;

/**
 * The rows whose signs allow a cosine of `least` with one row, the likeliest first. Two vectors
 * differ in about that share of their signs which their angle is of a half turn.
 */
export function lookalikes(
  row: number,
  least: number,
  signs: Uint8Array,
  { rows, dimensions }: { rows: number; dimensions: number },
): number[] {
  const most = (dimensions * Math.acos(least)) / Math.PI + (LEEWAY * Math.sqrt(dimensions)) / 2;
  const words = new Int32Array(signs.buffer);
  const width = signBytes(dimensions) / 4;
  const own = words.slice(row * width, (row + 1) * width);
  const byCount: number[][] = [];
  for (let other = 0, at = 0; other < rows; other++) {
    let count = 0;
    for (let i = 0; i < width; i++) count += bitsIn((own[i] as number) ^ (words[at++] as number));
    if (count <= most && !byCount[count]?.push(other)) byCount[count] = [other];
  }
  return byCount.flat();
}

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
