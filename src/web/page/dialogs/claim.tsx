import { go, here, to } from "../address.ts";
import { type Shown, Statement } from "../parts/claim.tsx";
import { Loaded } from "../parts/states.tsx";
import { useAnswer, useCommand } from "../server.ts";
import { Dialog, type Fields, Reason, useFinish } from "./dialog.tsx";

function Quoted({ claim }: { claim: Shown }) {
  return (
    <blockquote inert>
      <div class="clamp">
        <Statement claim={claim} />
      </div>
    </blockquote>
  );
}

export function RetractDialog({ claim }: { claim: Shown }) {
  const [retract, finish] = [useCommand("retract"), useFinish()];
  const submit = ({ reason }: Fields) => retract.mutate({ id: claim.id, reason }, finish);
  return (
    <Dialog title={`Retract this ${claim.kind}`} action="Retract" state={retract} onSubmit={submit}>
      <Quoted claim={claim} />
      <p>
        {claim.kind === "entity" && "Its observations and relations go with it. "}
        Agents will no longer see it. It stays on the record, and can be reinstated.
      </p>
      <Reason />
    </Dialog>
  );
}

export function ReinstateDialog({ claim }: { claim: Shown }) {
  const [reinstate, finish] = [useCommand("reinstate"), useFinish()];
  const submit = ({ reason }: Fields) => reinstate.mutate({ id: claim.id, reason }, finish);
  const title = `Reinstate this ${claim.kind}`;
  return (
    <Dialog title={title} action="Reinstate" state={reinstate} onSubmit={submit}>
      <Quoted claim={claim} />
      <p>
        Agents will see it again, with its first attribution.
        {claim.kind === "entity" && " What was deleted with it comes back too."}
      </p>
      <Reason />
    </Dialog>
  );
}

/** What a correction changes, where that is not the claim's whole text. */
const PARTS: Partial<Record<Shown["kind"], string>> = {
  entity: "Its type",
  relation: "Its type and its target",
};

export function CorrectDialog({ claim }: { claim: Shown }) {
  const [supersede, finish] = [useCommand("supersede"), useFinish()];

  const whole = useAnswer("text", { id: claim.id }, { once: true });
  const part = PARTS[claim.kind];
  const submit = ({ text = "", reason }: Fields) =>
    supersede.mutate(
      { id: claim.id, text, reason },
      {
        onSuccess(done) {
          finish.onSuccess(done);
          if (here().view === "claim") go(to("claim", { id: done.result.id }));
        },
      },
    );
  return (
    <Dialog
      title={`Correct this ${claim.kind}`}
      action="Correct"
      state={supersede}
      onSubmit={submit}
    >
      <Quoted claim={claim} />
      <Loaded query={whole}>
        {(text) => <Text label={part ?? "What is true"} text={text} isShort={part !== undefined} />}
      </Loaded>
      <p>Yours replaces it, at full confidence. No agent can remove what you have said.</p>
      <Reason />
    </Dialog>
  );
}

export function AssertDialog({ subject }: { subject: string }) {
  const [assert, finish] = [useCommand("assert"), useFinish()];
  const submit = ({ text = "", reason }: Fields) =>
    assert.mutate({ subject, text, reason }, finish);
  return (
    <Dialog title="Add an observation" action="Add" state={assert} onSubmit={submit}>
      <Text label="What is true" text="" />
      <Reason />
    </Dialog>
  );
}

function focus(element: HTMLElement | null): void {
  element?.focus();
}

function Text({ label, text, isShort }: { label: string; text: string; isShort?: boolean }) {
  const field = { id: "text", name: "text", required: true, defaultValue: text, ref: focus };
  return (
    <label class="field" for="text">
      {label}
      {isShort ? <input {...field} /> : <textarea rows={3} {...field} />}
    </label>
  );
}
