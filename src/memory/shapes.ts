import * as z from "zod";
import { text, unstringified } from "../../facade/arguments.ts";
import { MEMORY_TYPES } from "../../ledger/claim.ts";
import { enforceQueryLimit } from "../../ledger/limits.ts";

// The arguments and results that several native tools have in common.

export const filled = text.regex(/\S/, "must not be blank");

export const question = text.overwrite((value) => {
  enforceQueryLimit(value);
  return value;
});

export const memoryType = z.enum(MEMORY_TYPES);

export function count(least: number, most: number, usual: number): z.ZodType<number> {
  const fromText = (value: unknown): unknown =>
    typeof value === "string" && /^\d+$/.test(value) ? Number(value) : value;
  return z.preprocess(fromText, z.int().min(least).max(most).default(usual));
}

/** An array, or one string with commas in it. */
export const terms = z.preprocess(
  unstringified,
  z.union([z.array(text), text], "must be an array of strings, or one string with commas"),
);

export function termsIn(given: string | readonly string[] = []): string[] {
  const all = typeof given === "string" ? given.split(",") : given;
  return [...new Set(all.map((each) => each.trim()).filter(Boolean))];
}

export const meaningState = {
  meaning: z
    .enum(["not_armed", "queued", "ready", "failed"])
    .describe("The state of search by meaning"),
  cause: z.string().describe("Why search by meaning has failed"),
};

export const readState = {
  state: z.enum(["answered", "nothing_stored"]),
  note: z.string().describe("What was tried, when nothing was found, or why to doubt what was"),
};

const end = z.object({ id: z.string().optional(), name: z.string() });

export const item = z.object({
  id: z.string(),
  scope: z.string(),
  kind: z.string(),
  subject: z.string().optional(),
  content: z.string(),
  type: z.string().optional(),
  source: end.optional(),
  target: end.optional(),
  labels: z.array(z.string()),
  confidence: z.number(),
  disputed: z.boolean().optional(),
  date: z.string().optional().describe("When it was said, if that was given"),
  citation: z.object({
    source: z.string(),
    asserted_by: z.string(),
    stored_at: z.string(),
    entry: z.number(),
    document: z.string().optional(),
    line: z.number().optional(),
    page: z.number().optional(),
    span: z.object({ start: z.number(), end: z.number() }),
    quote: z.string(),
  }),
});

export type Item = z.output<typeof item>;
