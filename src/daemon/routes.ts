import { isUtf8 } from "node:buffer";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { routePath } from "hono/route";
import { Failure } from "../../ledger/failure.ts";
import { enforceReach } from "../host.ts";
import { sameOrigin } from "../http/same-origin.ts";
import { HOW_TO_MAKE_ONE, type Token, type Tokens } from "../tokens/tokens.ts";
import type { ToolSetName } from "../tool-sets.ts";
import { Bodies } from "./bodies.ts";
import type { Connections } from "./connections.ts";
import { grantOf } from "./grant.ts";
import { failureReply, type Reply, type Route, refusal, type Settings } from "./job.ts";
import type { Threads } from "./threads.ts";

/** What the command that starts a daemon gives it. */
export interface Given {
  readonly settings: Settings;
  readonly tokens: Tokens;
  /** Does nothing, unless Postgres kept the import from being done at the start. */
  takeInMemoryFile(): Promise<void>;
  log(line: string): void;
}

interface Parts extends Given {
  readonly hostNames: readonly string[];
  readonly threads: Threads;
  readonly connections: Connections;
}

type Env = { Bindings: HttpBindings; Variables: { token: Token } };

const MCP_HEADERS = ["accept", "content-type", "mcp-protocol-version"];

/** The daemon's routes. They let a request in and move its bytes; a thread does the rest. */
export function routes(parts: Parts): Hono<Env> {
  const { settings, tokens, takeInMemoryFile, log, hostNames, threads, connections } = parts;
  const bodies = new Bodies();

  async function forward(c: Context<Env>, route: Route, query?: object): Promise<Response> {
    const token = c.get("token");
    const scope = scopeIn(c);
    const store = scope ?? settings.store;
    if (scope !== undefined) enforceReach(grantOf(token, store, settings.write), store);
    const run = (body: Uint8Array): Promise<Reply> =>
      connections.excusing(
        c.env,
        takeInMemoryFile().then(() => threads.run({ route, token, store, body })),
      );
    const asked = query && new TextEncoder().encode(JSON.stringify(query));
    return respond(await (asked ? run(asked) : bodies.read(c.env.incoming, run)));
  }

  function mcp(tools: ToolSetName): (c: Context<Env>) => Promise<Response> {
    return (c) => {
      const given = MCP_HEADERS.map((name) => [name, c.req.header(name)]);
      const headers = Object.fromEntries(given.filter(([, value]) => value !== undefined));
      return forward(c, { to: "mcp", tools, headers });
    };
  }

  const app = new Hono<Env>({ strict: false });
  app.onError((error) => respond(failureReply(error)));
  app.notFound(() =>
    respond(refusal(404, "not_found", "There is no such route. See GET /v1/openapi.json.")),
  );

  app.use(async (c, next) => {
    connections.admit(c.env);
    await next();
    const { status } = c.res;
    // Every MCP client asks for a stream, and is told 405. A path may hold a token or a memory.
    if (status < 400 || status === 405) return;
    const from = c.get("token")?.name ?? "-";
    log(`${new Date().toISOString()} ${status} ${c.req.method} ${routePath(c, -1)} ${from}`);
  });
  app.use(sameOrigin(hostNames));
  app.get("/healthz", (c) => c.json({ ok: true }));

  app.use(async (c, next) => {
    const secret = c.req.header("authorization")?.match(/^Bearer +(\S+)$/i)?.[1];
    const token = secret && (await tokens.find(secret));
    if (!token) return unauthorized(secret !== undefined);
    c.set("token", token);
    return next();
  });

  app.post("/mcp", mcp(settings.tools)).all(onlyPost);
  app.post("/v1/mcp", mcp("native")).all(onlyPost);
  app.get("/v1/openapi.json", (c) => forward(c, { to: "openapi" }, {}));
  app.get("/v1/memory/status", (c) => forward(c, { to: "tool", name: "status" }, queryOf(c)));
  app
    .post("/v1/memory/:name", (c) => forward(c, { to: "tool", name: c.req.param("name") }))
    .all(onlyPost);
  return app;
}

function respond({ status, json }: Reply, more?: Record<string, string>): Response {
  const headers = { "Content-Type": "application/json", "Cache-Control": "no-store", ...more };
  return json ? new Response(json, { status, headers }) : new Response(null, { status });
}

function onlyPost(): Response {
  return respond(refusal(405, "usage", "This route takes only POST."), { Allow: "POST" });
}

function unauthorized(hasToken: boolean): Response {
  const problem = hasToken
    ? "This token is unknown, or has been revoked."
    : "Send a token, as `Authorization: Bearer TOKEN`.";
  return respond(refusal(401, "unauthorized", `${problem} To make one: ${HOW_TO_MAKE_ONE}`), {
    "WWW-Authenticate": `Bearer realm="claimbook"${hasToken ? ', error="invalid_token"' : ""}`,
  });
}

function scopeIn({ req }: Context<Env>): string | undefined {
  const header = req.header("x-claimbook-scope");
  if (header === undefined) return undefined;
  // An unset variable in a client's config must not send its memories to the default store.
  if (header === "") throw new Failure("invalid", "The X-Claimbook-Scope header is empty.");
  // Node reads a header as Latin-1. That is what fetch sends, but curl sends UTF-8.
  const bytes = Buffer.from(header, "latin1");
  return isUtf8(bytes) ? bytes.toString() : header;
}

/** A parameter that is repeated is an array. */
function queryOf({ req }: Context<Env>): object {
  const all = Object.entries(req.queries());
  return Object.fromEntries(all.map(([name, each]) => [name, each.length > 1 ? each : each[0]]));
}
