import { z } from "zod";
import { browse, listed, profileOf } from "../../ledger/audit/browse.ts";
import { canUndo, effectsOf, feed } from "../../ledger/audit/feed.ts";
import { logLine } from "../../ledger/audit/log.ts";
import { neighbourhood } from "../../ledger/audit/neighbourhood.ts";
import { stats } from "../../ledger/audit/overview.ts";
import { RANGE_NAMES } from "../../ledger/audit/timeline.ts";
import { versionOf } from "../../ledger/audit/version.ts";
import { parties } from "../../ledger/audit/weights.ts";
import { seqAt } from "../../ledger/chain.ts";
import { SHOWN_KINDS } from "../../ledger/claim.ts";
import { claimById, viewOf } from "../../ledger/claims.ts";
import type { Db } from "../../ledger/db.ts";
import { Failure } from "../../ledger/failure.ts";
import { limits } from "../../ledger/limits.ts";
import { MOST_WEIGHT } from "../../ledger/operator/trust-rules.ts";
import { TRUST_SCOPES } from "../../ledger/trust.ts";
import type { Desk } from "./desks.ts";
import type { JobName, Jobs } from "./page-jobs.worker.ts";

// All that the page can ask of a store or do to it. The front end takes its types from here.

export interface Call<Input extends z.ZodType = z.ZodType, Answer = unknown> {
  readonly input: Input;
  answer(desk: Desk, input: z.output<Input>): Promise<Answer>;
}

function call<Shape extends z.ZodRawShape, Answer>(
  shape: Shape,
  answer: (desk: Desk, input: z.output<z.ZodObject<Shape>>) => Promise<Answer>,
): Call<z.ZodObject<Shape>, Answer> {
  return { input: z.strictObject(shape), answer };
}

/** A question that is quick at any size, and so is answered on the spot. */
function read<Shape extends z.ZodRawShape, Answer>(
  shape: Shape,
  view: (db: Db, input: z.output<z.ZodObject<Shape>>, desk: Desk) => Answer,
): Call<z.ZodObject<Shape>, Answer> {
  return call(shape, (desk, input) => desk.store.read((db) => view(db, input, desk)));
}

/** The same, for an answer that tells what is disputed. */
const readDisputed: typeof read = (shape, view) =>
  call(shape, async (desk, input) => {
    await desk.disputes.catchUp();
    return read(shape, view).answer(desk, input);
  });

function job<Name extends JobName, Input extends z.ZodType<Parameters<Jobs[Name]>[1]>>(
  name: Name,
  input: Input,
): Call<Input, Awaited<ReturnType<Jobs[Name]>>> {
  return { input, answer: ({ pool, store }, given) => pool.run(name, store, given) };
}

const PAGE = 40;
const SHORT_PAGE = 15;
const MOST_SOURCES = 100;

const id = z.string().max(64);
const count = z.int().nonnegative();
const offset = count.default(0);
const name = z.string();
const said = z
  .string()
  .min(1)
  .transform((text) => text.toWellFormed());
const reason = said.optional();
const text = z.string().max(limits.query.most, `The limit is ${limits.query.stated}`).optional();
const confidence = z.number().min(0).max(1).optional();
const instant = z.iso.datetime().transform((iso) => new Date(Date.parse(iso) - 1));
const erasure = z.strictObject({
  target: z.union([
    z.strictObject({ id }),
    z.strictObject({ subject: name }),
    z.strictObject({ text: z.string() }),
  ]),
  reason,
});

export const questions = {
  /** The page asks this every second, and asks all else anew when it changes. */
  pulse: readDisputed({}, (db, _, { disputes }) => ({ ...versionOf(db), ...disputes.progress })),

  stats: read({}, (db) => {
    const { by_client, by_source, ...rest } = stats(db);
    return {
      ...rest,
      by_client: by_client.slice(0, MOST_SOURCES),
      by_source: by_source.slice(0, MOST_SOURCES),
    };
  }),

  timeline: call({ range: z.enum(RANGE_NAMES).optional() }, ({ pool, store }, { range }) =>
    pool.run("timeline", store, range),
  ),

  feed: read(
    {
      by: name.optional(),
      subject: name.optional(),
      from: instant.optional(),
      to: instant.optional(),
      before: count.optional(),
    },
    (db, { from, to, before = Number.MAX_SAFE_INTEGER, ...filter }) => {
      const since = from && seqAt(db, from) + 1;
      const until = Math.min(before - 1, to ? seqAt(db, to) : before);
      return feed(db, { ...filter, since, until }, PAGE);
    },
  ),

  entry: read({ seq: count, offset }, (db, input) => ({
    line: logLine(db, input.seq),
    canUndo: canUndo(db, input.seq),
    effects: { ...effectsOf(db, input.seq, input.offset, SHORT_PAGE), size: SHORT_PAGE },
  })),

  payload: job(
    "payload",
    z.strictObject({ seq: count, id: id.optional(), offset: count.optional() }),
  ),

  claims: readDisputed(
    {
      text,
      subject: name.optional(),
      kinds: z.array(z.enum(Object.values(SHOWN_KINDS))).optional(),
      statuses: z.array(z.enum(["ACTIVE", "RETRACTED", "SUPERSEDED", "ERASED"])).optional(),
      onlyDisputed: z.boolean().optional(),
      by: name.optional(),
      source: name.optional(),
      minConfidence: confidence,
      maxConfidence: confidence,
      before: count.optional(),
    },
    (db, { onlyDisputed, ...selection }, { disputes }) => {
      const disputed = disputes.claims();
      const among = onlyDisputed ? [...disputed] : undefined;
      const { items, next } = browse(db, { ...selection, among }, PAGE);
      return { items: items.map((claim) => ({ ...claim, disputed: disputed.has(claim.n) })), next };
    },
  ),

  entity: read({ name }, (db, input) => {
    const profile = profileOf(db, input.name);
    if (profile) return profile;
    throw new Failure("not_found", "This store holds nothing under that name.");
  }),

  /** A list has only the start of a long text. */
  text: read({ id }, (db, input) => viewOf(db, claimById(db, input.id).n).content ?? ""),

  why: call({ id }, async ({ pool, store, disputes }, input) => {
    await disputes.catchUp();
    const claim = await store.read((db) => claimById(db, input.id));
    return pool.run("dossier", store, { id: input.id, disputes: disputes.of(claim) });
  }),

  evidence: job(
    "evidence",
    z.strictObject({ id, seq: count, span: z.object({ start: count, end: count }).optional() }),
  ),

  graph: readDisputed(
    {
      name: name.optional(),
      text,
      expanded: z.array(name).optional(),
      asOf: count.optional(),
    },
    (db, focus, { disputes }) => neighbourhood(db, focus, (subject) => disputes.about(subject)),
  ),

  conflicts: readDisputed({ offset }, (db, input, { disputes }) => {
    const all = disputes.all();
    const items = all
      .slice(input.offset, input.offset + SHORT_PAGE)
      .map(({ claims: [older, newer], reason }) => ({
        claims: [listed(db, older), listed(db, newer)] as const,
        reason,
      }));
    return { items, total: all.length, size: SHORT_PAGE, ...disputes.progress };
  }),

  lint: call({ offset }, async ({ lint }, input) => {
    const { last, isRunning } = await lint.ask("if written to");
    if (last?.ok === false) throw new Failure("unavailable", last.error);
    const items = last?.result.slice(input.offset, input.offset + SHORT_PAGE);
    return { items, total: last?.result.length ?? 0, size: SHORT_PAGE, isRunning };
  }),

  parties: read({}, (db) => ({ parties: parties(db, MOST_SOURCES), most: MOST_WEIGHT })),

  verified: call({}, ({ verify }) => verify.ask("never")),

  undoPreview: job("undoPreview", z.strictObject({ seq: count })),
};

export const commands = {
  verify: call({}, ({ verify }) => verify.ask("now")),
  undo: job("undo", z.strictObject({ seq: count, reason })),
  assert: job("assert", z.strictObject({ subject: said, text: said, reason })),
  retract: job("retract", z.strictObject({ id, reason })),
  reinstate: job("reinstate", z.strictObject({ id, reason })),
  supersede: job("supersede", z.strictObject({ id, text: said, reason })),
  settle: job("settle", z.strictObject({ one: id, other: id, keep: id })),
  trust: job(
    "trust",
    z.strictObject({
      scope: z.enum(TRUST_SCOPES),
      name: said,
      weight: z.number().min(0).max(MOST_WEIGHT).nullable(),
    }),
  ),
  erasePreview: job("erasePreview", erasure),
  erase: job("erase", erasure),
};
