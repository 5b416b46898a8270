import { Kind, type MemoryType, Status } from "../../ledger/claim.ts";
import { statusAt } from "../../ledger/claims.ts";
import { among, type Db, list } from "../../ledger/db.ts";
import type { Admit } from "../../ledger/recall/clue.ts";
import { IMPORTED } from "../../ledger/trust.ts";
import { SOURCE } from "./items.ts";
import { termsIn } from "./shapes.ts";
import { type Moments, type Stretch, stretchOf } from "./stretch.ts";

export interface Filter extends Moments {
  /** The ids of names: of entities, speakers or documents. */
  readonly names?: readonly number[];
  readonly labels?: string | readonly string[];
  readonly source?: string | readonly string[];
  readonly type?: MemoryType;
}

type Test = (text: string) => boolean;

/** Reads a filter on labels or sources: substrings, of which those after `!` exclude. */
export function testsIn(given: Filter["labels"]): { wanted?: Test; unwanted?: Test } {
  const terms = termsIn(given).map((term) => term.toLowerCase());
  const anyOf = (parts: string[]): Test | undefined =>
    parts.length > 0
      ? (text) => parts.some((part) => text.toLowerCase().includes(part))
      : undefined;
  return {
    wanted: anyOf(terms.filter((term) => !term.startsWith("!"))),
    unwanted: anyOf(terms.flatMap((term) => term.match(/^!\s*(.+)/s)?.[1] ?? [])),
  };
}

/** Steps from one label to the next in the index, however many claims have each. */
const LABELS = `WITH RECURSIVE used(label) AS (
    SELECT min(label) FROM labels
    UNION ALL SELECT (SELECT min(label) FROM labels WHERE label > used.label) FROM used WHERE label
  ) SELECT id, text FROM used CROSS JOIN texts ON id = label WHERE text IS NOT NULL`;

const SOURCES = `SELECT id, ${SOURCE} AS text FROM origins o`;
const DATE = `coalesce((SELECT date FROM settings WHERE claim = c.n),
  (SELECT time FROM entries WHERE seq = c.entry))`;

/** Up to this many claims are quicker to list and sort than to come upon in a walk of the store. */
const FEW = 2000;

/** The claims of one store that pass a filter. */
export class Sieve {
  readonly #db: Db;
  readonly #filter: Filter;
  readonly #values: Record<string, unknown>;
  readonly #conditions: string;

  constructor(db: Db, filter: Filter) {
    this.#db = db;
    this.#filter = filter;
    const { type, since, until, asOf, names } = filter;
    this.#values = { type, since, until, asOf, names: list(names ?? []) };
    const about = `(+c.subject ${among("names")} OR +c.object ${among("names")}
      OR EXISTS (SELECT 1 FROM mentions WHERE claim = c.n AND +name ${among("names")}))`;
    this.#conditions = [
      `c.kind <> ${Kind.link}`,
      ...(names ? [about] : []),
      asOf === undefined
        ? `+c.status = ${Status.ACTIVE}`
        : `c.entry <= @asOf AND ${statusAt("@asOf")} = ${Status.ACTIVE}`,
      ...(since ? [`${DATE} >= @since`] : []),
      ...(until ? [`${DATE} <= @until`] : []),
      ...(type ? [this.#cited("type = @type")] : []),
      ...this.#matching("source", SOURCES, (ids) => this.#cited(`origin ${ids}`)),
      ...this.#matching("labels", LABELS, (ids, test) => {
        const labelled = `EXISTS (SELECT 1 FROM claim_labels WHERE claim = c.n AND +label ${ids})`;
        return test(IMPORTED) ? `(${labelled} OR o.asserter = 'import')` : labelled;
      }),
    ].join(" AND ");
  }

  get asOf(): number | undefined {
    return this.#filter.asOf;
  }

  readonly admit: Admit = (numbers) => new Set(this.#passing(numbers));

  /** The most trusted claims, and among those the newest. An entity itself says the least. */
  foremost(limit: number): number[] {
    const stretch = stretchOf(this.#db, this.#filter);
    const few = this.few(stretch);
    if (few) {
      const trust = `(SELECT max(effective) FROM citations z CROSS JOIN origins ON origins.id = z.origin
        WHERE claim = c.n AND ${this.#stands("z")})`;
      const order = `ORDER BY c.kind = ${Kind.entity}, ${trust} DESC, n DESC`;
      return this.#passing(few, order).slice(0, limit);
    }
    const found = new Set<number>();
    for (const n of this.#walk(stretch, limit)) if (found.add(n).size === limit) break;
    return [...found];
  }

  /** The newest claims at each level of trust, from the highest down. Some come more than once. */
  *#walk(stretch: Stretch, limit: number): Generator<number> {
    const levels = this.#db.values<string>(
      "SELECT json_group_array(id) FROM origins GROUP BY effective ORDER BY effective DESC",
    );
    for (const isEntity of [0, 1]) {
      for (const level of levels) {
        yield* this.#db.values<number>(
          `SELECT DISTINCT claim FROM citations z
           CROSS JOIN claim_rows c ON n = claim CROSS JOIN origins o ON o.id = c.origin
           WHERE claim BETWEEN @first AND @last AND z.origin ${among("level")}
           AND ${this.#stands("z")} AND (c.kind = ${Kind.entity}) = @isEntity AND ${this.#conditions}
           ORDER BY claim DESC LIMIT @limit + 0`,
          { ...this.#values, ...stretch, level, isEntity, limit },
        );
      }
    }
  }

  #passing(numbers: readonly number[], order = ""): number[] {
    return this.#db.values(
      `SELECT n FROM claim_rows c CROSS JOIN origins o ON o.id = c.origin
       WHERE n ${among("numbers")} AND ${this.#conditions} ${order}`,
      { ...this.#values, numbers: list(numbers) },
    );
  }

  /** Every claim that may pass, if an index shows that they are few. */
  few({ first, last } = stretchOf(this.#db, this.#filter)): number[] | undefined {
    const { names, type, labels, source, since, until, asOf } = this.#filter;
    const { wanted: isLabel } = testsIn(labels);
    const lists = [
      names &&
        `SELECT n FROM claim_rows WHERE subject ${among("names")}
         UNION ALL SELECT n FROM claim_rows WHERE object ${among("names")}
         UNION ALL SELECT claim FROM mentions WHERE name ${among("names")}`,
      type && "SELECT claim FROM citations WHERE type = @type",
      isLabel &&
        !isLabel(IMPORTED) &&
        `SELECT claim FROM labels WHERE label ${among("labelswanted")}`,
      testsIn(source).wanted && `SELECT claim FROM citations WHERE origin ${among("sourcewanted")}`,
    ];
    for (const sql of lists.filter(Boolean)) {
      const numbers = this.#db.values<number>(`${sql} LIMIT ${FEW + 1}`, this.#values);
      if (numbers.length <= FEW) return numbers;
    }
    const isTimed = since || until || asOf !== undefined;
    if (!isTimed || last - first >= FEW) return undefined;
    return Array.from({ length: last - first + 1 }, (_, i) => first + i);
  }

  #stands(citation: string): string {
    const withdrawn = `${citation}.withdrawn`;
    return this.#filter.asOf === undefined
      ? `${withdrawn} IS NULL`
      : `${citation}.entry <= @asOf AND (${withdrawn} IS NULL OR ${withdrawn} > @asOf)`;
  }

  #cited(condition: string): string {
    return `EXISTS (SELECT 1 FROM citations y
      WHERE y.claim = c.n AND ${this.#stands("y")} AND +${condition})`;
  }

  #matching(
    field: "labels" | "source",
    candidates: string,
    condition: (ids: string, test: Test) => string,
  ): string[] {
    return Object.entries(testsIn(this.#filter[field])).flatMap(([side, test]) => {
      if (!test) return [];
      const rows = this.#db.rows<{ id: number; text: string }>(candidates);
      this.#values[field + side] = list(rows.filter(({ text }) => test(text)).map(({ id }) => id));
      const holds = condition(among(field + side), test);
      return side === "wanted" ? holds : `NOT ${holds}`;
    });
  }
}
