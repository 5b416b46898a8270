import fs from "node:fs";
import { describe, expect, it } from "vitest";
import { entity, jsonl, relation, TEAM } from "./support/graphs.ts";
import { User } from "./support/program.ts";
import { sharedData } from "./support/shared.ts";
import { observationsOf, observe, withTeam } from "./support/team.ts";

describe("the operator", () => {
  it("asserts, supersedes and retracts, each with a reason on record", async () => {
    const { user, agent } = await withTeam();
    const first = await user.json("assert", "Kim", "Is 30", "--type", "person", "--reason", "met");
    expect(first).toMatchObject({ asserted_by: "operator", effective_confidence: 1 });
    const second = await user.json("supersede", first.id, "Is 31", "--reason", "birthday");
    expect((await agent.graph()).entities.at(-1)).toEqual(entity("Kim", ["Is 31"]));
    expect((await user.json("why", first.id)).history).toMatchObject([
      { status: "ACTIVE", reason: "met" },
      { status: "SUPERSEDED", reason: "birthday", superseded_by: second.id },
    ]);
    await user.ok("retract", second.id, "--reason", "private");
    expect(await user.ok("why", second.id)).toMatch(/supersedes .*RETRACTED.*reason: private/s);
    expect(await observationsOf(agent, "Kim")).toEqual([]);
    expect(await user.fails(1, "retract", second.id)).toContain("retracted already");
  });

  it("supersedes a relation in the form that is shown, and an entity's type", async () => {
    const { user, agent } = await withTeam();
    await user.ok("supersede", (await user.claim("works_at -> Acme")).id, "works_at -> Initech");
    await user.ok("supersede", (await user.claim("knows -> Dana")).id, "manages");
    const { id } = await user.json("supersede", (await user.claim("company")).id, "vendor");
    const { entities, relations } = await agent.graph();
    expect(relations).toEqual([
      relation("Dana", "works_at", "Initech"),
      relation("Lee", "manages", "Dana"),
    ]);
    expect(entities).toContainEqual(entity("Acme", ["Makes anvils"], "vendor"));
    expect(await user.json("retract", id)).toMatchObject({ changed: 2 });
  });

  it("is told how many claims changed, though only the first are listed", async () => {
    const user = new User();
    const said = Array.from({ length: 1200 }, (_, i) => `Note ${i}`);
    const graph = { entities: [entity("Log", said, "diary")], relations: [] };
    await user.ok("import", user.write("log.jsonl", jsonl(graph)));
    const [{ id }] = await user.json("subjects");
    const { changed, changes } = await user.json("retract", id);
    expect([changed, changes.length]).toEqual([1201, 1000]);
  });

  it("is told when a claim or its entity was there already", async () => {
    const { user } = await withTeam();
    const { stderr } = await user.run(["assert", "Acme", "Makes anvils", "--type", "vendor"]);
    expect(stderr).toContain(`Claim ${(await user.claim("Makes anvils")).id} said so already`);
    expect(stderr).toContain("keeps its type");
  });

  it("cannot store an empty text, as an unset shell variable would give", async () => {
    const { user } = await withTeam();
    await user.fails(2, "assert", "Dana", "");
    await user.fails(2, "assert", " ", "Sings");
    await user.fails(2, "supersede", (await user.claim("Makes anvils")).id, "");
    expect(await user.head()).toBe(2);
  });

  it("is never outranked or overruled by an agent", async () => {
    const { user, agent } = await withTeam();
    const { id } = await user.json("assert", "Dana", "Works at Acme");
    await user.ok("trust", "--client", "desk", "3");
    expect((await user.claim("Likes green tea")).effective_confidence).toBe(0.95);
    expect((await user.claim("Works at Acme")).effective_confidence).toBe(1);
    expect(await user.fails(1, "trust", "--asserter", "operator", "0.1")).toContain("fixed");

    const deletions = [{ entityName: "Dana", observations: ["Likes green tea", "Works at Acme"] }];
    for (const reply of [
      await agent.call("delete_observations", { deletions }),
      await agent.call("delete_entities", { entityNames: ["Lee", "Dana"] }),
    ]) {
      expect(reply).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining(id) }],
      });
    }
    expect(await agent.graph()).toEqual(TEAM);
  });
});

describe("trust", () => {
  it("follows the most specific rule, and can be revised and undone", async () => {
    const { user } = await withTeam();
    const weighed = async () => (await user.claim("Makes anvils")).effective_confidence;
    expect(await user.ok("trust", "--client", "desk", "0.4")).toContain(
      "set the trust in the client desk to 0.4",
    );
    await user.ok("trust", "--asserter", "mcp:memory-compat", "1");
    expect(await weighed()).toBe(0.3);
    expect(await user.json("trust")).toContainEqual({
      scope: "client",
      name: "desk",
      weight: 0.4,
      entry: 3,
    });
    await user.ok("trust", "--client", "desk", "default");
    expect(await weighed()).toBe(0.75);
    await user.ok("trust", "--client", "other", "2");
    expect(await user.fails(1, "undo", "3", "--yes")).toContain("entry 5, trust");
    await user.ok("undo", "5", "--yes");
    expect(await weighed()).toBe(0.3);
    await user.ok("verify");
  });

  it("ranks one import above its source, found by a relative path even when gone", async () => {
    const user = new User();
    const file = user.write("old.jsonl", jsonl(TEAM));
    await user.ok("import", file);
    fs.rmSync(file);
    const { id } = await user.claim("Makes anvils");
    await user.ok("trust", "--source", "old.jsonl", "2");
    expect(await user.ok("why", id)).toContain(`0.35 × trust 2 (set for the source ${file})`);
    await user.ok("trust", "--import", "1", "0");
    expect((await user.claim("Makes anvils")).effective_confidence).toBe(0);
    expect(await user.fails(1, "trust", "--import", "2", "1")).toContain("not an import");
  });

  it("refuses what it cannot set, and warns of a name that nothing has", async () => {
    const { user } = await withTeam();
    for (const args of [
      ["1"],
      ["--client", "desk"],
      ["--client", "desk", "4"],
      ["--asserter", "x", "1"],
    ]) {
      await user.fails(2, "trust", ...args);
    }
    expect(await user.fails(1, "trust", "--client", "desk", "default")).toContain("No weight");
    expect((await user.run(["trust", "--client", "dsek", "1"])).stderr).toContain(
      "No claim so far",
    );
  });
});

describe("a conflict", () => {
  async function disputed() {
    const { user, agent } = await withTeam();
    const reply = await observe(agent, "Lee", "Lives in Oslo", "Speaks Thai", "Lives in Rome");
    const conflicts = await user.json("conflicts");
    return { user, agent, reply, conflicts, ids: conflicts[0].claims.map(({ id }) => id) };
  }

  it("is listed with its reason, and changes nothing that the agent sees", async () => {
    const { user, agent, reply, conflicts, ids } = await disputed();
    const said = ["Lives in Oslo", "Speaks Thai", "Lives in Rome"];
    expect(conflicts).toEqual([
      {
        claims: [await user.claim("Lives in Oslo"), await user.claim("Lives in Rome")],
        reason: "different location: Oslo, Rome",
      },
    ]);
    expect(await user.json("why", ids[0])).toMatchObject({ status: "ACTIVE", disputed: true });
    expect(reply).toEqual({ results: [{ entityName: "Lee", addedObservations: said }] });
    expect(await agent.graph()).toEqual({
      ...TEAM,
      entities: TEAM.entities.with(2, entity("Lee", said)),
    });
    expect((await user.run(["review"])).stderr).toContain("review ID ID --keep ID");
  });

  it("is settled by keeping either claim", async () => {
    const { user, agent, ids } = await disputed();
    await user.fails(2, "review", ...ids);
    await user.fails(2, "review", ...ids, "--keep", (await user.claim("Speaks Thai")).id);
    await user.ok("review", ...ids, "--keep", ids[0]);
    expect(await observationsOf(agent, "Lee")).toEqual(["Lives in Oslo", "Speaks Thai"]);
    await user.ok("undo", "4", "--yes");
    await user.ok("review", ...ids, "--keep", ids[1]);
    expect(await observationsOf(agent, "Lee")).toEqual(["Speaks Thai", "Lives in Rome"]);
    expect(await user.json("conflicts")).toEqual([]);
  });

  it("stays settled when both are kept, until that is undone", async () => {
    const { user, agent, conflicts, ids } = await disputed();
    await user.ok("review", ...ids, "--keep", "both");
    await observe(agent, "Lee", "Lives in Oslo");
    await user.ok("rebuild");
    expect(await user.json("conflicts")).toEqual([]);
    expect(await user.fails(1, "review", ...ids, "--keep", "both")).toContain("by entry 4");
    await user.ok("undo", "4", "--yes");
    expect(await user.json("conflicts")).toEqual(conflicts);
  });

  it("is found in a real graph where a status was never taken back", async (test) => {
    const user = new User();
    await user.ok("import", sharedData(test, "graphs/real/memory-graph.jsonl"));
    expect(await user.ok("conflicts")).toContain("different status: Open, RESOLVED");
  });
});
