import path from "node:path";
import fc from "fast-check";
import { expect, it } from "vitest";
import { memoryTools } from "../facade/memory-tools.ts";
import { callTool } from "../facade/tool.ts";
import { queryClaims } from "../ledger/audit/query.ts";
import { headOf } from "../ledger/chain.ts";
import { claimById } from "../ledger/claims.ts";
import { Failure } from "../ledger/failure.ts";
import * as decisions from "../ledger/operator/decisions.ts";
import { reinstateClaim, reinstateSubject } from "../ledger/operator/reinstate.ts";
import { setTrust } from "../ledger/operator/trust-rules.ts";
import { entriesOfStretch, entriesOfUndo, undo } from "../ledger/operator/undo.ts";
import { Store } from "../ledger/store.ts";
import { verify } from "../ledger/verify.ts";
import { exportJson } from "../migrate/export.ts";
import { operatorRequest } from "../src/operator.ts";
import { Model } from "./support/facts.ts";
import { scratchFolder } from "./support/program.ts";

/** A real store, driven as the tools and commands drive it, but without a process for each step. */
class Real {
  store = new Store("default", path.join(scratchFolder(), "default.db"));

  head = () => this.store.read((db) => headOf(db).seq);
  graph = (seq) => this.store.read((db) => JSON.parse([...exportJson(db, seq)].join("")));
  claims = () => this.store.read((db) => queryClaims(db, { limit: Infinity }));

  call([tool, name, text, other]) {
    const actor = { asserted_by: "mcp:memory-compat", client: "desk" };
    return callTool(memoryTools, { store: this.store, actor, takeNotices: () => [] }, tool, {
      entities: [{ name, entityType: "thing", observations: [text] }],
      relations: [{ from: name, to: other, relationType: "knows" }],
      observations: [{ entityName: name, contents: [text] }],
      deletions: [{ entityName: name, observations: [text] }],
      entityNames: [name],
    });
  }

  /** Returns the refusal's message, if there is one. */
  async decide(action, decide) {
    try {
      await this.store.write(operatorRequest(action, {}), decide);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return error.message;
    }
  }

  undo = (choose) => this.decide("undo", (draft) => undo(draft, choose(draft.db)));

  async finish() {
    await verify(this.store);
    this.store.close();
  }
}

const name = fc.constantFrom("Ann", "Bo");
const text = fc.constantFrom("x", "y", "z");
const step = (...kinds) => fc.tuple(fc.constantFrom(...kinds), name, text, name, fc.nat(1000));
const CALLS = [
  ...["create_entities", "create_entities", "add_observations", "add_observations"],
  ...["create_relations", "delete_entities", "delete_observations", "delete_relations"],
];
const history = (...kinds) => fc.array(step(...CALLS, ...kinds), { minLength: 40, maxLength: 40 });
const RUNS = { seed: 4, numRuns: 60, endOnFailure: true };

/** Any entry, but more often a recent one. */
const pick = (head, dice) => head - ((dice >> 1) % (dice % 2 ? head : Math.min(head, 4)));

it("undoes and redoes any entry as a plain model does, and can show every past moment", async () => {
  const seen = { undone: 0, redone: 0, blocked: 0 };
  const property = fc.asyncProperty(history(...Array(6).fill("undo")), async (steps) => {
    const [real, model] = [new Real(), new Model()];
    const moments = [model.graph()];
    for (const each of steps) {
      const seq = moments.length;
      if (each[0] === "undo") {
        const target = pick(seq - 1, each[4]);
        if (!target) continue;
        const [undone, held] = [new Set(model.undone), model.held()];
        const touches = ({ said, deleted }) => [...said, ...deleted].includes(target);
        const isIdle = !model.switched.has(target) && !model.facts.some(touches);
        model.undo(seq, [target]);
        const isLater = (entries) => model.inForce(entries).some((entry) => entry > target);
        const isSwitchedOff = (entry) => model.undone.has(entry) && !undone.has(entry);
        const isBlocked =
          !model.isSound() ||
          held.some((fact) => !model.holds(fact) && isLater(fact.said)) ||
          model.facts.some(({ deleted }) => deleted.some(isSwitchedOff) && isLater(deleted));
        const refusal = await real.undo((db) => entriesOfUndo(db, target));
        if (undone.has(target)) expect(refusal).toContain("undone already");
        else if (isIdle) expect(refusal).toContain("nothing to undo");
        else if (isBlocked) expect(refusal).toMatch(/stand in the way:\n {2}entry \d+/);
        else expect(refusal).toBeUndefined();
        if (refusal) {
          seen.blocked += Number(isBlocked);
          model.undone = undone;
          model.switched.delete(seq);
          continue;
        }
        seen[model.switched.has(target) ? "redone" : "undone"]++;
      } else {
        await real.call(each);
        model.call(seq, each);
      }
      moments.push(model.graph());
      expect(await real.head()).toBe(seq);
    }
    for (const [seq, graph] of moments.entries()) expect(await real.graph(seq)).toEqual(graph);
    await real.finish();
  });
  await fc.assert(property, RUNS);
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(20);
});

it("returns to any moment exactly, whatever agents and the operator have done since", async () => {
  const kinds = ["undo", "undo", "undo", "back", "assert", "retract", "supersede", "trust"];
  const property = fc.asyncProperty(
    history(...kinds, "reinstate", "reinstate-subject"),
    async (steps) => {
      const real = new Real();
      const moments = [[]];
      const active = async () => (await real.claims()).filter(({ status }) => status === "ACTIVE");
      for (const each of steps) {
        const [kind, name, text, , dice] = each;
        const target = pick(moments.length - 1, dice);
        const claims = await real.claims();
        const claim = ({ db }) => claimById(db, claims[dice % claims.length]?.id ?? "");
        const decide = {
          assert: (draft) => decisions.assertObservation(draft, name, text, "thing"),
          retract: (draft) => decisions.retractClaim(draft, claim(draft)),
          supersede: (draft) => decisions.supersedeClaim(draft, claim(draft), text),
          trust: (draft) => setTrust(draft, "client", "desk", [null, 0.5, 1][dice % 3]),
          reinstate: (draft) => reinstateClaim(draft, claim(draft)),
          "reinstate-subject": (draft) => reinstateSubject(draft, name),
        }[kind];
        if (decide) await real.decide(kind, decide);
        else if (CALLS.includes(kind)) await real.call(each);
        else if (!target) continue;
        else if (kind === "undo") await real.undo((db) => entriesOfUndo(db, target));
        else {
          const entries = await real.store.read((db) => entriesOfStretch(db, { since: target }));
          if (entries.length > 0) expect(await real.undo(() => entries)).toBeUndefined();
          expect(await active()).toEqual(moments[target - 1]);
        }
        moments[await real.head()] = await active();
      }
      await real.finish();
    },
  );
  await fc.assert(property, RUNS);
});
