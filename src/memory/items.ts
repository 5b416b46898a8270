import { EFFECTIVE_THEN, reweighedSince } from "../../ledger/audit/confidence-then.ts";
import { disputesOf } from "../../ledger/audit/conflicts.ts";
import { type Claim, Kind, NO_SUBJECT, SHOWN_KINDS } from "../../ledger/claim.ts";
import { printId } from "../../ledger/claim-id.ts";
import { activeEntity, claimAt } from "../../ledger/claims.ts";
import type { Db } from "../../ledger/db.ts";
import { ERASED_MARK, textById } from "../../ledger/texts.ts";
import { IMPORTED } from "../../ledger/trust.ts";
import type { Item } from "./shapes.ts";

/** The source of the origin `o`: the label that came with it, or else who wrote it. */
export const SOURCE = `iif(o.source IS NULL, party(o.asserter, o.client, o.token),
  coalesce((SELECT text FROM texts WHERE id = o.source), '${ERASED_MARK}'))`;

interface Cited {
  readonly entry: number;
  readonly source: string;
  readonly asserter: string;
  readonly effective: number;
  readonly time: string;
  readonly type: string | null;
  readonly line: number | null;
  readonly start: number | null;
  readonly page: number | null;
}

/** The citations that stood just after an entry, the newest first. */
function citationsOf(db: Db, n: number, seq: number, reweighed: string): Cited[] {
  return db.rows(
    `SELECT c.entry, ${SOURCE} AS source, asserter, type, line, start, page,
       ${EFFECTIVE_THEN} AS effective, (SELECT time FROM entries WHERE seq = c.entry) AS time
     FROM citations c CROSS JOIN origins o ON o.id = c.origin WHERE claim = @n AND c.entry <= @seq
     AND (withdrawn IS NULL OR withdrawn > @seq OR NOT EXISTS (
       SELECT 1 FROM citations WHERE claim = @n AND entry <= @seq AND withdrawn IS NULL))
     ORDER BY c.entry DESC`,
    { n, seq, reweighed },
  );
}

/** What a claim says, as one text. */
export function contentOf(db: Db, { subject, content, object }: Claim): string {
  const parts = object === null ? [content] : [subject, content, object];
  return parts.map((id) => textById(db, id)).join(" ");
}

/** Claims as agents are shown them, today or just after an earlier entry. */
export function itemsOf(db: Db, scope: string, numbers: readonly number[], asOf?: number): Item[] {
  const claims = numbers.map((n) => claimAt(db, n));
  const disputes = disputesOf(db, asOf === undefined ? claims : []);
  const reweighed = reweighedSince(db, asOf);
  return claims.map((claim) => ({
    ...itemOf(db, scope, claim, asOf ?? Number.MAX_SAFE_INTEGER, reweighed),
    disputed: disputes.has(claim.n) || undefined,
  }));
}

function itemOf(db: Db, scope: string, claim: Claim, seq: number, reweighed: string): Item {
  const { n, kind, subject, object } = claim;
  const citations = citationsOf(db, n, seq, reweighed);
  const best = citations.reduce((most, each) => (each.effective >= most.effective ? each : most));
  // Only the latest version of a document says where a passage stands now.
  const cited = citations.find(({ start }) => start !== null) ?? best;
  const name = subject === NO_SUBJECT ? undefined : textById(db, subject);
  const content = contentOf(db, claim);
  const start = cited.start ?? 0;
  const labels = db.values<string>(
    `SELECT DISTINCT text FROM claim_labels CROSS JOIN texts ON id = label
     WHERE claim = ? AND text IS NOT NULL`,
    n,
  );
  const isTyped = kind === Kind.entity || object !== null;
  return {
    id: printId(claim.id),
    scope,
    kind: SHOWN_KINDS[kind],
    subject: kind === Kind.passage ? undefined : name,
    content,
    type: isTyped
      ? textById(db, claim.content)
      : (citations.find(({ type }) => type)?.type ?? undefined),
    ...(object !== null && { source: endOf(db, subject), target: endOf(db, object) }),
    labels: citations.at(-1)?.asserter === "import" ? [IMPORTED, ...labels] : labels,
    confidence: best.effective,
    date: db.value<string | null>("SELECT date FROM settings WHERE claim = ?", n) ?? undefined,
    citation: {
      source: cited.source,
      asserted_by: cited.asserter,
      stored_at: cited.time,
      entry: cited.entry,
      document: kind === Kind.passage ? name : undefined,
      line: cited.line ?? undefined,
      page: cited.page ?? undefined,
      span: { start, end: start + content.length },
      quote: content,
    },
  };
}

function endOf(db: Db, name: number): Item["source"] {
  const entity = activeEntity(db, name);
  return { id: entity && printId(entity.id), name: textById(db, name) };
}
