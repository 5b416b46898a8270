import { type Claim, Kind, type ShownKind, Status, type StatusName } from "./claim.ts";
import { numbersWithPrefix } from "./claim-id.ts";
import type { Db } from "./db.ts";
import { Failure } from "./failure.ts";
import { selectClaims } from "./schema.ts";
import type { Asserter } from "./trust.ts";

/** A row of the `claims` view: a claim as users see it. */
export interface ClaimView {
  readonly id: string;
  readonly kind: ShownKind;
  readonly subject: string | null;
  readonly content: string | null;
  readonly status: StatusName;
  readonly asserted_by: Asserter;
  readonly confidence: number;
  readonly effective_confidence: number;
  readonly asserted_at: string;
}

/** The status that `claim_rows c` had just after an entry. */
export function recordedStatusAt(seq: string): string {
  return `coalesce((
    SELECT status FROM changes WHERE claim = c.n AND entry <= ${seq} ORDER BY entry DESC LIMIT 1
  ), ${Status.ACTIVE})`;
}

/** The same for looking back, where what is erased stays so at every moment. */
export function statusAt(seq: string): string {
  return `iif(c.status = ${Status.ERASED}, c.status, ${recordedStatusAt(seq)})`;
}

function found<Row>(row: Row | undefined, n: number): Row {
  if (row) return row;
  throw new Failure("damaged", `Claim number ${n} is missing. Run \`claimbook verify\`.`);
}

export function claimAt(db: Db, n: number): Claim {
  return found(db.row<Claim>("SELECT * FROM claim_rows WHERE n = ?", n), n);
}

const VIEW_OF_ONE = `${selectClaims()} WHERE c.n = ?`;

export function viewOf(db: Db, n: number): ClaimView {
  return found(db.row<ClaimView>(VIEW_OF_ONE, n), n);
}

export function lastClaim(db: Db): Pick<Claim, "n" | "id"> | undefined {
  return db.row("SELECT n, id FROM claim_rows ORDER BY n DESC LIMIT 1");
}

/** The claim with this id, which may be shortened to a unique prefix. */
export function claimById(db: Db, prefix: string): Claim {
  const count = lastClaim(db)?.n ?? 0;
  const [n, ...others] = count ? numbersWithPrefix(prefix, claimAt(db, 1).id, count) : [];
  if (n === undefined) {
    throw new Failure("not_found", `No claim has the id ${prefix}. \`claimbook query\` lists ids.`);
  }
  if (others.length > 0) {
    throw new Failure(
      "invalid",
      `${others.length + 1} claims have an id that starts with ${prefix}. Give more of it.`,
    );
  }
  return claimAt(db, n);
}

/** The same for a text that may be no id. A shorter prefix would let a name pass for one. */
export function claimWithId(db: Db, id: string): Claim | undefined {
  if (!/^[0-9a-f]{6,12}$/i.test(id)) return undefined;
  try {
    return claimById(db, id);
  } catch (error) {
    if (error instanceof Failure && error.code === "not_found") return undefined;
    throw error;
  }
}

export function activeEntity(db: Db, name: number): Claim | undefined {
  return db.row(
    `SELECT * FROM claim_rows
     WHERE subject = ? AND status = ${Status.ACTIVE} AND kind = ${Kind.entity}`,
    name,
  );
}

/** The newest entity of this name that is no longer active. */
export function formerEntity(db: Db, name: number): Claim | undefined {
  return db.row(
    `SELECT * FROM claim_rows WHERE subject = ? AND status IN (${Status.RETRACTED}, ${Status.SUPERSEDED}, ${Status.ERASED})
     AND kind = ${Kind.entity} ORDER BY +n DESC LIMIT 1`,
    name,
  );
}

export function activeObservations(db: Db, name: number): Claim[] {
  return db.rows(
    `SELECT * FROM claim_rows
     WHERE subject = ? AND status = ${Status.ACTIVE} AND kind = ${Kind.observation} ORDER BY n`,
    name,
  );
}

/** The claims about a name, and the relations that end at it, oldest first. */
export function claimsAround(db: Db, name: number, status: Status): Claim[] {
  return db.rows(
    `SELECT * FROM claim_rows WHERE subject = @name AND status = @status
       AND kind NOT IN (${Kind.message}, ${Kind.passage})
     UNION SELECT * FROM claim_rows WHERE object = @name AND status = @status ORDER BY n`,
    { name, status },
  );
}

type Said = Pick<Claim, "kind" | "subject" | "content" | "object">;

/** The claim that says just this: the active one, or else the newest. */
export function claimSaying(db: Db, { kind, subject, content, object }: Said): Claim | undefined {
  return db.row(
    `SELECT * FROM claim_rows INDEXED BY claims_by_content
     WHERE content = ? AND kind = ? AND subject = ? AND object IS ?
     ORDER BY status <> ${Status.ACTIVE}, n DESC LIMIT 1`,
    [content, kind, subject, object],
  );
}

/** Another active claim in this one's place: one that says the same, or an entity so named. */
export function activeTwin(
  db: Db,
  { n, kind, subject, content, object }: Claim,
): Claim | undefined {
  const isOther = `kind = ? AND subject = ? AND status = ${Status.ACTIVE} AND n <> ?`;
  if (kind === Kind.entity)
    return db.row(`SELECT * FROM claim_rows WHERE ${isOther}`, kind, subject, n);
  if (kind === Kind.message) {
    return db.row(
      `SELECT c.* FROM settings own CROSS JOIN settings other USING (thread, position)
       CROSS JOIN claim_rows c ON n = other.claim WHERE own.claim = ? AND ${isOther}`,
      [n, kind, subject, n],
    );
  }
  return db.row(
    `SELECT * FROM claim_rows INDEXED BY claims_by_content
     WHERE ${isOther} AND content = ? AND object IS ?`,
    [kind, subject, n, content, object],
  );
}

/** The entries whose citation of a claim stands. */
export function citingEntries(db: Db, { n }: Claim): number[] {
  return db.values("SELECT entry FROM citations WHERE claim = ? AND withdrawn IS NULL", n);
}

/** The entry that gave a claim its present status. */
export function lastChange(db: Db, claim: Claim): number {
  return db.count("SELECT max(entry) FROM changes WHERE claim = ?", claim.n) || claim.entry;
}

export function isCited(db: Db, claim: Claim): boolean {
  return db.has("SELECT 1 FROM citations WHERE claim = ? AND withdrawn IS NULL", claim.n);
}

export function isCitedByOperator(db: Db, claim: Claim): boolean {
  return db.has(
    "SELECT 1 FROM citations WHERE claim = ? AND operator AND withdrawn IS NULL",
    claim.n,
  );
}

export function wasRemovedByOperator(db: Db, claim: Claim): boolean {
  return db.has(
    "SELECT 1 FROM entries WHERE seq = ? AND actor ->> 'asserted_by' = 'operator'",
    lastChange(db, claim),
  );
}
