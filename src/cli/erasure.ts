import { forgetCopies } from "../../ledger/erase/copies.ts";
import { type Elsewhere, findElsewhere, importedFiles } from "../../ledger/erase/elsewhere.ts";
import {
  type Erasure,
  erase,
  type Sought,
  soughtFor,
  type Target,
} from "../../ledger/erase/erase.ts";
import { Failure } from "../../ledger/failure.ts";
import type { Store } from "../../ledger/store.ts";
import { shellWord } from "../../ledger/wording.ts";
import type { Places } from "../config/places.ts";
import { operatorRequest } from "../operator.ts";
import { finishErasure } from "./finish-erasure.ts";

/** The steps of one erasure, for the command and the audit page, which ask the operator between them. */
export interface Eraser {
  preview(): Promise<Erasure>;
  carryOut(): Promise<Erasure & { readonly seq: number }>;
  elsewhere(): Promise<Elsewhere>;
}

const ROTATE_IT =
  "If it was a key or a password, rotate it: agents have seen it, and copies made by other means still hold it.";

const IN_POSTGRES =
  "Other machines erase it when they next use this store. Postgres' own files, WAL and backups " +
  "hold it for longer: see docs/postgres.md.";

export function adviceAfterErasure({ database }: Places): string {
  return database ? `${IN_POSTGRES} ${ROTATE_IT}` : ROTATE_IT;
}

/** A shorter text stands inside too many words for its erasure to be what was meant. */
const SHORTEST_SECRET = 4;

export function secretTarget(typed: string): Target {
  const text = typed.trim();
  if ([...text].length >= SHORTEST_SECRET) return { text };
  throw new Failure("usage", `The text to erase must have at least ${SHORTEST_SECRET} characters.`);
}

export async function eraserFor(
  store: Store,
  target: Target,
  { home, memoryFile }: Places,
  reason?: string,
): Promise<Eraser> {
  const sought = await store.read((db) => soughtFor(db, target));
  const files = [...(await importedFiles(store)), ...(memoryFile ? [memoryFile] : [])];
  // What was typed names what is to go, so this one entry has no payload.
  const request = { ...operatorRequest("erase", { reason }), payload: [] };
  return {
    async preview() {
      const plan = await store.write(
        request,
        (draft) => erase(draft, sought, { isPreview: true }),
        { rehearse: true },
      );
      return "text" in target ? masked(plan, sought) : plan;
    },
    async carryOut() {
      const done = await store.write(request, (draft) => ({
        ...erase(draft, sought),
        seq: draft.heading.seq,
      }));
      await finishErasure(store, done.seq);
      // A path that holds the secret is searched once more, though it leaves the list.
      if ("text" in target) files.push(...forgetCopies(home, sought.holds));
      return done;
    },
    elsewhere: () => findElsewhere(home, store, files, sought.holds),
  };
}

/** A secret that was typed unseen is not shown in the preview either. */
function masked(plan: Erasure, { text: secret, holds }: Sought): Erasure {
  const mask = (text: string): string => {
    if (!holds(text)) return text;
    const rest = text.replace(/\S+/g, (word) => (holds(word) ? "[the text]" : word));
    return holds(rest) || /\s|\\n/.test(secret) ? "[holds the text]" : rest;
  };
  const claims = plan.claims.map((claim) => ({
    ...claim,
    subject: claim.subject && mask(claim.subject),
    content: claim.content && mask(claim.content),
  }));
  return { ...plan, claims, documents: plan.documents.map(mask) };
}

export function describeElsewhere({ stores, files, unread, actors }: Elsewhere): string[] {
  return [
    ...stores.map(
      (name) =>
        `The store "${name}" still holds it. Erase it there with --store ${shellWord(name)}.`,
    ),
    ...files.map((file) => `The file ${file} still holds it. Edit or delete that file yourself.`),
    ...unread.map((file) => `${file} could not be searched, and may still hold it.`),
    ...actors.map(
      (field) =>
        `It still stands as the ${field} of some entries' actor, since an entry never changes.`,
    ),
  ];
}
