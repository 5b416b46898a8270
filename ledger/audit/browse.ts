import { Kind } from "../claim.ts";
import { activeEntity, type ClaimView, formerEntity, viewOf } from "../claims.ts";
import type { Db } from "../db.ts";
import { textOf } from "../graph.ts";
import { textId } from "../texts.ts";
import { clipped } from "./clip.ts";
import { type End, endOfLink } from "./end.ts";
import { partyOf, type Speaker } from "./party.ts";
import { type ClaimFilter, numbersPassing } from "./query.ts";

/** A claim with what a list needs to show it, and to lead on from it. */
export interface Listed extends ClaimView {
  readonly n: number;
  readonly relation?: { readonly from: End; readonly type: string; readonly to: End };
  /** Whether the subject is the name of an entity, and not of a speaker or a document. */
  readonly isAboutEntity: boolean;
  /** The client, token or asserter that first said it. */
  readonly by: string;
  readonly source: string | null;
}

export interface Page<Item> {
  readonly items: Item[];
  /** The `before` of the next page, if there is one. */
  readonly next?: number;
}

export function listed(db: Db, n: number): Listed {
  const { kind, type, to, source, ...speaker } = db.row(
    `SELECT kind, iif(object, ${textOf("c.content")}, NULL) AS type, ${textOf("c.object")} AS "to",
       client, token, asserter AS asserted_by, ${textOf("o.source")} AS source
     FROM claim_rows c CROSS JOIN origins o ON o.id = origin WHERE n = ?`,
    n,
  ) as Speaker & Pick<Listed, "source"> & { kind: Kind; type: string; to: string | null };
  const view = viewOf(db, n);
  const end = (name: string): End => (kind === Kind.link ? endOfLink(db, name) : { name });
  const { subject, content } = view;
  const isRelation = subject !== null && content !== null && to !== null;
  return {
    ...view,
    n,
    content: content && clipped(content),
    relation: isRelation ? { from: end(subject), type, to: end(to) } : undefined,
    isAboutEntity: kind !== Kind.message && kind !== Kind.passage,
    by: partyOf(speaker),
    source,
  };
}

/** One page of the claims that pass a filter, newest first. */
export function browse(db: Db, filter: ClaimFilter, size: number): Page<Listed> {
  return pageOf(numbersPassing(db, filter, size + 1), size, (n) => listed(db, n));
}

/** Makes a page from descending numbers, of which there is one too many if more follow. */
export function pageOf<Item>(
  numbers: readonly number[],
  size: number,
  show: (number: number) => Item,
): Page<Item> {
  const next = numbers.length > size ? numbers[size - 1] : undefined;
  return { items: numbers.slice(0, size).map(show), next };
}

export interface Profile {
  /** The active entity of this name, or else the last one that there was. */
  readonly entity?: Listed;
  readonly observations: number;
  readonly relations: number;
}

/** What stands at the head of an entity's page, unless the store has never held that name. */
export function profileOf(db: Db, name: string): Profile | undefined {
  const id = textId(db, name);
  if (id === undefined) return undefined;
  const entity = activeEntity(db, id) ?? formerEntity(db, id);
  const counts = db.row<Profile>("SELECT observations, relations FROM subjects WHERE name = ?", id);
  return { observations: 0, relations: 0, ...counts, entity: entity && listed(db, entity.n) };
}
