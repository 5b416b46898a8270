import { Status } from "../claim.ts";
import { type Db, LIMIT } from "../db.ts";
import { embeddedText } from "../recall/embedded-text.ts";
import type { Memory } from "../recall/memory.ts";
import { dropAllVectors, type Reach, reachOf } from "./tables.ts";
import type { Vector } from "./vector.ts";

/** The oldest claims that still need a vector from `model`. */
export interface Batch {
  readonly model: string;
  /** How things stood when it was read. */
  readonly from: Reach;
  /** The last claim that it covers. Erased claims are covered, and not listed. */
  readonly to: number;
  readonly isLast: boolean;
  readonly claims: readonly { readonly n: number; readonly text: string }[];
}

function reachedBy(model: string, reach: Reach): number {
  return reach.model === model ? reach.claim : 0;
}

export function countWaiting(db: Db, model: string): number {
  const newest = db.count("SELECT n FROM memories ORDER BY n DESC LIMIT 1");
  return newest - reachedBy(model, reachOf(db));
}

export function nextBatch(db: Db, model: string, size: number): Batch | undefined {
  const from = reachOf(db);
  const memories = db.rows<Memory & { status: Status }>(
    `SELECT n, status, subject, content, object, role FROM memories
     WHERE n > ? ORDER BY n ${LIMIT}`,
    reachedBy(model, from),
    size,
  );
  const claims = memories
    .filter(({ status, content }) => status !== Status.ERASED && content !== null)
    .map((memory) => ({ n: memory.n, text: embeddedText(memory) }));
  const last = memories.at(-1);
  return last && { model, from, to: last.n, isLast: memories.length < size, claims };
}

/** Stores a batch's vectors, unless an erasure, a rebuild or another process came in between. */
export function storeBatch(db: Db, batch: Batch, vectors: readonly (Vector | null)[]): boolean {
  const now = reachOf(db);
  if (now.epoch !== batch.from.epoch || now.claim !== batch.from.claim) return false;
  if (now.model !== batch.model) dropAllVectors(db);
  for (const [i, { n }] of batch.claims.entries()) {
    if (vectors[i]) db.run("INSERT INTO vectors VALUES (?, ?)", n, vectors[i]);
  }
  db.run("UPDATE vectors_reach SET model = ?, claim = ?", batch.model, batch.to);
  return true;
}
