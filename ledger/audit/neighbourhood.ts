import { headOf } from "../chain.ts";
import { Kind, Status, type StatusName } from "../claim.ts";
import { statusAt } from "../claims.ts";
import { type Db, list } from "../db.ts";
import { textOf } from "../graph.ts";
import { textsHolding } from "../search.ts";
import { textById, textId } from "../texts.ts";
import { type Pair, pairsAbout } from "./conflicts.ts";

export interface Focus {
  /** An entity's name. Without it or `text`, the focus is the graph's best-connected part. */
  readonly name?: string;
  readonly text?: string;
  /** Further names whose neighbours are shown too: more of them each time that one is given. */
  readonly expanded?: readonly string[];
  readonly asOf?: number;
}

/** A claim's status at the moment asked for. What came later is `LATER`, and keeps its place. */
export type Standing = StatusName | "LATER";

export interface GraphNode {
  readonly key: number;
  readonly name: string;
  /** Null where relations name an entity that nobody had created. */
  readonly type: string | null;
  readonly standing: Standing;
  readonly isFocus: boolean;
  readonly disputed: boolean;
  /** Whether it has relations that are left out. */
  readonly hasMore: boolean;
}

export interface GraphEdge {
  readonly id: string;
  readonly from: number;
  readonly to: number;
  readonly type: string;
  readonly standing: Standing;
  readonly disputed: boolean;
}

export interface Neighbourhood {
  readonly nodes: GraphNode[];
  readonly edges: GraphEdge[];
  readonly asOf: number;
  readonly head: number;
  readonly time?: string;
  /** The latest entries that changed anything about these nodes, in order. */
  readonly moments: number[];
  /** Whether the focus had more names than are shown. */
  readonly isCut: boolean;
}

const WHOLE_GRAPH_UP_TO = 120;
const HUBS = 8;
const MOST_MATCHES = 25;
const FIRST_NEIGHBOURS = 80;
const NEIGHBOURS_PER_EXPANSION = 25;
const MOST_EXPANSIONS = 20;
const MOST_EDGES = 600;
const MOST_MOMENTS = 300;
/** Shared among the nodes, when disputes are worked out for an earlier moment. */
const MOST_COMPARED = 10_000;

const NAMES = "(SELECT value FROM json_each(@names))";
const LATER = Status.ERASED + 1;
const STANDING = `iif(c.entry > @asOf, ${LATER}, ${statusAt("@asOf")})`;
const IS_RELATION = `+c.kind = ${Kind.relation} AND +c.status <> ${Status.ERASED}`;

function standingOf(rank: number): Standing {
  return rank === LATER ? "LATER" : (Status[rank] as StatusName);
}

/** A bounded part of the graph as it stood at a moment. `disputesNow` gives today's disputes. */
export function neighbourhood(
  db: Db,
  focus: Focus,
  disputesNow: (subject: number) => readonly Pair[],
): Neighbourhood {
  const head = headOf(db).seq;
  const asOf = Math.min(focus.asOf ?? head, head);
  const { seeds, isCut } = seedsOf(db, focus);
  const names = new Set(seeds);
  const expand = (name: number, most: number): void => {
    for (const other of neighboursOf(db, name, asOf, names, most)) names.add(other);
  };
  for (const seed of seeds) expand(seed, Math.ceil(FIRST_NEIGHBOURS / seeds.length));
  for (const name of knownNames(db, focus.expanded?.slice(-MOST_EXPANSIONS) ?? [])) {
    names.add(name);
    expand(name, NEIGHBOURS_PER_EXPANSION);
  }

  const share = Math.ceil(MOST_COMPARED / names.size);
  const disputes = new Map(
    [...names].map((name) => [
      name,
      asOf === head ? disputesNow(name) : pairsAbout(db, name, { asOf, newest: share }),
    ]),
  );
  const disputed = new Set([...disputes.values()].flat().flatMap(({ claims }) => claims));
  const edges = edgesAmong(db, names, asOf, disputed);
  const inRelation = new Set(
    edges.flatMap(({ from, to, standing }) => (standing === "LATER" ? [] : [from, to])),
  );
  const isSought = focus.name !== undefined || Boolean(focus.text);
  const nodes = [...names].map((key): GraphNode => {
    const { type, standing } = entityThen(db, key, asOf);
    const isOnlyNamed = standing === "LATER" && inRelation.has(key);
    return {
      key,
      name: textById(db, key),
      type: isOnlyNamed ? null : type,
      standing: isOnlyNamed ? "ACTIVE" : standing,
      isFocus: isSought && seeds.includes(key),
      disputed: Boolean(disputes.get(key)?.length),
      hasMore: neighboursOf(db, key, asOf, names, 1).length > 0,
    };
  });
  const time = db.value<string>("SELECT time FROM entries WHERE seq = ?", asOf);
  return { nodes, edges, asOf, head, time, moments: momentsOf(db, names), isCut };
}

const SHOWN_SUBJECTS = `SELECT name FROM subjects WHERE ${textOf("name")} IS NOT NULL`;

function knownNames(db: Db, names: readonly string[]): number[] {
  return names.flatMap(
    (name) => db.value<number>(`${SHOWN_SUBJECTS} AND name = ?`, textId(db, name) ?? null) ?? [],
  );
}

function seedsOf(db: Db, { name, text }: Focus): { seeds: number[]; isCut: boolean } {
  if (name !== undefined) return { seeds: knownNames(db, [name]), isCut: false };
  if (text) {
    const found = matching(db, text);
    return { seeds: found.slice(0, MOST_MATCHES), isCut: found.length > MOST_MATCHES };
  }
  const all = db.values<number>(
    `${SHOWN_SUBJECTS} ORDER BY relations DESC, touched DESC LIMIT ${WHOLE_GRAPH_UP_TO + 1}`,
  );
  const isCut = all.length > WHOLE_GRAPH_UP_TO;
  return { seeds: isCut ? all.slice(0, HUBS) : all, isCut };
}

/** The names that hold a text, then those of which it is said, each the best connected first. */
function matching(db: Db, text: string): number[] {
  const lowered = text.toLowerCase();
  const named = db
    .rows<{ name: number; text: string | null }>(
      `SELECT name, ${textOf("name")} AS text FROM subjects ORDER BY relations DESC`,
    )
    .filter((row) => row.text?.toLowerCase().includes(lowered))
    .map(({ name }) => name);
  if (named.length > MOST_MATCHES) return named;
  const saidOf = db.values<number>(
    `${SHOWN_SUBJECTS} AND name IN (
       SELECT subject FROM claim_rows WHERE content IN (SELECT value FROM json_each(?))
       AND status <> ${Status.ERASED})
     ORDER BY relations DESC LIMIT ${MOST_MATCHES + 1}`,
    list(textsHolding(db, text)),
  );
  return [...new Set([...named, ...saidOf])];
}

/** The names related to one that are not yet shown: first those whose relation stood then. */
function neighboursOf(
  db: Db,
  name: number,
  asOf: number,
  shown: ReadonlySet<number>,
  most: number,
): number[] {
  return db.values(
    `SELECT iif(subject = @name, object, subject) AS other FROM claim_rows c
     WHERE (subject = @name OR object = @name) AND ${IS_RELATION} AND other NOT IN ${NAMES}
     GROUP BY other ORDER BY min(${STANDING}), max(n) DESC LIMIT @most + 0`,
    { name, asOf, names: list(shown), most },
  );
}

/** A relation that was deleted and made again is one edge, with the best standing that it had. */
function edgesAmong(
  db: Db,
  names: ReadonlySet<number>,
  asOf: number,
  disputed: ReadonlySet<number>,
): GraphEdge[] {
  return db
    .rows<Pick<GraphEdge, "id" | "from" | "to" | "type"> & { n: number; rank: number }>(
      `SELECT n, printf('%012x', id) AS id, subject AS "from", object AS "to",
         ${textOf("c.content")} AS type, min(${STANDING}) AS rank
       FROM claim_rows c WHERE object IN ${NAMES} AND +subject IN ${NAMES} AND ${IS_RELATION}
       GROUP BY subject, content, object ORDER BY rank, n DESC LIMIT ${MOST_EDGES}`,
      { names: list(names), asOf },
    )
    .map(({ n, rank, ...edge }) => ({
      ...edge,
      standing: standingOf(rank),
      disputed: disputed.has(n),
    }));
}

function entityThen(db: Db, name: number, asOf: number): Pick<GraphNode, "type" | "standing"> {
  const { type = null, rank = LATER } =
    db.row<{ type: string | null; rank: number }>(
      `SELECT ${textOf("c.content")} AS type, ${STANDING} AS rank FROM claim_rows c
       WHERE subject = @name AND kind = ${Kind.entity} ORDER BY rank, +n DESC LIMIT 1`,
      { name, asOf },
    ) ?? {};
  return { type, standing: standingOf(rank) };
}

function momentsOf(db: Db, names: ReadonlySet<number>): number[] {
  const moments = db.values<number>(
    `WITH about AS (SELECT n, entry FROM claim_rows WHERE subject IN ${NAMES})
     SELECT entry FROM about UNION SELECT entry FROM changes WHERE claim IN (SELECT n FROM about)
     ORDER BY entry DESC LIMIT ${MOST_MOMENTS}`,
    { names: list(names) },
  );
  return moments.reverse();
}
