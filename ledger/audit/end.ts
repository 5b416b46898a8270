import { claimWithId, viewOf } from "../claims.ts";
import type { Db } from "../db.ts";
import { ERASED_MARK, textId } from "../texts.ts";
import { clipped } from "./clip.ts";

/** An end of a relation: an entity's name or, in a link, another claim with the start of its text. */
export interface End {
  readonly name: string;
  readonly id?: string;
}

const MOST_CHARS = 60;

export function endOfLink(db: Db, text: string): End {
  const claim = /^[0-9a-f]{12}$/.test(text) && claimWithId(db, text);
  if (!claim || db.has("SELECT 1 FROM subjects WHERE name = ?", textId(db, text))) {
    return { name: text };
  }
  return { id: text, name: clipped(viewOf(db, claim.n).content ?? ERASED_MARK, MOST_CHARS) };
}
