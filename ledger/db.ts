import type { Database, Statement } from "better-sqlite3";

/** A SQLite connection that prepares each statement once. */
export class Db {
  readonly sqlite: Database;
  readonly #statements = new Map<string, Statement>();

  constructor(sqlite: Database) {
    this.sqlite = sqlite;
  }

  run(sql: string, ...values: unknown[]): number {
    return Number(this.#prepared(sql).run(...values).lastInsertRowid);
  }

  row<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** Rows one at a time. Nothing can be written until the last one is read or the loop is left. */
  each<Row>(sql: string, ...values: unknown[]): IterableIterator<Row> {
    return this.#prepared(sql).iterate(...values) as IterableIterator<Row>;
  }

  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return this.#prepared(sql, true).get(...values) as Value | undefined;
  }

  values<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.#prepared(sql, true).all(...values) as Value[];
  }

  eachValue<Value>(sql: string, ...values: unknown[]): IterableIterator<Value> {
    return this.#prepared(sql, true).iterate(...values) as IterableIterator<Value>;
  }

  count(sql: string, ...values: unknown[]): number {
    return this.value<number | null>(sql, ...values) ?? 0;
  }

  has(sql: string, ...values: unknown[]): boolean {
    return this.value(sql, ...values) !== undefined;
  }

  #prepared(sql: string, firstColumnOnly = false): Statement {
    let statement = this.#statements.get(sql);
    if (!statement) {
      statement = this.sqlite.prepare(sql);
      if (firstColumnOnly) statement.pluck();
      this.#statements.set(sql, statement);
    }
    return statement;
  }
}

/** Matches a column against a JSON array that is bound as one value. */
export const IN_LIST = "IN (SELECT value FROM json_each(?))";

/** The same list as a table to join from, in its order. It spares `IN`'s temporary index. */
export const EACH_LISTED = "json_each(?) listed CROSS JOIN";

/** `IN_LIST`, for a named parameter. */
export function among(parameter: string): string {
  return `IN (SELECT value FROM json_each(@${parameter}))`;
}

/** With a bare `?`, SQLite would compile the statement again at every run. */
export const LIMIT = "LIMIT ? + 0";

export function list(values: Iterable<number | string>): string {
  return JSON.stringify([...values]);
}

export function sqlLimit(limit: number): number {
  return Number.isSafeInteger(limit) ? limit : -1;
}
