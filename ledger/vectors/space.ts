import type { Db } from "../db.ts";
import type { Near } from "../recall/nearness.ts";
import { lookalikes, shortlist, signBytes, writeSigns } from "./signs.ts";
import { reachOf, vectorsAfter } from "./tables.ts";
import { dot, lengthOf, type Vector } from "./vector.ts";

export interface Neighbour {
  readonly n: number;
  /** A cosine. */
  readonly similarity: number;
}

/** Up to this many vectors a search is exact. Past it, their signs choose which to compare. */
const COMPARED = 5000;
const ROOM_TO_GROW = 1.25;

/** A store's vectors in memory, one a row, in the order of their claims. */
export class Space {
  readonly #epoch: string;
  readonly #rows = new Map<number, number>();
  readonly #claims: number[] = [];
  readonly #lengths: number[] = [];
  #dimensions = 0;
  #values = new Int8Array();
  #signs = new Uint8Array();

  /** The vectors that `model` has made so far, reusing an earlier reading where it still holds. */
  static read(db: Db, model: string, earlier?: Space): Space {
    const reach = reachOf(db);
    if (reach.model !== model) return new Space("");
    const holds = earlier && earlier.#epoch === reach.epoch && earlier.#endsAsStored(db);
    const space = holds ? earlier : new Space(reach.epoch);
    for (const [claim, vector] of vectorsAfter(db, space.#claims.at(-1) ?? 0)) {
      space.#add(claim, vector, reach.claim);
    }
    return space;
  }

  private constructor(epoch: string) {
    this.#epoch = epoch;
  }

  get bytes(): number {
    return this.#values.length + this.#signs.length;
  }

  #vectorOf(n: number): Vector | undefined {
    const row = this.#rows.get(n);
    if (row === undefined) return undefined;
    return this.#values.subarray(row * this.#dimensions, (row + 1) * this.#dimensions);
  }

  near(vector: Vector): Near {
    const length = lengthOf(vector);
    const cosine = (row: number): number =>
      dot(vector, this.#values, row * this.#dimensions) / length / (this.#lengths[row] as number);
    return {
      nearest: (count) => {
        const wanted = Math.max(COMPARED, 2 * count);
        const compared = shortlist(vector, this.#signs, this.#claims.length, wanted).map((row) => ({
          n: this.#claims[row] as number,
          similarity: cosine(row),
        }));
        return mostSimilar(compared, count);
      },
      similarity: (n) => {
        const row = this.#rows.get(n);
        return row === undefined ? undefined : cosine(row);
      },
    };
  }

  /** The other claims that are at least this similar to one, the most similar first. */
  similarTo(n: number, least: number): Neighbour[] {
    const [row, vector] = [this.#rows.get(n), this.#vectorOf(n)];
    if (row === undefined || !vector) return [];
    const { similarity } = this.near(vector);
    const size = { rows: this.#claims.length, dimensions: this.#dimensions };
    return lookalikes(row, least, this.#signs, size)
      .slice(0, COMPARED)
      .map((other) => this.#claims[other] as number)
      .map((other) => ({ n: other, similarity: similarity(other) as number }))
      .filter((other) => other.n !== n && other.similarity >= least)
      .sort((a, b) => b.similarity - a.similarity);
  }

  /** A backup put in the store's place has the same epoch, but goes on with other claims. */
  #endsAsStored(db: Db): boolean {
    const last = this.#claims.at(-1) ?? 0;
    const sql = "SELECT 1 FROM vectors WHERE claim = ? AND vector = ?";
    return db.has(sql, last, this.#vectorOf(last) ?? null);
  }

  #add(claim: number, vector: Vector, expectedRows: number): void {
    const row = this.#claims.length;
    this.#dimensions = vector.length;
    if (row * vector.length === this.#values.length) this.#grow(expectedRows);
    this.#values.set(vector, row * vector.length);
    writeSigns(vector, this.#signs, row * signBytes(vector.length));
    this.#lengths.push(lengthOf(vector));
    this.#claims.push(claim);
    this.#rows.set(claim, row);
  }

  #grow(expectedRows: number): void {
    const rows = Math.ceil(expectedRows * ROOM_TO_GROW);
    const values = new Int8Array(rows * this.#dimensions);
    const signs = new Uint8Array(rows * signBytes(this.#dimensions));
    values.set(this.#values);
    signs.set(this.#signs);
    this.#values = values;
    this.#signs = signs;
  }
}

function mostSimilar(neighbours: readonly Neighbour[], count: number): Neighbour[] {
  // Sorting bare numbers to find the cut is several times as quick as sorting every neighbour.
  const sorted = new Float64Array(neighbours.map(({ similarity }) => similarity)).sort();
  const least = sorted.at(-count) ?? -Infinity;
  return neighbours
    .filter(({ similarity }) => similarity >= least)
    .sort((a, b) => b.similarity - a.similarity)
    .slice(0, count);
}
