import type { QueryConfig } from "pg";
import type { Head } from "../chain.ts";
import { type Hash, sha256 } from "../hash.ts";
import { bytesOf, type LedgerRecord, removalsOf, sizeOf } from "../record.ts";
import { FORMAT } from "../schema.ts";
import { BATCH } from "../storage/storage.ts";
import { type EntryRow, SCHEMA } from "./schema.ts";

// The statements of every read and write. They are named, so a connection plans each only once.

const STORE = `(SELECT id FROM ${SCHEMA}.stores WHERE key = $1)`;

/** One row for each entry of the batch, or a single one without an entry. None without a store. */
export type TailRow = {
  readonly format: number;
  readonly last: number | null;
  /** The hash of the entry that has the head's number. */
  readonly anchor: Hash | null;
} & (EntryRow | { readonly seq: null });

const TAIL = `SELECT format, batch.*,
    (SELECT max(seq) FROM ${SCHEMA}.entries WHERE store = id) AS last,
    (SELECT hash FROM ${SCHEMA}.entries WHERE store = id AND seq = $2) AS anchor
  FROM ${SCHEMA}.stores LEFT JOIN LATERAL (
    SELECT seq, time, action, actor, context, payload, effects, outcome, prev, hash,
      sum(size) OVER (ORDER BY seq) - size AS before
    FROM ${SCHEMA}.entries WHERE store = id AND seq > $2 ORDER BY seq LIMIT ${BATCH.records}
  ) batch ON before < ${BATCH.bytes}
  WHERE key = $1`;

function selectBytes(table: string): string {
  return `SELECT (SELECT bytes FROM ${SCHEMA}.${table} WHERE store = ${STORE} AND hash = wanted)
    FROM unnest($2::bytea[]) WITH ORDINALITY AS list (wanted, place) ORDER BY place`;
}

function insertBytes(table: string, list: string): string {
  return `INSERT INTO ${SCHEMA}.${table} SELECT ${STORE}, sha256(bytes), bytes
    FROM unnest(${list}::bytea[]) AS bytes ON CONFLICT DO NOTHING`;
}

const APPEND = `WITH texts AS (${insertBytes("texts", "$2")}),
    chunks AS (${insertBytes("chunks", "$3")})
  INSERT INTO ${SCHEMA}.entries VALUES (${STORE}, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)`;

export type ContentTable = "texts" | "chunks";

const CONTENT_TABLES: readonly ContentTable[] = ["texts", "chunks"];

function binary(hash: Hash): Buffer {
  return Buffer.from(hash, "hex");
}

/** The statements on one store. */
export class Queries {
  readonly #name: string;
  /** A name may be longer than an index allows. */
  readonly key: Buffer;

  constructor(name: string) {
    this.#name = name;
    this.key = binary(sha256(name));
  }

  create(): QueryConfig {
    return {
      text: `INSERT INTO ${SCHEMA}.stores (key, name, format) VALUES ($1, $2, $3)`,
      values: [this.key, Buffer.from(this.#name), FORMAT],
    };
  }

  tail({ seq }: Head): QueryConfig {
    return { name: "tail", text: TAIL, values: [this.key, seq] };
  }

  /** One row for each hash, in order, whose `bytes` are null where they are gone. */
  contents(table: ContentTable, hashes: readonly Hash[]): QueryConfig {
    return { name: table, text: selectBytes(table), values: [this.key, hashes.map(binary)] };
  }

  append(record: LedgerRecord): QueryConfig[] {
    const { seq, time, action, actor, context, payload, effects, outcome, prev, hash } = record;
    const texts = Object.values(record.texts).flatMap((text) =>
      text === null ? [] : [Buffer.from(text)],
    );
    const chunks = Object.values(record.chunks).flatMap((chunk) => (chunk ? [bytesOf(chunk)] : []));
    const json = [actor, context, payload, effects, outcome].map((field) => JSON.stringify(field));
    const row = [seq, sizeOf(record), time, action, ...json, prev, hash];
    const removals = removalsOf(record);
    return [
      { name: "append", text: APPEND, values: [this.key, texts, chunks, ...row] },
      ...CONTENT_TABLES.filter((table) => removals[table].length > 0).map((table) => ({
        text: `DELETE FROM ${SCHEMA}.${table} WHERE store = ${STORE} AND hash = ANY ($2::bytea[])`,
        values: [this.key, removals[table].map(binary)],
      })),
    ];
  }
}
