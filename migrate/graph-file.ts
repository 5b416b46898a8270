import fs from "node:fs";
import { Failure, messageOf } from "../ledger/failure.ts";
import { type Hash, sha256 } from "../ledger/hash.ts";
import { enforce, limits } from "../ledger/limits.ts";
import { cut } from "../ledger/payload/cut.ts";
import { type Encoding, encodingOf } from "../ledger/payload/encoding.ts";
import { codeOf } from "../ledger/store-file.ts";
import type { Finding, Skipped } from "./reader/finding.ts";
import { readGraph } from "./reader/read-graph.ts";

/** Large enough to import quickly, and small enough that agents' writes get their turn. */
const BATCH_BYTES = 1024 * 1024;
const BATCH_CLAIMS = 8000;

/** The source of a file that has no path. */
export const STANDARD_INPUT = "standard input";

/** A graph file's bytes, as they were at one moment. */
export interface GraphFile {
  /** Its absolute path, or `STANDARD_INPUT`. */
  readonly source: string;
  readonly bytes: Buffer;
  readonly hash: Hash;
  readonly encoding: Encoding;
}

/** The part of a file that goes into one entry. */
export interface Batch {
  readonly chunks: readonly Buffer[];
  /** What ends within these chunks. */
  readonly findings: readonly Finding[];
  readonly line: number;
  readonly end: number;
}

export function graphFileOf(source: string, bytes: Buffer): GraphFile {
  return { source, bytes, hash: sha256(bytes), encoding: encodingOf(bytes) };
}

/** Reads the file at an absolute path, or returns undefined if there is none. */
export function loadGraphFile(file: string): GraphFile | undefined {
  try {
    enforce(limits.import, fs.statSync(file).size, file);
    return graphFileOf(file, fs.readFileSync(file));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    if (error instanceof Failure) throw error;
    throw new Failure("unavailable", `${file} cannot be read (${messageOf(error)}).`);
  }
}

function* findingsIn(file: GraphFile): Generator<Finding> {
  try {
    yield* readGraph(file.bytes);
  } catch (error) {
    throw error instanceof Failure
      ? new Failure(error.code, `${file.source}: ${error.message}`)
      : error;
  }
}

export function skippedIn(file: GraphFile): Skipped[] {
  const skipped: Skipped[] = [];
  for (const finding of findingsIn(file)) if (finding.kind === "skipped") skipped.push(finding);
  return skipped;
}

/** Whether the file has any record. It throws if it holds something other than a graph. */
export function hasRecords(file: GraphFile): boolean {
  for (const finding of findingsIn(file)) if (finding.kind !== "skipped") return true;
  return false;
}

/** The same file always gives the same batches, which is what lets a killed import be resumed. */
export function* batchesOf(file: GraphFile): Generator<Batch> {
  const rest = findingsIn(file);
  let next = rest.next();
  let chunks: Buffer[] = [];
  let findings: Finding[] = [];
  let [start, line, lines, claims] = [0, 1, 0, 0];
  if (file.bytes.length === 0) yield { chunks, findings, line, end: 0 };
  for (const chunk of cut(file.bytes, file.encoding)) {
    const { end } = chunk;
    const isLast = end === file.bytes.length;
    chunks.push(chunk.bytes);
    lines += chunk.lines;
    for (; !next.done && (isLast || next.value.offset <= end); next = rest.next()) {
      findings.push(next.value);
      claims += 1 + (next.value.kind === "entity" ? next.value.observations.length : 0);
    }
    if (end - start < BATCH_BYTES && claims < BATCH_CLAIMS && !isLast) continue;
    yield { chunks, findings, line, end };
    [chunks, findings, start, line, claims] = [[], [], end, lines + 1, 0];
  }
}
