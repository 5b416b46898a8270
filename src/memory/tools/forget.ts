import * as z from "zod";
import { text } from "../../../facade/arguments.ts";
import { type Claim, Kind, Status } from "../../../ledger/claim.ts";
import { printId } from "../../../ledger/claim-id.ts";
import { claimAt, claimsAround, claimWithId, formerEntity } from "../../../ledger/claims.ts";
import { type Db, IN_LIST, list } from "../../../ledger/db.ts";
import type { Draft } from "../../../ledger/draft.ts";
import { matcherFor } from "../../../ledger/erase/matcher.ts";
import { textOf } from "../../../ledger/graph.ts";
import { textsHolding } from "../../../ledger/search.ts";
import { textById, textId } from "../../../ledger/texts.ts";
import { itemsOf, SOURCE } from "../items.ts";
import { closeSpelling, noSuchEntity, noSuchId, notStored } from "../names.ts";
import { item } from "../shapes.ts";
import { oneOf, writingTool } from "../tool.ts";

const MOST_RETAINED_TOLD = 50;
const IS_ACTIVE = `status = ${Status.ACTIVE}`;

/** The active claims that are to go, and the entity's name if that is what is forgotten. */
interface Forgetting {
  readonly claims: readonly Claim[];
  readonly name?: string;
}

export const forget = writingTool(
  {
    name: "memory_forget",
    title: "Forget",
    description:
      "Forget one thing, with its links: give exactly one of entity, id, document, source and " +
      "all. Forgetting retracts: recall no longer finds it, but the operator can audit and " +
      "restore it. Only the operator can erase a text for good.",
    input: {
      entity: text
        .optional()
        .describe("An entity's exact name. Its facts and the texts linked to it go too"),
      id: text.optional().describe("One memory"),
      document: text.optional().describe("A document's name"),
      source: text.optional().describe("All that came from exactly this source, and from no other"),
      all: z.boolean().optional().describe("Everything in the scope"),
    },
    output: {
      retracted: z.number(),
      already_forgotten: z.boolean(),
      passages_retained: z
        .array(item)
        .describe("Texts that name the entity without being linked to it, and stay"),
    },
    deletes: true,
  },
  ({ store, request }, args) => {
    const way = oneOf(args, "entity", "id", "document", "source", "all");
    return store.write(request, (draft) => {
      const { claims, name } = WAYS[way](draft, String(args[way]), store.name);
      const going = new Map(
        [...claims, ...linksOf(draft.db, claims)].map((claim) => [claim.n, claim]),
      );
      for (const claim of going.values()) draft.retract(claim);
      const retained = name ? textsNaming(draft.db, name) : [];
      const untold = retained.length - MOST_RETAINED_TOLD;
      return {
        retracted: going.size,
        already_forgotten: draft.effects.length === 0,
        passages_retained: itemsOf(draft.db, store.name, retained.slice(0, MOST_RETAINED_TOLD)),
        left_out: untold > 0 ? `${untold} more passages are retained.` : undefined,
      };
    });
  },
);

const WAYS: Record<
  "entity" | "id" | "document" | "source" | "all",
  (draft: Draft, given: string, scope: string) => Forgetting
> = {
  entity: forgetEntity,
  id(draft, id, scope) {
    const claim = claimWithId(draft.db, id);
    if (!claim) throw noSuchId(scope, id);
    if (claim.status !== Status.ACTIVE) return { claims: [] };
    return claim.kind === Kind.entity
      ? forgetEntity(draft, textById(draft.db, claim.subject))
      : { claims: [claim] };
  },
  document: forgetDocument,
  source: forgetSource,
  all: ({ db }) => ({ claims: db.rows(`SELECT * FROM claim_rows WHERE ${IS_ACTIVE}`) }),
};

function forgetEntity({ db }: Draft, name: string): Forgetting {
  const id = textId(db, name);
  const around = id ? claimsAround(db, id, Status.ACTIVE) : [];
  if (!id || (around.length === 0 && !formerEntity(db, id))) throw noSuchEntity(db, name);
  // An observation belongs to its own entity, whatever else it names.
  const linked = db.rows<Claim>(
    `SELECT c.* FROM mentions CROSS JOIN claim_rows c ON n = claim
     WHERE name = ? AND ${IS_ACTIVE} AND kind <> ${Kind.observation}`,
    id,
  );
  return { claims: [...around, ...linked], name };
}

function forgetDocument({ db }: Draft, name: string): Forgetting {
  const passages = db.rows<Claim>(
    `SELECT * FROM claim_rows WHERE subject = ? AND kind = ${Kind.passage}`,
    textId(db, name),
  );
  if (passages.length > 0)
    return { claims: passages.filter(({ status }) => status === Status.ACTIVE) };
  const names = db.values<string>(
    `SELECT ${textOf("subject")} FROM claim_rows WHERE kind = ${Kind.passage} AND ${IS_ACTIVE} GROUP BY subject`,
  );
  throw notStored("document", name, closeSpelling(name, names));
}

/** Withdraws a source's citations. A claim goes only if no other source stands behind it. */
function forgetSource(draft: Draft, source: string): Forgetting {
  const { db } = draft;
  const origins = db.values<number>(`SELECT id FROM origins o WHERE ${SOURCE} = ?`, source);
  if (origins.length === 0) {
    throw notStored(
      "source",
      source,
      closeSpelling(source, db.values(`SELECT DISTINCT ${SOURCE} FROM origins o`)),
    );
  }
  const citations = db.rows<{ claim: number; entry: number; operator: number; isShared: number }>(
    `SELECT claim, own.entry, operator, EXISTS (SELECT 1 FROM citations
       WHERE claim = own.claim AND withdrawn IS NULL AND origin NOT ${IN_LIST}) AS isShared
     FROM citations own CROSS JOIN claim_rows ON n = claim
     WHERE own.origin ${IN_LIST} AND withdrawn IS NULL AND ${IS_ACTIVE}`,
    [list(origins), list(origins)],
  );
  const unshared = new Set<number>();
  for (const { claim, entry, operator, isShared } of citations) {
    if (operator) draft.guardOperator(claimAt(db, claim));
    if (isShared) draft.emit({ op: "withdraw", claim, entry });
    else unshared.add(claim);
  }
  // An entity stays for as long as another source has something to say of it.
  const isNeeded = ({ kind, subject }: Claim): boolean =>
    kind === Kind.entity &&
    claimsAround(db, subject, Status.ACTIVE).some((each) => !unshared.has(each.n));
  return { claims: [...unshared].map((n) => claimAt(db, n)).filter((claim) => !isNeeded(claim)) };
}

function linksOf(db: Db, claims: readonly Claim[]): Claim[] {
  return claims.flatMap(({ id }) => {
    const end = textId(db, printId(id));
    return end ? claimsAround(db, end, Status.ACTIVE).filter(({ kind }) => kind === Kind.link) : [];
  });
}

function textsNaming(db: Db, name: string): number[] {
  const holds = matcherFor(name, { wholeWords: true });
  const texts = textsHolding(db, name).filter((id) => holds(textById(db, id)));
  return db.values(
    `SELECT n FROM claim_rows INDEXED BY claims_by_content WHERE content ${IN_LIST} AND ${IS_ACTIVE}
     AND kind IN (${Kind.observation}, ${Kind.note}, ${Kind.message}, ${Kind.passage}) ORDER BY n DESC`,
    list(texts),
  );
}
