import { Kind } from "../ledger/claim.ts";
import type { Db } from "../ledger/db.ts";
import {
  type EntityRow,
  type Graph,
  newestObservations,
  type ObservationRow,
  observationAt,
  plainRelation,
  type RelationRow,
  relationsAmong,
  relationsAt,
  relationsTouching,
} from "../ledger/graph.ts";
import type { Selection } from "./selection.ts";

/** How much a reply may hold. */
export interface Room {
  readonly size: number;
  /** Measures a text in the unit of `size`. */
  readonly measure: (text: string) => number;
  readonly entities: number;
  readonly observationsPerEntity: number;
}

// What names and relations may take before observations get their turn. Either gets what is left.
const ENTITIES_SHARE = 0.6;
const RELATIONS_SHARE = 0.15;

/** A list is given up after this many of its items did not fit. */
const MOST_MISSES = 4;

/** With less room than this, no more observations are read in the hope of a shorter one. */
const NEARLY_FULL = 256;

/** How far an entity may overdraw its credit, so that a usual observation is read only to be shown. */
const OVERDRAFT = 128;

const EMPTY_GRAPH = JSON.stringify({ entities: [], relations: [] });
export const LEAST_ENTITY = JSON.stringify({ name: "", entityType: "", observations: [] }).length;

interface Shown {
  readonly row: EntityRow;
  readonly observations: Map<number, string>;
}

/** An entity's place in the sharing out of room. */
interface Turn {
  readonly shown: Shown;
  readonly rest: Iterator<ObservationRow, undefined>;
  next?: ObservationRow;
  credit: number;
  misses: number;
}

/** As much of a selection as fits its room as compact JSON, with breadth before depth. */
export class Excerpt {
  readonly #db: Db;
  readonly #room: Room;
  readonly #entities = new Map<number, Shown>();
  readonly #relations = new Map<number, RelationRow>();
  readonly #ranked: EntityRow[];
  #left: number;

  constructor(db: Db, selection: Selection, room: Room, entityCount: number) {
    this.#db = db;
    this.#room = room;
    this.#left = room.size - EMPTY_GRAPH.length;
    this.#ranked = selection.ranked(Math.min(Math.ceil(room.size / LEAST_ENTITY), entityCount));

    this.#addPinned(selection);
    this.#addEntities(ENTITIES_SHARE);
    const { matches } = selection;
    if (matches) this.#shareOut(({ subject }) => matched(db, matches.get(subject) ?? []));
    this.#addRelations(this.#newestFirst(relationsAmong), RELATIONS_SHARE);
    this.#shareOut(({ subject }) => newestObservations(db, subject));
    this.#addEntities(1);
    const hasAllEntities = this.#entities.size === entityCount;
    this.#addRelations(
      hasAllEntities ? selection.relations("DESC") : this.#newestFirst(relationsTouching),
      1,
    );
  }

  /** What fits, in the reference's order. */
  graph(): Graph {
    const entities = [...this.#entities.values()].sort((a, b) => a.row.n - b.row.n);
    return {
      entities: entities.map(({ row, observations }) => ({
        name: row.name,
        entityType: row.entityType,
        observations: [...observations].sort(([a], [b]) => a - b).map(([, text]) => text),
      })),
      relations: [...this.#relations.values()].sort((a, b) => a.n - b.n).map(plainRelation),
    };
  }

  /** The foremost entities that did not fit. */
  omittedNames(): string[] {
    return this.#ranked
      .filter(({ subject }) => !this.#entities.has(subject))
      .map(({ name }) => name);
  }

  #newestFirst(find: typeof relationsTouching): Iterable<RelationRow> {
    return relationsAt(this.#db, find(this.#db, [...this.#entities.keys()]).reverse());
  }

  /** What an item adds to the JSON, with its comma. */
  #cost(item: unknown): number {
    return this.#room.measure(JSON.stringify(item)) + 1;
  }

  /** Takes room for an item, unless less than `floor` would be left. */
  #take(item: unknown, floor = 0): boolean {
    const left = this.#left - this.#cost(item);
    if (left >= floor) this.#left = left;
    return left >= floor;
  }

  /** What must stay free so that no more than a share of the room is taken from now on. */
  #floorFor(share: number): number {
    return Number.isFinite(this.#left) ? Math.max(this.#left - this.#room.size * share, 0) : 0;
  }

  #addEntity(row: EntityRow, floor = 0): Shown | undefined {
    const { subject, name, entityType } = row;
    const isNew = !this.#entities.has(subject) && this.#entities.size < this.#room.entities;
    if (isNew && this.#take({ name, entityType, observations: [] }, floor)) {
      this.#entities.set(subject, { row, observations: new Map() });
    }
    return this.#entities.get(subject);
  }

  #addObservation({ observations }: Shown, { n, text }: ObservationRow): void {
    const hasPlace = observations.size < this.#room.observationsPerEntity;
    if (hasPlace && this.#take(text)) observations.set(n, text);
  }

  #addPinned(selection: Selection): void {
    const rows = new Map(this.#ranked.map((row) => [row.subject, row]));
    for (const { n, kind, subject } of selection.pinned()) {
      const row = rows.get(subject);
      const shown = row && this.#addEntity(row);
      if (kind === Kind.relation) this.#addRelations(relationsAt(this.#db, [n]), 1);
      if (kind === Kind.observation && shown)
        this.#addObservation(shown, observationAt(this.#db, n));
    }
  }

  #addEntities(share: number): void {
    const floor = this.#floorFor(share);
    untilFull(this.#ranked, (row) => this.#addEntity(row, floor) !== undefined);
  }

  #addRelations(rows: Iterable<RelationRow>, share: number): void {
    const floor = this.#floorFor(share);
    untilFull(rows, (row) => {
      if (!this.#relations.has(row.n) && !this.#take(plainRelation(row), floor)) return false;
      this.#relations.set(row.n, row);
      return true;
    });
  }

  /**
   * Shares the room among the entities' observations. In each round every entity is credited an
   * equal part of what is left, so long texts wait for their turn instead of crowding others out.
   */
  #shareOut(observationsOf: (row: EntityRow) => Turn["rest"]): void {
    let turns = [...this.#entities.values()].map(
      (shown): Turn => ({ shown, rest: observationsOf(shown.row), credit: 0, misses: 0 }),
    );
    while (turns.length > 0) {
      const part = Math.max(this.#left / turns.length - OVERDRAFT, 32);
      const waiting: Turn[] = [];
      for (const turn of turns) {
        turn.credit += part;
        const end = this.#spend(turn);
        if (end === "full") return;
        if (end === "waits") waiting.push(turn);
      }
      turns = waiting;
    }
  }

  /** Adds an entity's next observations for as long as its credit lasts. */
  #spend(turn: Turn): "waits" | "done" | "full" {
    const { observations } = turn.shown;
    for (; observations.size < this.#room.observationsPerEntity; turn.next = undefined) {
      if (turn.credit <= 0) return "waits";
      turn.next ??= turn.rest.next().value;
      if (!turn.next) break;
      const { n, text } = turn.next;
      if (observations.has(n)) continue;
      const cost = this.#cost(text);
      if (cost > this.#left) {
        if (this.#left < NEARLY_FULL) return "full";
        if (++turn.misses > MOST_MISSES) break;
        continue;
      }
      if (cost > turn.credit + OVERDRAFT) return "waits";
      turn.credit -= cost;
      this.#left -= cost;
      observations.set(n, text);
    }
    return "done";
  }
}

function untilFull<Item>(items: Iterable<Item>, add: (item: Item) => boolean): void {
  let misses = 0;
  for (const item of items) if (!add(item) && ++misses > MOST_MISSES) return;
}

function* matched(db: Db, numbers: readonly number[]): Generator<ObservationRow> {
  for (const n of numbers.toSorted((a, b) => b - a)) yield observationAt(db, n);
}
