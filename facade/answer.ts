import type { Db } from "../ledger/db.ts";
import { type Counts, type Graph, observationTexts, plainRelation } from "../ledger/graph.ts";
import { Excerpt, LEAST_ENTITY, type Room } from "./excerpt.ts";
import type { Selection } from "./selection.ts";

/** What a read returns: a graph, its JSON, and a notice if the graph is not all that was asked. */
export interface Answer {
  readonly graph: Graph;
  readonly json: string;
  readonly notice?: string;
}

/** How a notice starts, and how it says to get the rest. */
export interface Wording {
  readonly cut: string;
  readonly remedy: string;
}

const NOTICE_SHARE = 0.1;
const NOTICE_LEAST = 500;
const NOTICE_MOST = 20_000;

const LEAST_RELATION = JSON.stringify({ from: "", to: "", relationType: "" }).length;

/** The reference's own answer if it fits the room, and otherwise an excerpt. */
export function answer(db: Db, selection: Selection, room: Room, wording: Wording): Answer {
  const asked = selection.counts();
  const whole = mayFit(asked, room) && wholeWithin(db, selection, room);
  if (whole) {
    for (const indent of [2, 0]) {
      const json = JSON.stringify(whole, null, indent);
      if (room.measure(json) <= room.size) return { graph: whole, json };
    }
  }
  const reserved = Math.min(Math.max(room.size * NOTICE_SHARE, NOTICE_LEAST), NOTICE_MOST);
  const size = Math.max(room.size - reserved, room.size / 2);
  const excerpt = new Excerpt(db, selection, { ...room, size }, asked.entities);
  const graph = excerpt.graph();
  let notice = `${wording.cut} ${leftOut(asked, graph)} ${wording.remedy}`;

  let lead = " Entities left out include: ";
  let used = room.measure(notice);
  for (const name of excerpt.omittedNames()) {
    const more = lead + JSON.stringify(name);
    // Measured as it stands inside JSON, since structured content carries the notice too.
    used += room.measure(JSON.stringify(more)) - 2;
    if (used > reserved - '"notice":"",'.length) break;
    notice += more;
    lead = ", ";
  }
  return { graph, json: JSON.stringify(graph), notice };
}

function mayFit({ entities, observations, relations }: Counts, room: Room): boolean {
  const least = entities * LEAST_ENTITY + observations * 2 + relations * LEAST_RELATION;
  return entities <= room.entities && least <= room.size;
}

/** Loads a selection, and gives up as soon as it is certain not to fit. */
function wholeWithin(db: Db, selection: Selection, room: Room): Graph | undefined {
  const graph: Graph = { entities: [], relations: [] };
  let left = room.size;
  for (const row of selection.entities()) {
    const { name, entityType } = row;
    left -= name.length + entityType.length + LEAST_ENTITY;
    if (left < 0 || row.observations > room.observationsPerEntity) return undefined;
    const observations: string[] = [];
    for (const text of observationTexts(db, row)) {
      left -= text.length + 2;
      if (left < 0) return undefined;
      observations.push(text);
    }
    graph.entities.push({ name, entityType, observations });
  }
  for (const row of selection.relations()) {
    left -= row.from.length + row.to.length + row.relationType.length + LEAST_RELATION;
    if (left < 0) return undefined;
    graph.relations.push(plainRelation(row));
  }
  return graph;
}

function leftOut(asked: Counts, { entities, relations }: Graph): string {
  const observations = entities.reduce((sum, each) => sum + each.observations.length, 0);
  const of = (shown: number, all: number): string => `${all - shown} of ${all}`;
  return (
    `Left out: ${of(entities.length, asked.entities)} entities, ` +
    `${of(observations, asked.observations)} observations and ` +
    `${of(relations.length, asked.relations)} relations.`
  );
}
