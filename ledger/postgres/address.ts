import { Failure } from "../failure.ts";

/** The host, port and database of a URL: all of it that may be shown. */
export function addressOf(url: string, env: NodeJS.ProcessEnv = process.env): string {
  // A socket's folder is given as ?host=, which may leave the user with no host after it.
  const parsed = URL.parse(url.replace(/^(\w+:\/\/)[^/?#]*@\//, "$1/"));
  const isPostgres = /^postgres(ql)?:\/\//.test(url);
  // After an unescaped / ? or # in a password, the rest of it would pass for the address.
  if (!parsed || !isPostgres || `${parsed.pathname}${parsed.search}${parsed.hash}`.includes("@")) {
    throw new Failure(
      "invalid",
      "CLAIMBOOK_DATABASE_URL must look like postgres://USER:PASSWORD@HOST:PORT/DATABASE. Write " +
        "any of @ / ? # % inside a part as %40 %2F %3F %23 %25.",
    );
  }
  // As in pg, the environment fills in what the URL leaves out.
  const { PGHOST, PGPORT, PGDATABASE, PGUSER } = env;
  const { searchParams: query, hostname, pathname, username } = parsed;
  const host = query.get("host") || hostname || PGHOST || "localhost";
  const port = query.get("port") || parsed.port || PGPORT || "5432";
  const database = pathname.slice(1) || PGDATABASE || query.get("user") || username || PGUSER;
  return `${host}:${port}/${database ?? ""}`;
}
