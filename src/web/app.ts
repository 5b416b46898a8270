import fs from "node:fs";
import { Readable } from "node:stream";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import type { z } from "zod";
import { withoutEffects } from "../../ledger/audit/log.ts";
import { payloadOf } from "../../ledger/audit/payload.ts";
import { Failure, messageOf } from "../../ledger/failure.ts";
import { DEFAULT_STORE, storesIn } from "../../ledger/home.ts";
import { limits, pastLimit } from "../../ledger/limits.ts";
import { addressOf } from "../../ledger/postgres/address.ts";
import { LOOPBACK_HOSTS, sameOrigin } from "../http/same-origin.ts";
import { STATUS_OF } from "../http/status.ts";
import { NODE, PROGRAM } from "../this-program.ts";
import { type Call, commands, questions } from "./api.ts";
import type { Desks } from "./desks.ts";
import type { Key } from "./key.ts";
import { shell } from "./shell.ts";

export interface Setting {
  readonly home: string;
  readonly database?: string;
  /** The store that the command line asked for. */
  readonly asked?: string;
  readonly key: Key;
  readonly desks: Desks;
}

export interface Shelf {
  /** What a client's config needs to start this program, and for it to find these stores. */
  readonly command: string;
  readonly program: string;
  readonly env?: Record<string, string>;
  readonly names: string[];
  /** The store to show where the address names none. */
  readonly usual: string;
}

const NONE = ["'none'"];
const SELF = ["'self'"];

const HEADERS = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    connectSrc: SELF,
    imgSrc: ["data:"],
    fontSrc: ["data:"],
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: NONE,
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

const ASSETS = { "page.js": "text/javascript", "page.css": "text/css" };
const CALLS = new Map<string, Call>(Object.entries({ ...questions, ...commands }));

function parsed<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const causes = error.issues.map(({ path, message }) => [...path, message].join(": "));
  throw new Failure("invalid", `${causes.join("; ")}.`);
}

async function shelf({ home, database, asked }: Setting): Promise<Shelf> {
  const names = (await storesIn(home, database)).map(({ name }) => name);
  const usual = names.includes(DEFAULT_STORE) ? DEFAULT_STORE : names[0];
  const variables = {
    ...(process.env.CLAIMBOOK_HOME && { CLAIMBOOK_HOME: home }),
    ...(database && { CLAIMBOOK_DATABASE_URL: `postgres://USER:PASSWORD@${addressOf(database)}` }),
  };
  const env = Object.keys(variables).length > 0 ? variables : undefined;
  return { command: NODE, program: PROGRAM, env, names, usual: asked ?? usual ?? DEFAULT_STORE };
}

/** The audit page's routes. Every one is behind the same guards. */
export function auditPage(setting: Setting): Hono {
  const { key, desks } = setting;
  const app = new Hono();
  app.onError((error, context) =>
    context.text(messageOf(error), error instanceof Failure ? STATUS_OF[error.code] : 500),
  );
  app.use(HEADERS, async (context, next) => {
    await next();
    // Nothing of a store may linger in the browser's cache, out of an erasure's reach.
    context.header("Cache-Control", "no-store");
  });
  app.use(sameOrigin(LOOPBACK_HOSTS), key.guard);
  app.use(
    bodyLimit({
      maxSize: limits.call.most,
      onError: () => Promise.reject(pastLimit(limits.call, "This request")),
    }),
  );

  app.get("/", (context) => context.html(shell(key.value)));
  for (const [name, type] of Object.entries(ASSETS)) {
    const text = fs.readFileSync(new URL(`page/${name}`, import.meta.url), "utf8");
    const headers = { "Content-Type": `${type}; charset=utf-8` };
    app.get(`/${name}`, (context) => context.body(text, 200, headers));
  }

  app.get("/api/stores", async (context) => context.json(await shelf(setting)));

  app.post("/api/:name", async (context) => {
    const { req } = context;
    const call = CALLS.get(req.param("name"));
    if (!call) return context.notFound();
    const input = await req.json().catch(() => {
      throw new Failure("invalid", "The request's body is not JSON.");
    });
    const desk = desks.of(req.query("store") ?? "");
    return context.json(await call.answer(desk, parsed(call.input, input)));
  });

  app.get("/payload/:seq{[0-9]+}", async (context) => {
    const { store } = desks.of(context.req.query("store") ?? "");
    const seq = Number(context.req.param("seq"));
    // Once the bytes have begun, it is too late to say that there is no such entry.
    await store.read((db) => withoutEffects(db, seq));
    const chunks = store.stream(function* (db) {
      for (const { bytes } of payloadOf(db, seq)) yield bytes;
    });
    return context.body(Readable.toWeb(Readable.from(chunks)) as ReadableStream, 200, {
      "Content-Type": "application/octet-stream",
      "Content-Disposition": `attachment; filename="payload-${seq}"`,
    });
  });
  return app;
}
