import { type Claim, Kind, Status } from "../../ledger/claim.ts";
import { printId } from "../../ledger/claim-id.ts";
import { activeEntity, claimWithId } from "../../ledger/claims.ts";
import { type Db, LIMIT } from "../../ledger/db.ts";
import { textById, textId } from "../../ledger/texts.ts";

/** What stands at one end of an edge: a claim, or a name that relations use and no entity has. */
export type Place = Claim | string;

export interface Edge {
  readonly from: Place;
  readonly to: Place;
  readonly type: string;
  /** The relation's own id, if the edge is a claim. */
  readonly id?: string;
  readonly similarity?: number;
}

const IS_ACTIVE = `status = ${Status.ACTIVE}`;

/** Each end and kind is in order in an index, so a hub's newest are found without a sort. */
const NEWEST_STATED = `${["subject", "object"]
  .flatMap((end) =>
    [Kind.relation, Kind.link].map(
      (kind) => `SELECT * FROM (SELECT * FROM claim_rows
        WHERE ${end} = @end AND ${IS_ACTIVE} AND kind = ${kind} ORDER BY n DESC LIMIT @most + 0)`,
    ),
  )
  .join(" UNION ")} ORDER BY n DESC LIMIT @most + 0`;

export function placeNamed(db: Db, name: number): Place {
  return activeEntity(db, name) ?? textById(db, name);
}

/** The newest relations and links at a place. */
export function statedEdges(db: Db, place: Place, most: number): Edge[] {
  const end = nameOf(db, place) ?? textId(db, idOf(place)) ?? null;
  const claims = db.rows<Claim & { object: number }>(NEWEST_STATED, { end, most });
  return claims.flatMap(({ id, kind, subject, content, object }) => {
    const [from, to] = [subject, object].map((name) =>
      kind === Kind.link ? activeEnd(db, name) : placeNamed(db, name),
    );
    if (from === undefined || to === undefined) return [];
    return { from, to, type: textById(db, content), id: printId(id) };
  });
}

/** The newest edges that nobody stated: from an observation to its entity, and from a text to the names in it. */
export function impliedEdges(db: Db, place: Place, most: number): Edge[] {
  if (typeof place === "string") return [];
  if (place.kind === Kind.entity) {
    const from = (source: string, type: string): Edge[] =>
      db
        .rows<Claim>(`SELECT c.* FROM ${source} AND ${IS_ACTIVE} ORDER BY n DESC LIMIT @most + 0`, {
          name: place.subject,
          most,
        })
        .map((claim) => ({ from: claim, to: place, type }));
    return [
      ...from(`claim_rows c WHERE subject = @name AND kind = ${Kind.observation}`, "about"),
      ...from(
        "mentions CROSS JOIN claim_rows c ON n = claim WHERE name = @name AND subject <> @name",
        "mentions",
      ),
    ];
  }
  const to = (names: number[], type: string): Edge[] =>
    names
      .flatMap((name) => activeEntity(db, name) ?? [])
      .map((entity) => ({ from: place, to: entity, type }));
  const own = place.object === null ? [place.subject] : [place.subject, place.object];
  const about = place.kind === Kind.observation || place.kind === Kind.relation ? own : [];
  const mentioned = db.values<number>(
    `SELECT name FROM mentions WHERE claim = ? AND name <> ? ${LIMIT}`,
    [place.n, place.subject, most],
  );
  return [...to(about, "about"), ...to(mentioned, "mentions")];
}

export function idOf(place: Place): string {
  return typeof place === "string" ? place : printId(place.id);
}

function nameOf(db: Db, place: Place): number | undefined {
  if (typeof place === "string") return textId(db, place);
  return place.kind === Kind.entity ? place.subject : undefined;
}

function activeEnd(db: Db, name: number): Claim | undefined {
  const claim = activeEntity(db, name) ?? claimWithId(db, textById(db, name));
  return claim?.status === Status.ACTIVE ? claim : undefined;
}
