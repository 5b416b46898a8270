import { type Claim, Kind, Status } from "../claim.ts";
import { type ClaimView, statusAt, viewOf } from "../claims.ts";
import { LONGEST_TEXT } from "../contradiction/clause.ts";
import { findContradictions } from "../contradiction/find.ts";
import { type Db, list, sqlLimit } from "../db.ts";
import { textOf } from "../graph.ts";
import { textById } from "../texts.ts";
import type { Progress } from "../verify.ts";

/** Two active claims that contradict each other, the older first. */
export interface Conflict {
  readonly claims: readonly [ClaimView, ClaimView];
  readonly reason: string;
}

/** The same by the claims' numbers. */
export interface Pair {
  readonly claims: readonly [number, number];
  readonly reason: string;
}

export interface Dispute {
  /** The number of the claim on the other side. */
  readonly other: number;
  readonly reason: string;
}

/** Which of a subject's claims are compared, if not all that are active now. */
interface Among {
  readonly asOf?: number;
  readonly newest?: number;
  /** The claims whose pairs are sought. They are compared even if they are not among the newest. */
  readonly about?: readonly number[];
}

/** An agent's call is checked against a subject's newest observations and relations, this many. */
const RECENT = 200;

const MOST_BYTES_PER_CHAR = 3;

export function isSettled(db: Db, claims: Pair["claims"], asOf = Number.MAX_SAFE_INTEGER): boolean {
  return db.has("SELECT 1 FROM settled WHERE older = ? AND newer = ? AND entry <= ?", claims, asOf);
}

/** Conflicts are worked out when someone asks, so they cost the nine tools' writes nothing. */
export function pairsAbout(db: Db, subject: number, among: Among = {}): Pair[] {
  const { asOf, newest = Number.POSITIVE_INFINITY, about } = among;
  const status = asOf === undefined ? "status" : `entry <= @asOf AND ${statusAt("@asOf")}`;
  // Each kind is in order in the index, so a large subject's newest are found without a sort.
  const newestOf = (kind: Kind): string => `SELECT * FROM (
    SELECT n FROM claim_rows c WHERE subject = @subject AND ${status} = ${Status.ACTIVE}
    AND kind = ${kind} ORDER BY n DESC LIMIT @newest + 0)`;
  const said = db.rows<{ n: number; content: string; object: string | null }>(
    `SELECT n, text AS content, ${textOf("c.object")} AS object
     FROM claim_rows c CROSS JOIN texts ON texts.id = content
     WHERE n IN (SELECT value FROM json_each(@about)
       UNION ALL ${newestOf(Kind.observation)} UNION ALL ${newestOf(Kind.relation)})
     AND octet_length(text) <= ${LONGEST_TEXT * MOST_BYTES_PER_CHAR} ORDER BY n`,
    { subject, asOf, newest: sqlLimit(newest), about: list(about ?? []) },
  );
  const sought = about && new Set(about);
  return findContradictions(
    textById(db, subject),
    said,
    sought && said.filter(({ n }) => sought.has(n)),
  )
    .map(({ claims: [older, newer], reason }): Pair => ({ claims: [older.n, newer.n], reason }))
    .filter(({ claims }) => !isSettled(db, claims, asOf));
}

export function allConflicts(db: Db, progress?: Progress): Conflict[] {
  const subjects = db.values<number>(
    "SELECT name FROM subjects WHERE observations + relations > 1",
  );
  return subjects.flatMap((subject, done) => {
    progress?.(done, subjects.length);
    return pairsAbout(db, subject).map(
      ({ claims: [older, newer], reason }): Conflict => ({
        claims: [viewOf(db, older), viewOf(db, newer)],
        reason,
      }),
    );
  });
}

/** What disputes each of these claims, among so many of its subject's newest, by claim number. */
export function disputesOf(
  db: Db,
  claims: readonly Claim[],
  newest = RECENT,
): Map<number, Dispute[]> {
  const bySubject = new Map<number, number[]>();
  for (const { n, kind, subject, status } of claims) {
    const canConflict = kind === Kind.observation || kind === Kind.relation;
    if (canConflict && status === Status.ACTIVE) append(bySubject, subject, n);
  }
  return disputesIn(
    [...bySubject].flatMap(([subject, about]) => pairsAbout(db, subject, { newest, about })),
  );
}

export function disputesIn(pairs: readonly Pair[]): Map<number, Dispute[]> {
  const disputes = new Map<number, Dispute[]>();
  for (const { claims, reason } of pairs) {
    const [older, newer] = claims;
    append(disputes, older, { other: newer, reason });
    append(disputes, newer, { other: older, reason });
  }
  return disputes;
}

function append<Item>(lists: Map<number, Item[]>, key: number, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
