import { SHOWN_KINDS, type ShownKind, Status, type StatusName } from "../claim.ts";
import { type ClaimView, statusAt } from "../claims.ts";
import { among, type Db, IN_LIST, list, sqlLimit } from "../db.ts";
import { textOf } from "../graph.ts";
import { EFFECTIVE_CONFIDENCE, selectClaims } from "../schema.ts";
import { textsHolding } from "../search.ts";
import { textId } from "../texts.ts";
import { isClaimBy } from "./actor.ts";
import { CONFIDENCE_THEN, reweighedSince } from "./confidence-then.ts";

export interface ClaimFilter {
  /** A substring, in any letter case, of any of a claim's texts. */
  readonly text?: string;
  /** An entity's name. Relations that end at it count too, and so do texts linked to it. */
  readonly subject?: string;
  readonly kinds?: readonly ShownKind[];
  readonly statuses?: readonly StatusName[];
  /** Who first asserted it: an asserter, a client, a token, a connection or an OS user. */
  readonly by?: string;
  /** The label of the source that it first came from. */
  readonly source?: string;
  readonly minConfidence?: number;
  readonly maxConfidence?: number;
  /** The first entry whose claims count. */
  readonly since?: number;
  /** Takes the claims as they stood just after this entry. */
  readonly asOf?: number;
  /** Only claims with one of these numbers. */
  readonly among?: readonly number[];
  /** Only claims with a lower number. */
  readonly before?: number;
}

/** What stands between a relation's type and its target, in the content that users see. */
export const RELATION_ARROW = " -> ";

/** From this many matching texts, walking back from the newest claim finds a page sooner. */
const COMMON_TEXT = 2000;

/** A text that fills a page from this many of the newest claims needs no search of the rest. */
const NEWEST_TRIED = 500;

/** The claims that pass a filter, newest first. */
export function queryClaims(db: Db, filter: ClaimFilter, limit: number): ClaimView[] {
  return db.rows(
    `${selectClaims(statusIn(filter), confidenceIn(filter))} WHERE c.n ${IN_LIST} ORDER BY c.n DESC`,
    list(numbersPassing(db, filter, limit)),
    { asOf: filter.asOf, reweighed: reweighedSince(db, filter.asOf) },
  );
}

export function numbersPassing(db: Db, filter: ClaimFilter, limit: number): number[] {
  const where = (condition: string, values = {}): number[] =>
    numbersWhere(db, filter, condition, { ...values, limit: sqlLimit(limit) });
  const { text } = filter;
  if (!text) return where("true");
  const crossesArrow = text.includes(RELATION_ARROW.trim());
  if (limit < NEWEST_TRIED && !crossesArrow) {
    const isNew = `c.n > coalesce(@before, (SELECT max(n) FROM claim_rows)) - ${NEWEST_TRIED}`;
    const holds = inAnyText((column) => `holds(${textOf(column)}, @lowered)`);
    const newest = where(`${isNew} AND (${holds})`, { lowered: text.toLowerCase() });
    if (newest.length === limit) return newest;
  }
  const texts = textsHolding(db, text);
  const unindexed = texts.length > COMMON_TEXT ? "+" : "";
  const holds = inAnyText((column) => `${unindexed}${column} ${among("texts")}`);
  if (!crossesArrow) return where(`(${holds})`, { texts: list(texts) });
  const relations = list(relationsReading(db, text));
  return where(`(${holds} OR c.n ${among("relations")})`, { texts: list(texts), relations });
}

/** For `claim_rows c`. Claims are in the order of their entries, so no older one is read. */
export function isAssertedAfter(seq: string): string {
  return `c.n > coalesce((SELECT n FROM claim_rows WHERE entry <= ${seq} ORDER BY n DESC LIMIT 1), 0)`;
}

function statusIn({ asOf }: ClaimFilter): string {
  return asOf === undefined ? "c.status" : statusAt("@asOf");
}

function confidenceIn({ asOf }: ClaimFilter): string {
  return asOf === undefined ? EFFECTIVE_CONFIDENCE : CONFIDENCE_THEN;
}

function inAnyText(holds: (column: string) => string): string {
  return `${holds("c.subject")} OR ${holds("c.object")}
    OR (${holds("c.content")} AND c.status <> ${Status.ERASED})`;
}

function numbersWhere(
  db: Db,
  filter: ClaimFilter,
  textCondition: string,
  values: object,
): number[] {
  const { subject, kinds, statuses, by, source, before } = filter;
  const conditions = [
    textCondition,
    subject !== undefined &&
      `c.n IN (SELECT n FROM claim_rows WHERE subject = @subject OR object = @subject
        UNION ALL SELECT claim FROM mentions WHERE name = @subject)`,
    kinds && `+c.kind ${among("kinds")}`,
    statuses && `+${statusIn(filter)} ${among("statuses")}`,
    by !== undefined && isClaimBy(db, by),
    source !== undefined && "o.source = @source",
    filter.minConfidence !== undefined && `${confidenceIn(filter)} >= @minConfidence`,
    filter.maxConfidence !== undefined && `${confidenceIn(filter)} <= @maxConfidence`,
    filter.since !== undefined && isAssertedAfter("@since - 1"),
    filter.asOf !== undefined && "c.entry <= @asOf",
    filter.among && `c.n ${among("among")}`,
    before !== undefined && "c.n < @before",
  ].filter(Boolean);
  const stored = Object.entries(SHOWN_KINDS).filter(([, shown]) => kinds?.includes(shown));
  return db.values(
    `SELECT c.n FROM claim_rows c CROSS JOIN origins o ON o.id = c.origin
     WHERE ${conditions.join(" AND ")} ORDER BY c.n DESC LIMIT @limit + 0`,
    {
      ...filter,
      ...values,
      before,
      reweighed: reweighedSince(db, filter.asOf),
      subject: subject === undefined ? null : textId(db, subject),
      source: source === undefined ? null : textId(db, source),
      kinds: list(stored.map(([kind]) => Number(kind))),
      statuses: list(statuses?.map((name) => Status[name]) ?? []),
      among: list(filter.among ?? []),
    },
  );
}

/** The relations that hold a text across their arrow, where no one stored text does. */
function relationsReading(db: Db, text: string): number[] {
  const relations = db.rows<{ n: number; content: string | null }>(
    `SELECT n, ${textOf("c.content")} || '${RELATION_ARROW}' || ${textOf("c.object")} AS content
     FROM claim_rows c INDEXED BY claims_by_object WHERE object IS NOT NULL`,
  );
  const lowered = text.toLowerCase();
  return relations
    .filter(({ content }) => content?.toLowerCase().includes(lowered))
    .map(({ n }) => n);
}
