import { ArrowRight, FileText } from "lucide-preact";
import type { Listed } from "../../../../ledger/audit/browse.ts";
import { clipped } from "../../../../ledger/audit/clip.ts";
import type { End } from "../../../../ledger/audit/end.ts";
import type { ClaimView } from "../../../../ledger/claims.ts";
import { to } from "../address.ts";
import { ERASED, percent } from "../wording.ts";

// How a claim reads, wherever it is shown. Stored text only ever becomes a text node.

export type Shown = ClaimView & Partial<Listed> & { readonly disputed?: boolean };

/** No name may crowd out what is said of it. */
const NAME_CHARS = 80;

/** A link must have something to click on, though a stored text may be blank. */
function Words({ text, most = text.length }: { text: string; most?: number }) {
  if (text.trim() === "") return <em class="faint">blank</em>;
  return <bdi>{clipped(text, most)}</bdi>;
}

function EntityLink({ name }: { name: string }) {
  return (
    <a class="name" href={to("entity", { name })}>
      <Words text={name} most={NAME_CHARS} />
    </a>
  );
}

function EndLink({ name, id }: End) {
  if (id === undefined) return <EntityLink name={name} />;
  return (
    <a class="name" href={to("claim", { id })}>
      <q>
        <bdi>{name}</bdi>
      </q>
    </a>
  );
}

export function Subject({ claim }: { claim: Shown }) {
  const { subject, kind, isAboutEntity = true, relation } = claim;
  if (subject === null) return kind === "note" ? null : <span class="faint">{ERASED}</span>;
  if (isAboutEntity) return <EndLink {...(relation?.from ?? { name: subject })} />;
  return (
    <a class="name" href={to("memories", { q: subject, kind })}>
      {kind === "passage" && <FileText />}
      <Words text={subject} most={NAME_CHARS} />
    </a>
  );
}

interface StatementProps {
  readonly claim: Shown;
  /** The name that goes without saying. */
  readonly about?: string;
}

/** A claim as one sentence. Its own words lead to why it is believed. */
export function Statement({ claim, about }: StatementProps) {
  const { id, kind, subject, content, relation } = claim;
  const isPlain = !relation && kind !== "entity";
  return (
    <span class="statement">
      {!(isPlain && subject === about) && <Subject claim={claim} />}{" "}
      <a class={isPlain ? "said" : `said ${kind}`} href={to("claim", { id })}>
        <Words text={relation?.type ?? content ?? ERASED} />
        {relation && <ArrowRight />}
      </a>{" "}
      {relation && <EndLink {...relation.to} />}
    </span>
  );
}

/** A client chooses its own name, so the operator has a sign that no name can imitate. */
export function Party({ name, asserter }: { name?: string; asserter: Shown["asserted_by"] }) {
  return (
    <bdi class={asserter === "operator" ? "badge active" : ""} title={asserter}>
      {name}
    </bdi>
  );
}

export function Badge({ word }: { word: string }) {
  return <span class={`badge ${word.toLowerCase()}`}>{word.toLowerCase()}</span>;
}

/** Says only what is out of the ordinary. */
export function Marks({ claim }: { claim: Shown }) {
  return (
    <>
      {claim.status !== "ACTIVE" && <Badge word={claim.status} />}
      {claim.disputed && <Badge word="disputed" />}
    </>
  );
}

export function Confidence({ value }: { value: number }) {
  return (
    <span class="confidence" title="Effective confidence">
      <span class="gauge">
        <span style={{ width: percent(value) }} />
      </span>
      {percent(value)}
    </span>
  );
}
