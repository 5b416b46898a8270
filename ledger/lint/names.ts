import { namesake } from "../audit/namesake.ts";
import { Status } from "../claim.ts";
import { printId } from "../claim-id.ts";
import { activeObservations, claimAt, formerEntity, isCitedByOperator } from "../claims.ts";
import type { Db } from "../db.ts";
import { allEntities, type EntityRow, relationsAt, relationsTouching } from "../graph.ts";
import { textById, textId } from "../texts.ts";
import { counted } from "../wording.ts";
import { creating, inTurn, observing, redirecting } from "./calls.ts";
import type { Finding, Phrase } from "./finding.ts";

/** In shorter names and words, one letter is more often a distinction than a slip. */
const SHORTEST_NAME = 8;
const SHORTEST_WORD = 3;
const LONGEST_NAME = 80;

/** Forms that a name shares with its near duplicates: its letters, and those with one left out. */
function formsOf(name: string): string[] {
  const words =
    name
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .match(/[\p{L}\p{M}]+|[\p{N}+#]+\.?/gu) ?? [];
  const whole = words.join("");
  const forms = whole ? [whole] : [];
  if (whole.length < SHORTEST_NAME || whole.length > LONGEST_NAME) return forms;
  let start = 0;
  for (const word of words) {
    const isSpelt = word.length >= SHORTEST_WORD && /^[a-z]+$/.test(word);
    // A different first letter usually makes a different word.
    for (let at = start + 1; isSpelt && at < start + word.length; at++) {
      forms.push(whole.slice(0, at) + whole.slice(at + 1));
    }
    start += word.length;
  }
  return forms;
}

function idOf(db: Db, n: number): string {
  return printId(claimAt(db, n).id);
}

/** Of near duplicates, the entity with the most claims is the one to keep. */
export function* nearDuplicates(db: Db, phrase: Phrase): Generator<Finding> {
  const size = ({ observations, relations }: EntityRow): number => observations + relations;
  const keptWith = new Map<string, EntityRow>();
  for (const entity of [...allEntities(db)].sort((a, b) => size(b) - size(a))) {
    const forms = formsOf(entity.name);
    const kept = forms.map((form) => keptWith.get(form)).find(Boolean);
    if (!kept) {
      for (const form of forms) keptWith.set(form, entity);
      continue;
    }
    yield {
      kind: "near-duplicate",
      id: idOf(db, entity.n),
      message: `"${entity.name}" may be another name for "${kept.name}".`,
      fix: merge(db, entity, kept.name, phrase),
    };
  }
}

/** Copies an entity's claims to another, the operator's as the operator's, and retracts it. */
function merge(db: Db, from: EntityRow, into: string, phrase: Phrase): string {
  const observations = activeObservations(db, from.subject);
  const texts = (byOperator: boolean): string[] =>
    observations
      .filter((claim) => isCitedByOperator(db, claim) === byOperator)
      .map(({ content }) => textById(db, content));
  return inTurn(
    observing(phrase, into, texts(false)),
    texts(true).map((text) => phrase("assert", "--", into, text)),
    redirecting(
      phrase,
      [...relationsAt(db, relationsTouching(db, [from.subject]))],
      from.name,
      into,
    ),
    phrase("retract", idOf(db, from.n)),
  );
}

/** The command that gives a name an entity: the one that it had, or else a new one. */
export function supplying(db: Db, name: string, phrase: Phrase): string {
  const id = textId(db, name);
  const former = id === undefined ? undefined : formerEntity(db, id);
  if (former?.status !== Status.RETRACTED) return creating(phrase, name);
  return phrase("reinstate", printId(former.id));
}

/** One finding for each name that relations lead to and no entity has. */
export function* missingEntities(db: Db, phrase: Phrase): Generator<Finding> {
  const missing = db.values<number>(
    "SELECT name FROM subjects WHERE entity IS NULL AND relations > 0",
  );
  for (const subject of missing) {
    const name = textById(db, subject);
    const relations = [...relationsAt(db, relationsTouching(db, [subject]))];
    const [first] = relations;
    if (!first) continue;
    const others =
      relations.length > 1 ? ` and ${counted(relations.length - 1, "other relation")}` : "";
    const meant = namesake(db, name);
    yield {
      kind: "missing-entity",
      id: idOf(db, first.n),
      message:
        `There is no entity "${name}", for "${first.from}" ${first.relationType} "${first.to}"${others}.` +
        (meant === undefined ? "" : ` "${meant}" may be meant.`),
      fix:
        meant === undefined
          ? supplying(db, name, phrase)
          : inTurn(
              redirecting(phrase, relations, name, meant),
              relations.map(({ n }) => phrase("retract", idOf(db, n))),
            ),
    };
  }
}
