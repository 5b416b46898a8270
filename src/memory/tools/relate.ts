import * as z from "zod";
import { Kind, Status } from "../../../ledger/claim.ts";
import { printId } from "../../../ledger/claim-id.ts";
import { claimAt, claimWithId } from "../../../ledger/claims.ts";
import type { Draft } from "../../../ledger/draft.ts";
import { Failure } from "../../../ledger/failure.ts";
import { textById } from "../../../ledger/texts.ts";
import { noSuchEntity, noSuchId } from "../names.ts";
import { filled } from "../shapes.ts";
import { Stating } from "../stating.ts";
import { writingTool } from "../tool.ts";

export const relate = writingTool(
  {
    name: "memory_relate",
    title: "Relate",
    description:
      "Link two things that are stored, each an entity's exact name or a memory's id, as in an " +
      "issue solved_by a solution. memory_explore follows such links.",
    input: {
      source: filled.describe("Where the link starts"),
      target: filled.describe("Where it ends"),
      type: filled.describe("How they are related, such as depends_on, caused or solved_by"),
    },
    output: { id: z.string() },
  },
  ({ store, request }, { source, target, type }) =>
    store.write(request, (draft) => {
      const [from, to] = [endOf(draft, store.name, source), endOf(draft, store.name, target)];
      const kind = from.isEntity && to.isEntity ? Kind.relation : Kind.link;
      const n = new Stating(draft, []).state({
        kind,
        subject: from.text,
        content: type,
        object: to.text,
      });
      return { id: printId(claimAt(draft.db, n).id) };
    }),
);

/** An end is stored as a text: an entity's name, or any other claim's whole id. */
function endOf(draft: Draft, scope: string, given: string): { text: string; isEntity: boolean } {
  const claim = draft.entity(given) ?? claimWithId(draft.db, given);
  if (!claim)
    throw /^[0-9a-f]{12}$/.test(given) ? noSuchId(scope, given) : noSuchEntity(draft.db, given);
  const id = printId(claim.id);
  if (claim.status !== Status.ACTIVE) {
    throw new Failure(
      "not_found",
      `Nothing was stored: ${id} is ${Status[claim.status].toLowerCase()}.`,
    );
  }
  const isEntity = claim.kind === Kind.entity;
  return { text: isEntity ? textById(draft.db, claim.subject) : id, isEntity };
}
