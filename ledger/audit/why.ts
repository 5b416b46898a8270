import { type Claim, Status, type StatusName } from "../claim.ts";
import { type ClaimView, viewOf } from "../claims.ts";
import { type Db, LIMIT, sqlLimit } from "../db.ts";
import type { Span } from "../effect.ts";
import { shownText, textById } from "../texts.ts";
import { IMPORTED, type Origin, SELECT_ORIGINS, type TrustScope, weigh } from "../trust.ts";
import { type Dispute, disputesOf } from "./conflicts.ts";
import { type LogLine, logLine } from "./log.ts";
import { quoteOf } from "./payload.ts";

/** An agent may repeat a claim without end. Only this many citations quote their payload. */
const MOST_QUOTED = 20;

const ALL = Number.POSITIVE_INFINITY;

type Occasion = Pick<LogLine, "seq" | "time" | "action" | "actor" | "reason">;

export interface Citation extends Occasion, Pick<LogLine, "payload" | "source" | "import"> {
  readonly line: number | null;
  /** Where a passage stands in its document. */
  readonly span?: Span;
  readonly quote?: string;
  readonly quote_is_blanked?: boolean;
  readonly withdrawn_by: number | null;
  readonly confidence: number;
  readonly weight: number;
  /** The rule that set the weight, or null for the asserter's default. */
  readonly rule: { readonly scope: TrustScope; readonly name?: string } | null;
  readonly ceiling: number;
  readonly effective_confidence: number;
}

export interface StatusChange extends Occasion {
  readonly status: StatusName;
  readonly superseded_by?: string;
}

/** All that the store knows of one claim. */
export interface Provenance extends ClaimView {
  readonly labels: string[];
  readonly disputed: boolean;
  readonly conflicts: { readonly claim: ClaimView; readonly reason: string }[];
  readonly supersedes: string[];
  readonly citations: Citation[];
  readonly history: StatusChange[];
}

/** A caller that keeps the store's disputes can give the claim's, which saves reading its entity. */
export function why(
  db: Db,
  claim: Claim,
  disputes: readonly Dispute[] = disputesOf(db, [claim], ALL).get(claim.n) ?? [],
  mostCitations = ALL,
): Provenance {
  const view = viewOf(db, claim.n);
  const conflicts = disputes.map(({ other, reason }) => ({ claim: viewOf(db, other), reason }));
  const labels = db
    .values<number>("SELECT DISTINCT label FROM labels WHERE claim = ?", claim.n)
    .map((label) => textById(db, label));
  return {
    ...view,
    labels: view.asserted_by === "import" ? [IMPORTED, ...labels] : labels,
    disputed: conflicts.length > 0,
    conflicts,
    supersedes: db
      .values<number>("SELECT DISTINCT claim FROM changes WHERE successor = ?", claim.n)
      .map((n) => viewOf(db, n).id),
    citations: citationsOf(db, claim, mostCitations),
    history: historyOf(db, claim),
  };
}

export function countCitations(db: Db, { n }: Claim): number {
  return db.count("SELECT count(*) FROM citations WHERE claim = ?", n);
}

function occasionOf({ seq, time, action, actor, reason }: LogLine): Occasion {
  return { seq, time, action, actor, reason };
}

function citationsOf(db: Db, claim: Claim, most: number): Citation[] {
  const rows = db.rows<{
    entry: number;
    origin: number;
    line: number | null;
    withdrawn: number | null;
    start: number | null;
    end: number;
    page: number | null;
  }>(`SELECT * FROM citations WHERE claim = ? ORDER BY entry ${LIMIT}`, claim.n, sqlLimit(most));
  return rows.map(({ entry, origin: originId, line, withdrawn, start, end, page }, index) => {
    const logged = logLine(db, entry);
    const origin = db.row(`${SELECT_ORIGINS} WHERE id = ?`, originId) as Origin;
    const { weight, rule, ceiling, effective } = weigh(db, origin);
    const span = start === null ? undefined : { start, end, page: page ?? undefined };
    const quote = index < MOST_QUOTED && !span ? quoteOf(db, entry, line, claim) : undefined;
    return {
      ...occasionOf(logged),
      source: logged.source,
      import: logged.import,
      payload: logged.payload,
      line,
      span,
      quote: span ? textById(db, claim.content) : quote?.text,
      quote_is_blanked: quote?.blanked,
      withdrawn_by: withdrawn,
      confidence: origin.confidence,
      weight,
      rule: rule ? { scope: rule.scope, name: shownText(db, rule.name) } : null,
      ceiling,
      effective_confidence: effective,
    };
  });
}

function historyOf(db: Db, claim: Claim): StatusChange[] {
  const changes = db.rows<{ entry: number; status: Status; successor: number | null }>(
    "SELECT * FROM changes WHERE claim = ? ORDER BY entry",
    claim.n,
  );
  return [{ entry: claim.entry, status: Status.ACTIVE, successor: null }, ...changes].map(
    ({ entry, status, successor }) => ({
      ...occasionOf(logLine(db, entry)),
      status: Status[status] as StatusName,
      superseded_by: successor === null ? undefined : viewOf(db, successor).id,
    }),
  );
}
