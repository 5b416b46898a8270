import type { Socket } from "node:net";
import pg from "pg";
import { Failure, messageOf } from "../failure.ts";
import { codeOf } from "../store-file.ts";

/** A server that sends nothing for this long is taken to be gone. */
export const SILENT_SECONDS = 5;

/** The slowest link on which a large write still gets through. */
const BYTES_PER_SECOND = 256 * 1024;

/** The codes with which a server says that it is ending the connection, or not yet taking any. */
const GOING_AWAY = /^(08|57P0|25P0[34])/;
const OUT_OF_RESOURCES = /^53/;

/** How pg itself turns a server down, for want of a password or of TLS that it can trust. */
const UNFIT = /SASL|SSL|certificate/;

/** What went wrong between this program and Postgres. It never holds the URL. */
export class PostgresFailure extends Failure {
  /** The SQLSTATE with which the server refused. Without one, the connection is lost. */
  readonly refusal: string | undefined;
  readonly isSilence: boolean;
  /** Whether the same request may work later, with nothing mended on this side. */
  readonly mayPass: boolean;

  constructor(address: string, cause: unknown) {
    const code = codeOf(cause);
    const isAnswer = cause instanceof pg.DatabaseError;
    const isRefusal = isAnswer && !GOING_AWAY.test(code);
    const problem = isRefusal ? "refused the request" : "cannot be reached";
    super("unavailable", `Postgres at ${address} ${problem} (${messageOf(cause) || code}).`);
    this.refusal = isRefusal ? code : undefined;
    this.isSilence = !isAnswer && /timeout|no answer/.test(messageOf(cause));
    this.mayPass = isRefusal ? OUT_OF_RESOURCES.test(code) : !UNFIT.test(messageOf(cause));
  }
}

/** One connection, taken from the pool. */
export class Session {
  readonly #client: pg.PoolClient;
  readonly #explain: (cause: unknown) => PostgresFailure;
  #hasFailed = false;

  constructor(client: pg.PoolClient, explain: (cause: unknown) => PostgresFailure) {
    this.#client = client;
    this.#explain = explain;
  }

  /** Sends the queries without waiting between them, so that all of them cost one round trip. */
  async send(queries: readonly pg.QueryConfig[], bytes = 0): Promise<pg.QueryResult[]> {
    const socket = this.#client.connection.stream as Socket;
    const watch = watchForSilence(socket, SILENT_SECONDS + Math.floor(bytes / BYTES_PER_SECOND));
    try {
      socket.cork();
      const results = Promise.all(queries.map((query) => this.#client.query(query)));
      socket.uncork();
      return await results;
    } catch (error) {
      this.#hasFailed = true;
      throw this.#explain(error);
    } finally {
      clearInterval(watch);
    }
  }

  async rows<Row>(query: pg.QueryConfig): Promise<Row[]> {
    const [result] = await this.send([query]);
    return result?.rows ?? [];
  }

  release(): void {
    if (this.#hasFailed) this.discard();
    else this.#client.release();
  }

  /** Closes the connection, which ends its transaction and frees its lock. */
  discard(): void {
    this.#client.connection.stream.destroy();
    this.#client.release(true);
  }
}

/** Counts ticks, so that the time for which SQLite holds the thread is not blamed on Postgres. */
function watchForSilence(socket: Socket, seconds: number): NodeJS.Timeout {
  let [heard, silent] = [socket.bytesRead, 0];
  return setInterval(() => {
    silent = socket.bytesRead === heard ? silent + 1 : 0;
    heard = socket.bytesRead;
    if (silent >= seconds) socket.destroy(new Error(`no answer in ${seconds} seconds`));
  }, 1000);
}
