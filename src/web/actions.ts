import { clipped } from "../../ledger/audit/clip.ts";
import type { ClaimView } from "../../ledger/claims.ts";
import type { Target } from "../../ledger/erase/erase.ts";
import { Failure } from "../../ledger/failure.ts";
import { entriesOfUndo } from "../../ledger/operator/undo.ts";
import type { Store, WriteOptions } from "../../ledger/store.ts";
import {
  adviceAfterErasure,
  describeElsewhere,
  type Eraser,
  eraserFor,
  secretTarget,
} from "../cli/erasure.ts";
import { finishErasure } from "../cli/finish-erasure.ts";
import { findPlaces } from "../config/places.ts";
import { type Done, operator, type Typed } from "../operator.ts";

// The operator's writes, with as much of each result as the page shows.

const MOST_PREVIEWED = 50;

function previewed<Claim extends ClaimView>(claims: readonly Claim[]): Claim[] {
  return claims
    .slice(0, MOST_PREVIEWED)
    .map((claim) => ({ ...claim, content: claim.content && clipped(claim.content) }));
}

async function existing(store: Store): Promise<Store> {
  if (await store.exists()) return store;
  throw new Failure("not_found", `There is no store "${store.name}".`);
}

function action<Asked, Result>(write: (store: Store, asked: Asked) => Promise<Done<Result>>) {
  return async (store: Store, asked: Asked) => {
    const { entry, result } = await write(await existing(store), asked);
    return { seq: entry.seq, summary: entry.summary, result };
  };
}

function undo(store: Store, { seq, reason }: Typed<{ seq: number }>, options?: WriteOptions) {
  const typed = { seq: String(seq), reason };
  return operator.undo(store, typed, (db) => entriesOfUndo(db, seq), options);
}

async function eraser(
  store: Store,
  { target, reason }: Typed<{ target: Target }>,
): Promise<Eraser> {
  const checked = "text" in target ? secretTarget(target.text) : target;
  await finishErasure(await existing(store));
  return eraserFor(store, checked, findPlaces(), reason);
}

export const actions = {
  assert: action(operator.assert),
  retract: action(operator.retract),
  reinstate: action(operator.reinstate),
  supersede: action(operator.supersede),
  settle: action(operator.settle),
  trust: action(operator.trust),
  undo: action(undo),

  async undoPreview(store: Store, asked: { seq: number }) {
    const { entry, result, changes, total } = await undo(store, asked, { rehearse: true });
    return { entries: result.length, summary: entry.summary, changes: previewed(changes), total };
  },

  async erasePreview(store: Store, asked: Typed<{ target: Target }>) {
    const steps = await eraser(store, asked);
    const { claims, payloads, retracted, texts, documents } = await steps
      .preview()
      .catch(async (error) => {
        if (!(error instanceof Failure && error.code === "not_found")) throw error;
        const lines = [error.message, ...describeElsewhere(await steps.elsewhere())];
        throw new Failure(error.code, lines.join("\n"));
      });
    return {
      texts,
      documents,
      retracted: retracted.length,
      claims: previewed(claims),
      total: claims.length,
      payloads: payloads.length,
    };
  },

  async erase(store: Store, asked: Typed<{ target: Target }>) {
    const steps = await eraser(store, asked);
    const { seq, claims, payloads } = await steps.carryOut();
    const left = describeElsewhere(await steps.elsewhere());
    return {
      seq,
      total: claims.length,
      payloads: payloads.length,
      left,
      advice: adviceAfterErasure(findPlaces()),
    };
  },
};
