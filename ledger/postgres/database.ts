import { Kysely, PostgresDialect, type PostgresPoolClient } from "kysely";
import pg from "pg";
import { Failure } from "../failure.ts";
import { sha256 } from "../hash.ts";
import { PATIENCE_MS } from "../store.ts";
import { addressOf } from "./address.ts";
import { SCHEMA, TABLES, type Tables } from "./schema.ts";
import { PostgresFailure, Session, SILENT_SECONDS } from "./session.ts";

// pg warns whoever uses ~/.pgpass of a change in its next version. Ours is bundled.
process.noDeprecation = true;

/**
 * A wait for a lock is cut into short ones, so that a server which is there is never silent. Every
 * query goes by a primary key, so one plan serves, however small a table was when it was made.
 * `synchronous_commit` is set even where it is on, so that no reload of the server turns it off.
 */
const SETTINGS = `SET lock_timeout = '2s';
  SET default_transaction_isolation = 'read committed';
  SET plan_cache_mode = force_generic_plan; SET enable_seqscan = off; SET jit = off;
  SELECT set_config('synchronous_commit',
    coalesce(nullif(current_setting('synchronous_commit'), 'off'), 'on'), false)`;

const LOCK_TIMEOUT = "55P03";
const NO_SUCH_TABLE = "42P01";
const NO_SUCH_SCHEMA = "3F000";

/** After a silence, the calls that were queued behind it fail at once instead of each in turn. */
const SHUNNED_MS = 1000;

/** Whether a query failed because its table has not been made. */
export function isBare(error: unknown): boolean {
  const refusal = error instanceof PostgresFailure && error.refusal;
  return refusal === NO_SUCH_TABLE || refusal === NO_SUCH_SCHEMA;
}

/** Begins a transaction that holds a lock on `what`, and ends if its client falls silent. */
export function beginLocked(what: string, leaseMs: number): pg.QueryConfig {
  const number = Number.parseInt(sha256(`${SCHEMA} ${what}`).slice(0, 13), 16);
  return {
    text: `BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${leaseMs};
      SELECT pg_advisory_xact_lock(${number})`,
  };
}

/** One database, and this thread's connections to it. They never keep the program from ending. */
export class Database {
  static readonly #byUrl = new Map<string, Database>();

  static at(url: string): Database {
    const database = Database.#byUrl.get(url) ?? new Database(url);
    Database.#byUrl.set(url, database);
    return database;
  }

  readonly address: string;
  readonly kysely: Kysely<Tables>;
  readonly #pool: pg.Pool;
  readonly #prepared = new WeakSet<pg.PoolClient>();
  #silence: { readonly failure: PostgresFailure; readonly until: number } | undefined;

  private constructor(url: string) {
    this.address = addressOf(url);
    this.#pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: SCHEMA,
      pipeline: true,
      keepAlive: true,
      connectionTimeoutMillis: SILENT_SECONDS * 1000,
      idleTimeoutMillis: 60_000,
      allowExitOnIdle: true,
    });
    // Whoever uses a broken connection is told. An idle one is just dropped.
    this.#pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
    this.kysely = this.kyselyFor();
  }

  /** Each of its queries is a transaction of its own. */
  kyselyFor<Schema>(): Kysely<Schema> {
    const query = (text: string, values: unknown[]): Promise<unknown> =>
      this.use(async (session) => (await session.send([{ text, values }]))[0]);
    const client = { query, release() {} } as PostgresPoolClient;
    const pool = { connect: async () => client, end: async () => {} };
    return new Kysely<Schema>({ dialect: new PostgresDialect({ pool }) }).withSchema(SCHEMA);
  }

  /** Like `open`, for work that needs the connection no longer. */
  use<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    return this.open(async (session) => {
      const result = await work(session);
      session.release();
      return result;
    });
  }

  /**
   * Runs `start`, which then owns the connection, until it succeeds: again while a lock is in the
   * way, once the tables are made, and once if the connection turns out to have been dead.
   */
  async open<Result>(
    start: (session: Session) => Promise<Result>,
    patienceMs = PATIENCE_MS,
  ): Promise<Result> {
    const deadline = performance.now() + patienceMs;
    const mended = new Set<string | undefined>();
    for (;;) {
      const session = await this.#connect();
      try {
        return await start(session);
      } catch (error) {
        session.release();
        if (!(error instanceof PostgresFailure) || error.isSilence) throw error;
        const { refusal } = error;
        if (refusal === LOCK_TIMEOUT && performance.now() < deadline) continue;
        if (mended.has(refusal) || (refusal && !isBare(error))) throw error;
        mended.add(refusal);
        if (isBare(error)) await this.define("stores", TABLES);
      }
    }
  }

  /** Runs the SQL that makes a table, unless the table is there. Machines that race take turns. */
  define(table: string, definition: string): Promise<void> {
    return this.use(async (session) => {
      const [, found] = await session.send([
        beginLocked("tables", SILENT_SECONDS * 1000),
        {
          text: `SELECT getdatabaseencoding() AS encoding,
            EXISTS (SELECT FROM pg_namespace WHERE nspname = $1) AS schema,
            EXISTS (SELECT FROM pg_tables WHERE schemaname = $1 AND tablename = $2) AS table`,
          values: [SCHEMA, table],
        },
      ]);
      const has: { encoding: string; schema: boolean; table: boolean } = found?.rows[0];
      const isUnicode = has.encoding === "UTF8" || has.encoding === "SQL_ASCII";
      const schema = has.schema ? "" : `CREATE SCHEMA ${SCHEMA};`;
      const text = `${has.table || !isUnicode ? "" : schema + definition}; COMMIT`;
      await session.send([{ text }]);
      if (isUnicode) return;
      throw new Failure(
        "unavailable",
        `The database ${this.address} has the encoding ${has.encoding}. Make one with UTF8.`,
      );
    });
  }

  async #connect(): Promise<Session> {
    if (this.#silence && performance.now() < this.#silence.until) throw this.#silence.failure;
    let client: pg.PoolClient;
    try {
      client = await this.#pool.connect();
    } catch (error) {
      throw this.#explain(error);
    }
    const session = new Session(client, this.#explain);
    if (this.#prepared.has(client)) return session;
    await this.#prepare(session).catch((error) => {
      session.discard();
      throw error;
    });
    this.#prepared.add(client);
    return session;
  }

  /** A standby may lag, so it would miss writes, and make a replica that has them look wrong. */
  async #prepare(session: Session): Promise<void> {
    const [, role] = await session.send([
      { text: SETTINGS },
      { text: "SELECT pg_is_in_recovery() AS standby" },
    ]);
    if (!role?.rows[0].standby) return;
    throw new Failure(
      "unavailable",
      `Postgres at ${this.address} is a standby. Name the primary in CLAIMBOOK_DATABASE_URL.`,
    );
  }

  readonly #explain = (cause: unknown): PostgresFailure => {
    const failure = new PostgresFailure(this.address, cause);
    if (failure.isSilence) this.#silence = { failure, until: performance.now() + SHUNNED_MS };
    return failure;
  };
}

export async function storeNamesAt(url: string): Promise<string[]> {
  const rows = await Database.at(url).kysely.selectFrom("stores").select("name").execute();
  return rows.map(({ name }) => name.toString());
}
