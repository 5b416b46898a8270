import * as z from "zod";
import { disputesOf } from "../../../ledger/audit/conflicts.ts";
import { countCitations, why as provenanceOf } from "../../../ledger/audit/why.ts";
import { claimWithId } from "../../../ledger/claims.ts";
import { withGlobal } from "../caller.ts";
import { noSuchId } from "../names.ts";
import { filled, readState } from "../shapes.ts";
import { readingTool } from "../tool.ts";

const MOST_CITATIONS = 20;

const occasion: z.ZodType<{ seq: number }> = z.looseObject({
  seq: z.number(),
  time: z.string(),
  action: z.string(),
});

export const why = readingTool(
  {
    name: "memory_why",
    title: "Why Believed",
    description:
      "Show why one memory is believed: who asserted it, when, from which payload, how its " +
      "confidence comes about, and what has happened to it since.",
    input: { id: filled.describe("The memory's id") },
    output: {
      state: readState.state,
      id: z.string(),
      scope: z.string(),
      kind: z.string(),
      subject: z.string(),
      content: z.string(),
      status: z.string(),
      asserted_by: z.string(),
      asserted_at: z.string(),
      confidence: z.number(),
      effective_confidence: z.number(),
      labels: z.array(z.string()),
      disputed: z.boolean(),
      conflicts: z.array(z.looseObject({ reason: z.string() })),
      supersedes: z.array(z.string()),
      citations: z.array(occasion),
      history: z.array(occasion),
    },
  },
  async (caller, own, { id }) => {
    for (const store of await withGlobal(caller, own)) {
      const found = await store.read((db) => {
        const claim = claimWithId(db, id);
        if (!claim) return undefined;
        const disputes = disputesOf(db, [claim]).get(claim.n) ?? [];
        const told = provenanceOf(db, claim, disputes, MOST_CITATIONS);
        const untold = countCitations(db, claim) - told.citations.length;
        return {
          ...told,
          subject: told.subject ?? undefined,
          content: told.content ?? undefined,
          left_out: untold > 0 ? `${untold} later citations.` : undefined,
        };
      });
      if (found) return { state: "answered" as const, scope: store.name, ...found };
    }
    throw noSuchId(own.name, id);
  },
);
