import { type Document, isMap, isScalar, LineCounter, parseDocument } from "yaml";
import * as z from "zod";
import { Failure, messageOf } from "../../ledger/failure.ts";
import { type Config, DEFAULTS } from "./defaults.ts";

/** A group of keys. It may be absent, or have all of its keys commented out. */
function section<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodType<z.output<z.ZodObject<Shape>>> {
  const keys = Object.keys(shape).join(", ");
  const error = (issue: z.core.$ZodRawIssue): string =>
    issue.code === "unrecognized_keys"
      ? `is not a known key. The keys at this level are ${keys}`
      : `must hold the keys ${keys}, each on an indented line`;
  return z.preprocess((value) => value ?? {}, z.strictObject(shape, { error }));
}

const compat = DEFAULTS.mcp.memory_compat;
const CAP = "must be a whole number, or 0 for no cap";
const FRACTION = "must be a number from 0 to 1";
const NAMES = 'must be a list of names or globs, such as ["default", "user-*"]';
const cap = z.int(CAP).min(0, CAP);

const schema: z.ZodType<Config> = section({
  mcp: section({
    write: section({
      enabled_stores: z
        .array(z.string(NAMES), NAMES)
        .nullish()
        .transform((names) => names ?? DEFAULTS.mcp.write.enabled_stores),
    }),
    memory_compat: section({
      read_graph_max_entities: cap.default(compat.read_graph_max_entities),
      read_graph_max_observations_per_entity: cap.default(
        compat.read_graph_max_observations_per_entity,
      ),
      read_graph_max_chars: cap.default(compat.read_graph_max_chars),
      max_reply_bytes: cap.default(compat.max_reply_bytes),
      semantic_augmentation: z
        .boolean("must be true or false")
        .default(compat.semantic_augmentation),
    }),
  }),
  migration: section({
    import_confidence: z
      .number(FRACTION)
      .min(0, FRACTION)
      .max(1, FRACTION)
      .default(DEFAULTS.migration.import_confidence),
  }),
});

/** Text that is copied from a web page has these, and YAML does not take them for spaces. */
const NO_BREAK_SPACE = /^[^#"'\n]*\u00a0/m;

export function parseConfig(text: string, file: string): Config {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const problem = (offset: number, what: string): string =>
    `${file}, line ${lineCounter.linePos(offset).line}: ${what}.`;

  const pasted = text.search(NO_BREAK_SPACE);
  if (pasted >= 0) {
    const hint = "this line has a no-break space. Type an ordinary space in its place";
    throw new Failure("invalid", problem(pasted, hint));
  }
  const [broken] = document.errors;
  if (broken) throw new Failure("invalid", problem(broken.pos[0], broken.message));
  let value: unknown;
  try {
    value = document.toJS();
  } catch (error) {
    // An unquoted glob that starts with * reads as an alias.
    const hint = `${messageOf(error)}. Put a name that starts with * in quotes`;
    throw new Failure("invalid", problem(Math.max(text.search(/^[^#\n]*\*/m), 0), hint));
  }

  const parsed = schema.safeParse(value, { reportInput: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) => {
    const path = issue.path.filter((key) => typeof key === "string");
    const paths =
      issue.code === "unrecognized_keys" ? issue.keys.map((key) => [...path, key]) : [path];
    const complaint = issue.message + whatItIs(issue.input);
    return paths.map((keys) =>
      problem(offsetOfKey(document, keys), `${keys.join(".") || "the file"} ${complaint}`),
    );
  });
  throw new Failure("invalid", [...new Set(problems)].join("\n"));
}

/** `"0.5"` and `yes` look right, and are texts to YAML. A longer text speaks for itself. */
function whatItIs(value: unknown): string {
  if (value === null) return ", and is empty";
  const isWord = typeof value === "string" && /^\S{0,20}$/.test(value);
  return isWord ? `, and is the text ${JSON.stringify(value)}` : "";
}

function offsetOfKey(document: Document, path: readonly string[]): number {
  const parent = document.getIn(path.slice(0, -1), true);
  const keys = isMap(parent) ? parent.items.map(({ key }) => key).filter(isScalar) : [];
  return keys.find(({ value }) => String(value) === path.at(-1))?.range?.[0] ?? 0;
}
