import type { Db } from "./db.ts";
import { Failure } from "./failure.ts";
import { type Hash, sha256 } from "./hash.ts";
import { HASH_IS } from "./schema.ts";

export interface StoredText {
  readonly id: number;
  readonly hash: Hash;
  readonly erased: boolean;
}

interface Known {
  readonly hash: Hash;
  stored: StoredText | undefined;
}

const BY_HASH = `SELECT id, typeof(text) = 'null' AS erased FROM texts WHERE ${HASH_IS}`;

/** The store's texts, each kept once under its hash. An instance lasts for one entry at most. */
export class Texts {
  readonly #db: Db;
  readonly #known = new Map<string, Known>();
  readonly #ids = new Map<Hash, number>();
  /** How many characters were added through this instance. */
  added = 0;

  constructor(db: Db) {
    this.#db = db;
  }

  find(text: string): StoredText | undefined {
    return this.#lookUp(text).stored;
  }

  /** Stores a text unless it is there already, and returns its hash. */
  keep(text: string): Hash {
    const known = this.#lookUp(text);
    if (known.stored?.erased) {
      throw new Failure(
        "blocked",
        "This holds a text that the operator has erased, which cannot be stored again. " +
          "Nothing was changed.",
      );
    }
    known.stored ??= { id: this.#insert(known.hash, text), hash: known.hash, erased: false };
    return known.hash;
  }

  /** Removes a text. Its hash stays, which is what keeps it from being stored again. */
  destroy(hash: Hash): void {
    const stored = this.#stored(hash);
    if (stored) this.#db.run("UPDATE texts SET text = NULL WHERE id = ?", stored.id);
    else this.#insert(hash, null);
    this.#known.clear();
  }

  idOf(hash: Hash): number {
    const id = this.#ids.get(hash) ?? this.#stored(hash)?.id;
    if (id === undefined) throw new Failure("damaged", `The text ${hash} is missing.`);
    return id;
  }

  #lookUp(text: string): Known {
    let known = this.#known.get(text);
    if (!known) {
      const hash = sha256(text);
      known = { hash, stored: this.#stored(hash) };
      this.#known.set(text, known);
    }
    return known;
  }

  #stored(hash: Hash): StoredText | undefined {
    const row = this.#db.row<{ id: number; erased: number }>(BY_HASH, { hash });
    if (!row) return undefined;
    this.#ids.set(hash, row.id);
    return { id: row.id, hash, erased: row.erased === 1 };
  }

  #insert(hash: Hash, text: string | null): number {
    const id = this.#db.run("INSERT INTO texts (hash, text) VALUES (unhex(?), ?)", hash, text);
    this.#ids.set(hash, id);
    this.added += text?.length ?? 0;
    return id;
  }
}

/** What stands in for an erased text wherever one is shown. */
export const ERASED_MARK = "[erased]";

/** The text with this hash, or null if it is gone. */
export function textByHash(db: Db, hash: Hash): string | null {
  return db.value<string | null>(`SELECT text FROM texts WHERE ${HASH_IS}`, { hash }) ?? null;
}

export function shownText(db: Db, hash: Hash | undefined): string | undefined {
  return hash && (textByHash(db, hash) ?? ERASED_MARK);
}

export function textById(db: Db, id: number): string {
  return db.value<string | null>("SELECT text FROM texts WHERE id = ?", id) ?? ERASED_MARK;
}

export function textId(db: Db, text: string): number | undefined {
  return db.value<number>(`SELECT id FROM texts WHERE ${HASH_IS}`, { hash: sha256(text) });
}
