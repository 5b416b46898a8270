import { stripVTControlCharacters } from "node:util";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { entity, jsonl, manyEntities, relation, store, TEAM } from "./support/graphs.ts";
import { execute, PROGRAM, User } from "./support/program.ts";
import { observationsOf, observe, withTeam } from "./support/team.ts";
import { needTerminal, onTerminal } from "./support/terminal.ts";

const [DOWN, ENTER, INTERRUPT] = ["\u001b[B", "\r", "\u0003"];
const HOSTILE = "\u001b]0;x\u0007\u009b2J\u202e\r\nforged";

/** Every audit command, in an order in which each has something to say. */
const commands = (id: string, subject: string) => [
  ...[["query"], ["why", id], ["log"], ["payload", "1"], ["diff", "0"], ["subjects"], ["stats"]],
  ...[["lint"], ["conflicts"], ["review"], ["retract", id], ["reinstate", id]],
  ...[
    ["supersede", id, "New"],
    ["assert", subject, "Sings"],
    ["trust", "--client", subject, "1"],
  ],
  ...[["trust"], ["undo", "--since", "1", "--dry-run"], ["undo", "--since", "1", "--yes"]],
];

describe("every audit command", () => {
  it("spells out the control characters and line breaks in stored text", async () => {
    const user = new User();
    await store(await user.serve(["--write"], {}, HOSTILE), {
      entities: [entity(HOSTILE, [HOSTILE, "Lives in Oslo", "Lives in Rome"], HOSTILE)],
      relations: [relation(HOSTILE, HOSTILE, `To ${HOSTILE}`)],
    });
    const { id } = await user.claim("Lives in Oslo");
    for (const args of commands(id, HOSTILE).filter(([name]) => name !== "payload")) {
      const { status, stdout, stderr } = await user.run(args);
      expect(status, stderr).toBe(0);
      expect(stdout, args[0]).toContain("\\u001b]0;x");
      expect(stdout + stderr, args[0]).not.toMatch(/(?!\n)\p{Cc}|\u202e|^forged/mu);
    }
  });

  it("prints JSON alone under --json, and has an example in its help", async () => {
    const { user } = await withTeam();
    for (const args of commands((await user.claim("Makes anvils")).id, "Lee")) {
      expect(await user.json(...args)).toBeTypeOf("object");
      expect(await user.ok(args[0], "--help")).toContain(`Example:\n  claimbook ${args[0]}`);
    }
  });

  it("ends quietly when its reader goes away", async () => {
    const user = new User();
    await user.ok("import", user.write("many.jsonl", jsonl(manyEntities(100, 30))));
    for (const args of ["query --limit 0", "diff 0 --limit 0 --json", "payload 1"]) {
      const line = `set -o pipefail; "${process.execPath}" "${PROGRAM}" ${args} | head -c 1`;
      expect(await execute("bash", ["-c", line], user)).toMatchObject({ status: 0, stderr: "" });
    }
  });
});

describe("on a terminal", () => {
  it("tables fit its width", async (test) => {
    needTerminal(test);
    const { user, agent } = await withTeam();
    await agent.ok("create_entities", {
      entities: [
        entity("A long name ".repeat(9), [
          "東京の会社".repeat(20),
          "Lives in Oslo",
          "Lives in Rome",
        ]),
      ],
    });
    for (const args of [["query"], ["log"], ["subjects"], ["diff", "0"]]) {
      for (const columns of [40, 80]) {
        const { screen } = await onTerminal(user, args, { columns });
        const widths = screen.split("\n").map((line) => stringWidth(line));
        expect(widths.length).toBeGreaterThan(5);
        expect(Math.max(...widths), screen).toBeLessThanOrEqual(columns);
      }
    }
    const { screen } = await onTerminal(user, ["query", "a long"], { columns: 80 });
    const [head, row] = stripVTControlCharacters(screen).split("\n");
    expect(head.indexOf("CLAIM")).toBe(row.indexOf("Lives in"));
    expect(screen.match(/\blong\b/g)).toHaveLength(4 * 9);
  });

  it("there is colour and progress, and a payload is escaped, none of which a pipe gets", async (test) => {
    needTerminal(test);
    const { user, agent } = await withTeam();
    await observe(agent, "Lee", "\u009b2J");
    const screen = async (args, env = {}) => (await onTerminal(user, args, { env })).screen;
    expect(await screen(["query"])).toContain("\u001b[32mACTIVE");
    expect(await screen(["query"], { NO_COLOR: "1" })).not.toContain("\u001b");
    expect(await user.ok("query")).not.toContain("\u001b");
    expect(await screen(["lint"])).toContain("Checking");
    expect(await screen(["conflicts"])).toContain("Comparing");
    expect((await user.run(["lint"])).stderr).not.toContain("Checking");
    expect(await screen(["payload", "3"])).toContain("\\u009b2J");
    expect(await user.ok("payload", "3")).toContain("\u009b2J");
  });

  it("undo shows its preview, and acts only on a yes", async (test) => {
    needTerminal(test);
    const { user, agent } = await withTeam();
    await agent.ok("delete_entities", { entityNames: ["Dana"] });
    const answering = (keys) => onTerminal(user, ["undo", "3"], { answers: [["Undo?", keys]] });
    for (const keys of [ENTER, INTERRUPT]) {
      const { status, screen } = await answering(keys);
      expect(screen).toMatch(/Likes green tea.*Undo\?.*Nothing was changed/s);
      expect(status).toBe(1);
    }
    expect((await answering(`y${ENTER}`)).status).toBe(0);
    expect(await agent.graph()).toEqual(TEAM);
  });

  it("review asks about each conflict, and only a skipped one comes up again", async (test) => {
    needTerminal(test);
    const { user, agent } = await withTeam();
    await observe(agent, "Lee", "Lives in Oslo", "Lives in Rome", "Is 30 years old");
    await observe(agent, "Lee", "Is 31 years old", "Eats meat", "Does not eat meat");
    const { screen } = await onTerminal(user, ["review"], {
      answers: [
        ["Keep: Lives in Rome", DOWN + ENTER],
        ["Keep: Is 31", DOWN.repeat(2) + ENTER],
        ["Keep: Does not eat", DOWN.repeat(3) + ENTER],
      ],
    });
    expect(stripVTControlCharacters(screen)).toContain("1 conflict skipped");
    expect(await observationsOf(agent, "Lee")).toHaveLength(5);
    expect(await user.claim("Lives in Oslo")).toMatchObject({ status: "SUPERSEDED" });
    const again = await onTerminal(user, ["review"], { answers: [["Stop", INTERRUPT]] });
    expect(again.screen).toContain("Keep: Eats meat");
    expect(await user.json("conflicts")).toHaveLength(1);
  });
});
