import { listed } from "../../ledger/audit/browse.ts";
import type { Dispute } from "../../ledger/audit/conflicts.ts";
import { partyOf } from "../../ledger/audit/party.ts";
import {
  keptBy,
  placeOf,
  type Window,
  windowAround,
  windowAt,
} from "../../ledger/audit/payload-window.ts";
import { countCitations, why } from "../../ledger/audit/why.ts";
import { Status } from "../../ledger/claim.ts";
import { claimById } from "../../ledger/claims.ts";
import type { Span } from "../../ledger/effect.ts";
import type { Actor } from "../../ledger/entry.ts";
import type { Store } from "../../ledger/store.ts";
import { extract } from "../memory/documents/extract.ts";

// Why a claim is believed, down to the place where it was said.

const MOST_LISTED = 20;
const MARGIN_CHARS = 280;
const PAGE_CHARS = 20_000;

function withParty<Occasion extends { readonly actor: Actor }>(occasion: Occasion) {
  return { ...occasion, by: partyOf(occasion.actor) };
}

/** `why`, with its lists bounded and its claims ready to be listed. */
export function dossier(
  store: Store,
  { id, disputes }: { id: string; disputes: readonly Dispute[] },
) {
  return store.read((db) => {
    const claim = claimById(db, id);
    const { citations, conflicts, history, supersedes, ...rest } = why(
      db,
      claim,
      disputes.slice(0, MOST_LISTED),
      MOST_LISTED,
    );
    const listedById = (other: string) => listed(db, claimById(db, other).n);
    return {
      claim: { ...listed(db, claim.n), ...rest },
      citations: citations.map(withParty),
      citationsInAll: countCitations(db, claim),
      history: history.slice(-MOST_LISTED).map(withParty),
      historyInAll: history.length,
      supersedes: supersedes.slice(0, MOST_LISTED).map(listedById),
      conflicts: conflicts.map(({ claim: other, reason }) => ({
        claim: listedById(other.id),
        reason,
      })),
    };
  });
}

interface Citing {
  readonly id: string;
  readonly seq: number;
  readonly span?: Span;
}

/** The text around a citation: its payload's, or for a passage its document's extracted text. */
export async function evidence(store: Store, { id, seq, span }: Citing): Promise<Window | null> {
  const { kept, place, isErased } = await read(store, seq, id);
  if (isErased) return null;
  if (kept.document === undefined || !span) {
    return place ? windowAround(kept.text ?? "", place, MARGIN_CHARS, kept.firstLine) : null;
  }
  if (kept.blanked) return null;
  return windowAround((await extract(kept.document, kept.bytes)).text, span, MARGIN_CHARS);
}

interface Reading {
  readonly seq: number;
  /** A claim to turn to, unless `offset` says where to read. */
  readonly id?: string;
  readonly offset?: number;
}

/** One page of an entry's payload, verbatim. */
export async function payload(store: Store, { seq, id, offset }: Reading) {
  const { kept, place } = await read(store, seq, id);
  const { text, bytes, blanked, firstLine, document } = kept;
  const about = { bytes: bytes.length, blanked, document, pageChars: PAGE_CHARS };
  if (text === undefined) return { ...about, window: null };
  const from = offset ?? 0;
  const window =
    place && offset === undefined
      ? windowAround(text, place, PAGE_CHARS / 4, firstLine)
      : windowAt(text, from, from + PAGE_CHARS, firstLine);
  return { ...about, window };
}

function read(store: Store, seq: number, id?: string) {
  return store.read((db) => {
    const kept = keptBy(db, seq);
    const claim = id === undefined ? undefined : claimById(db, id);
    const isErased = claim?.status === Status.ERASED;
    return {
      kept,
      isErased,
      place: claim && !isErased ? placeOf(db, claim, seq, kept) : undefined,
    };
  });
}
