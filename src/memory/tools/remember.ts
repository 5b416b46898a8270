import { isValid } from "date-fns/isValid";
import { parseISO } from "date-fns/parseISO";
import * as z from "zod";
import { listOf, text, unstringified } from "../../../facade/arguments.ts";
import { disputesOf } from "../../../ledger/audit/conflicts.ts";
import { type Claim, Kind, Status } from "../../../ledger/claim.ts";
import { printId } from "../../../ledger/claim-id.ts";
import { claimAt, claimWithId, isCitedByOperator } from "../../../ledger/claims.ts";
import type { Draft } from "../../../ledger/draft.ts";
import { Failure } from "../../../ledger/failure.ts";
import { entity, note, observation, relation, UNKNOWN_TYPE } from "../../../ledger/statement.ts";
import { textById } from "../../../ledger/texts.ts";
import { stateConversation } from "../conversation.ts";
import { itemsOf } from "../items.ts";
import { noSuchEntity, noSuchId } from "../names.ts";
import { filled, type Item, item, meaningState, memoryType, terms, termsIn } from "../shapes.ts";
import { Stating } from "../stating.ts";
import { type Arguments, oneOf, writingTool } from "../tool.ts";

const facts = z.strictObject({
  entities: listOf(
    z.strictObject({ name: filled, type: filled, observations: listOf(filled).optional() }),
  ).optional(),
  relations: listOf(z.strictObject({ source: filled, target: filled, type: filled })).optional(),
});

const input = {
  content: filled.optional().describe("One thing to remember, complete in itself"),
  messages: listOf(z.object({ role: filled.describe("Who spoke"), content: text }))
    .optional()
    .describe("A conversation, in order. Sent again with more messages, it is continued"),
  facts: z
    .preprocess(unstringified, facts)
    .optional()
    .describe("Entities, and relations between entities that are here or already stored"),
  subject: filled.optional().describe("The entity that the content or the messages are about"),
  type: memoryType.optional(),
  labels: terms.optional().describe("Topics to find it by"),
  source: text.optional().describe("Where it came from, such as a file, a meeting or a model"),
  date: text.optional().describe("When it was said, in ISO 8601"),
  supersedes: text.optional().describe("The id of the memory that the content replaces"),
};

type Told = Arguments<typeof input>;

export const remember = writingTool(
  {
    name: "memory_remember",
    title: "Remember",
    description:
      "Store something worth knowing later: content, or messages, or facts. Give content a " +
      "subject where it is about one entity, and the reply lists the stored claims that it " +
      "contradicts. To correct a memory, name it in supersedes. Storing the same again changes nothing.",
    input,
    output: {
      ids: z.array(z.string()),
      linked: z.array(z.string()).describe("The stored entities that the text names"),
      conflicts: z
        .array(item.extend({ reason: z.string() }))
        .describe("Active claims that it disputes"),
      ...meaningState,
    },
  },
  async ({ caller, store, request }, told) => {
    const form = oneOf(told, "content", "messages", "facts");
    if (told.supersedes !== undefined && form !== "content") {
      throw new Failure(
        "invalid",
        "supersedes goes with content, which takes the old memory's place.",
      );
    }
    const { source, type } = told;
    const date = told.date === undefined ? undefined : instantOf(told.date);
    const stored = await store.write({ ...request, source, type, date }, (draft) => {
      const stating = new Stating(draft, termsIn(told.labels));
      const claims = FORMS[form](stating, told, store.name).map((n) => claimAt(draft.db, n));
      return {
        ids: claims.map(({ id }) => printId(id)),
        linked: [...stating.linked],
        conflicts: conflictsWith(draft, store.name, claims),
      };
    });
    return { ...stored, ...(await (await caller.meaning()).state(store)) };
  },
);

const FORMS = {
  content: stateContent,
  messages(stating: Stating, { messages = [], subject }: Told): number[] {
    if (messages.length === 0) throw new Failure("invalid", "messages is empty.");
    if (subject !== undefined) requireEntity(stating.draft, subject);
    return stateConversation(stating, messages, subject === undefined ? [] : [subject]);
  },
  facts: stateFacts,
};

function instantOf(date: string): string {
  // A day alone is taken at noon, which falls on that day in nearly every time zone.
  const parsed = parseISO(/^\d{4}-\d\d-\d\d$/.test(date) ? `${date}T12:00` : date);
  if (/^\d{4}-/.test(date) && isValid(parsed)) return parsed.toISOString();
  throw new Failure(
    "invalid",
    `date: "${date}" is not in ISO 8601, such as 2027-01-31 or 2027-01-31T14:30Z.`,
  );
}

function requireEntity(draft: Draft, name: string): void {
  if (!draft.entity(name)) draft.assert(entity(name, UNKNOWN_TYPE));
}

function stateContent(
  stating: Stating,
  { content = "", supersedes, ...told }: Told,
  scope: string,
): number[] {
  const { draft } = stating;
  const old = supersedes === undefined ? undefined : claimWithId(draft.db, supersedes);
  if (supersedes !== undefined && !old) throw noSuchId(scope, supersedes);
  const isAboutOne = old?.kind === Kind.observation || old?.kind === Kind.relation;
  const subject = told.subject ?? (isAboutOne ? textById(draft.db, old.subject) : undefined);
  if (subject !== undefined) requireEntity(draft, subject);
  const n = stating.stateText(
    subject === undefined ? note(content) : observation(subject, content),
  );
  if (old && old.n !== n) supersede(draft, old, n);
  return [n];
}

function supersede(draft: Draft, old: Claim, by: number): void {
  const id = printId(old.id);
  if (old.kind === Kind.entity) {
    throw new Failure(
      "invalid",
      `${id} is an entity, which a text cannot replace. Forget it instead.`,
    );
  }
  if (old.status === Status.ACTIVE) draft.supersede(old, by);
  else if (!draft.db.has("SELECT 1 FROM changes WHERE claim = ? AND successor = ?", old.n, by)) {
    const status = Status[old.status].toLowerCase();
    throw new Failure(
      "blocked",
      `Nothing was stored: ${id} is ${status} already. Recall what holds now.`,
    );
  }
}

function stateFacts(
  stating: Stating,
  { facts: { entities = [], relations = [] } = {}, subject }: Told,
): number[] {
  const { draft } = stating;
  if (entities.length + relations.length === 0)
    throw new Failure("invalid", "facts has no entity and no relation.");
  if (subject !== undefined)
    throw new Failure("invalid", "facts name their own subjects. Leave out subject.");
  const ofEntities = entities.flatMap(({ name, type, observations = [] }) => [
    stateEntity(stating, name, type),
    ...observations.map((content) => stating.state(observation(name, content))),
  ]);
  const ofRelations = relations.map(({ source, target, type }) => {
    for (const name of [source, target])
      if (!draft.entity(name)) throw noSuchEntity(draft.db, name);
    return stating.state(relation({ from: source, to: target, relationType: type }));
  });
  return [...ofEntities, ...ofRelations];
}

/** An entity that exists keeps its type, unless it was made without one. */
function stateEntity(stating: Stating, name: string, type: string): number {
  const { draft } = stating;
  const known = draft.entity(name);
  const knownType = known && textById(draft.db, known.content);
  if (!known || knownType === type) return stating.state(entity(name, type));
  if (knownType !== UNKNOWN_TYPE || isCitedByOperator(draft.db, known)) return known.n;
  const n = stating.state(entity(name, type));
  draft.supersede(known, n);
  return n;
}

function conflictsWith(
  { db }: Draft,
  scope: string,
  claims: readonly Claim[],
): (Item & { reason: string })[] {
  const disputes = disputesOf(db, claims);
  const reasons = new Map(
    claims.flatMap(({ n }) => disputes.get(n) ?? []).map(({ other, reason }) => [other, reason]),
  );
  const told = [...reasons.values()];
  return itemsOf(db, scope, [...reasons.keys()]).map((each, i) => ({
    ...each,
    reason: told[i] ?? "",
  }));
}
