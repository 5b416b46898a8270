import { type Claim, Kind, Status } from "../claim.ts";
import { printId } from "../claim-id.ts";
import { activeEntity, activeObservations, type ClaimView, claimById, viewOf } from "../claims.ts";
import { type Db, IN_LIST, list } from "../db.ts";
import type { Draft } from "../draft.ts";
import type { Ignored } from "../entry.ts";
import { Failure } from "../failure.ts";
import { sha256 } from "../hash.ts";
import { destroyChunk, keepCopy } from "../payload/chunks.ts";
import { ERASED_MARK, textByHash, textById } from "../texts.ts";
import { documentsToErase } from "./documents.ts";
import { clearIndexes } from "./indexes.ts";
import { type Matcher, matcherFor } from "./matcher.ts";
import { blankPayloads, matchingTexts } from "./traces.ts";

export type Target =
  { readonly id: string } | { readonly subject: string } | { readonly text: string };

/** The text to erase, and how to recognise it. */
export interface Sought {
  readonly text: string;
  readonly holds: Matcher;
}

export interface Erasure {
  /** The claims that are erased, as they were before. */
  readonly claims: ClaimView[];
  /** The observations that are retracted, because their entity's type is erased. */
  readonly retracted: ClaimView[];
  /** The entries whose payloads are replaced by blanked copies. */
  readonly payloads: number[];
  /** The documents whose original files go whole. Their other passages stay. */
  readonly documents: string[];
  /** How many stored texts go, the claims' own and others such as labels and error messages. */
  readonly texts: number;
}

const HAS_OWN_TEXT = new Set([Kind.observation, Kind.message, Kind.passage]);

/** Such a text tells nothing, and erasing it would refuse every later call with an empty field. */
function isBlank(text: string): boolean {
  return text.trim() === "";
}

/** A secret is sought anywhere. A name or a claim's text is not sought inside longer words. */
export function soughtFor(db: Db, target: Target): Sought {
  const text =
    "id" in target
      ? ownText(db, claimById(db, target.id))
      : "text" in target
        ? target.text
        : target.subject;
  if (isBlank(text))
    throw new Failure("blocked", "That text is blank, so there is nothing to erase.");
  return { text, holds: matcherFor(text, { wholeWords: !("text" in target) }) };
}

function ownText(db: Db, claim: Claim): string {
  const id = printId(claim.id);
  if (claim.status === Status.ERASED)
    throw new Failure("blocked", `Claim ${id} is erased already.`);
  if (claim.object !== null && claimsUsing(db, [claim.content]).length > 1) {
    throw new Failure(
      "blocked",
      `Relation ${id} has no text of its own: other claims share its type and its ends. Retract ` +
        "it, or erase one of its ends with --subject.",
    );
  }
  return textById(db, claim.kind === Kind.entity ? claim.subject : claim.content);
}

function claimsUsing(db: Db, texts: Iterable<number>): Claim[] {
  const bound = list(texts);
  return db.rows(
    `SELECT * FROM claim_rows WHERE status <> ${Status.ERASED}
     AND (subject ${IN_LIST} OR content ${IN_LIST} OR object ${IN_LIST}) ORDER BY +n`,
    [bound, bound, bound],
  );
}

/** What was said of the erased names, stored or ignored, unless it is said of another too. */
function saidOnlyOf(
  { db, texts }: Draft,
  names: ReadonlyMap<number, string>,
  claims: readonly Claim[],
): number[] {
  const ignored = db
    .values<string>("SELECT outcome -> 'ignored' FROM entries WHERE outcome -> 'ignored' NOT NULL")
    .flatMap((json): Ignored[] => JSON.parse(json))
    .filter(({ subject }) => names.has(texts.idOf(subject)))
    .filter(({ content }) => textByHash(db, content) !== null)
    .map(({ content }) => texts.idOf(content));
  const own = claims.filter(({ kind }) => HAS_OWN_TEXT.has(kind)).map(({ content }) => content);
  const said = new Set([...own, ...ignored]);
  const erased = new Set(claims.map(({ n }) => n));
  for (const { n, subject, content, object } of claimsUsing(db, said)) {
    if (!erased.has(n)) for (const text of [subject, content, object]) said.delete(text ?? 0);
  }
  return [...said].filter((id) => !isBlank(textById(db, id)));
}

/**
 * Removes every text that holds what is sought, every claim that uses one, and every payload chunk
 * that has one. `scrub` must follow the commit, to clear what SQLite leaves behind in the file.
 * Making the indexes anew is half of the work, and a preview, which is rolled back, leaves it out.
 */
export function erase(draft: Draft, { text, holds }: Sought, { isPreview = false } = {}): Erasure {
  const { db } = draft;
  const texts = matchingTexts(db, (each) => each === text || holds(each));
  const claims = claimsUsing(db, texts.keys());
  const numbers = new Set(claims.map(({ n }) => n));
  for (const id of saidOnlyOf(draft, texts, claims)) texts.set(id, textById(db, id));
  const exact = new Set([text, ...texts.values()]);
  const { copies, blanked, entries } = blankPayloads(db, holds, exact);
  const documents = documentsToErase(db, numbers, holds);
  for (const hash of documents.flatMap(({ chunks }) => chunks))
    copies.set(hash, Buffer.from(ERASED_MARK));
  if (texts.size + copies.size === 0)
    throw new Failure("not_found", "Nothing in this store holds that text.");
  const erasure = {
    claims: claims.map(({ n }) => viewOf(db, n)),
    payloads: [...entries, ...documents.map(({ seq }) => seq)].sort((a, b) => a - b),
    documents: [...new Set(documents.map(({ name }) => name))],
    texts: texts.size,
  };

  for (const { n } of claims) draft.emit({ op: "erase", claim: n });
  const retracted = retractOrphans(draft, claims);

  const hashes = [...new Set([...exact, ...blanked])]
    .filter((each) => each !== ERASED_MARK || exact.has(each))
    .map(sha256);
  const chunks = [...copies].map(([hash, copy]) => ({ hash, copy: keepCopy(db, copy) }));
  for (const hash of hashes) draft.texts.destroy(hash);
  draft.emit({ op: "destroy", texts: hashes, chunks });
  for (const { hash } of chunks) destroyChunk(db, hash);
  if (!isPreview) clearIndexes(db, [...numbers]);
  return { ...erasure, retracted };
}

/** An entity whose type is erased keeps its name, and its observations can be reinstated. */
function retractOrphans(draft: Draft, erased: readonly Claim[]): ClaimView[] {
  const { db } = draft;
  const views: ClaimView[] = [];
  for (const { kind, subject } of erased) {
    if (kind !== Kind.entity || activeEntity(db, subject)) continue;
    for (const orphan of activeObservations(db, subject)) {
      views.push(viewOf(db, orphan.n));
      draft.retract(orphan);
    }
  }
  return views;
}
