import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { entity, jsonl, TEAM } from "./support/graphs.ts";
import { reference, User } from "./support/program.ts";

const [dana, acme, lee] = TEAM.entities;
const kim = entity("Kim", ["Rows"]);

async function mirrored(start = jsonl(TEAM)) {
  const user = new User();
  const file = user.write("repo/memory.jsonl", start);
  const serve = () =>
    user.serve(["--write", "--mirror", "--store", "default"], { MEMORY_FILE_PATH: file });
  const agent = await serve();
  await agent.graph();
  const text = () => fs.readFileSync(file, "utf8");
  const soon = (graph) => expect.poll(text, { timeout: 20_000 }).toBe(jsonl(graph));
  const pull = (content) => fs.renameSync(user.write("repo/incoming", content), file);
  return { user, file, agent, serve, text, soon, pull };
}

test("writes reach the file soon, and at exit, whoever made them", async () => {
  const { user, agent, text, soon } = await mirrored();
  await agent.ok("create_entities", { entities: [kim] });
  await soon({ ...TEAM, entities: [dana, acme, lee, kim] });
  await user.ok("undo", "2", "--yes");
  await soon(TEAM);
  await agent.ok("delete_relations", TEAM);
  await agent.close();
  expect(text()).toBe(jsonl({ entities: TEAM.entities }));
});

test("a file that says what the store does is left alone, and appends nothing", async () => {
  const start = JSON.stringify(TEAM, null, 2);
  const { user, agent, serve, text } = await mirrored(start);
  await agent.close();
  await (await serve()).close();
  expect(text()).toBe(start);
  expect(await user.head()).toBe(1);
});

test("outside additions are imported, removals retracted, and what returns is reinstated", async () => {
  const { user, agent, pull } = await mirrored();
  const { id } = await user.claim("Makes anvils");
  const branch = { entities: [dana, lee, kim], relations: [TEAM.relations[1]] };
  pull(jsonl(branch));
  expect(await agent.graph()).toEqual(branch);
  expect((await user.json("why", id)).history.at(-1)).toMatchObject({
    status: "RETRACTED",
    action: "import",
  });
  pull(jsonl(TEAM));
  expect(await agent.graph()).toEqual(TEAM);
  expect(await user.claim("Makes anvils")).toMatchObject({ id, status: "ACTIVE" });
  await user.ok("verify");
});

test("the file keeps its own order, so that diffs stay small", async () => {
  const { agent, pull, soon } = await mirrored();
  pull(jsonl({ ...TEAM, entities: [kim, lee, acme, dana] }));
  await agent.ok("add_observations", {
    observations: [{ entityName: "Lee", contents: ["Sings"] }],
  });
  await soon({ ...TEAM, entities: [kim, entity("Lee", ["Sings"]), acme, dana] });
});

test("changes on both sides while no server runs are merged", async () => {
  const { user, agent, serve, pull, text } = await mirrored();
  await agent.close();
  const unmirrored = await user.serve();
  await unmirrored.ok("delete_observations", {
    deletions: [{ entityName: "Dana", observations: ["Works at Acme"] }],
  });
  await unmirrored.ok("add_observations", {
    observations: [{ entityName: "Acme", contents: ["Hires"] }],
  });
  pull(jsonl({ entities: [dana, { ...lee, entityType: "drummer" }, kim] }));
  await (await serve()).close();
  const lines = text().trimEnd().split("\n").toSorted();
  const merged = [
    entity("Dana", ["Likes green tea"]),
    entity("Acme", ["Hires"], "company"),
    entity("Lee", [], "drummer"),
    kim,
  ];
  expect(lines).toEqual(jsonl({ entities: merged }).trimEnd().split("\n").toSorted());
});

test("the file cannot remove what the operator asserted, nor bring back what they retracted", async () => {
  const { user, agent, pull, soon } = await mirrored();
  await user.ok("assert", "Acme", "Makes anvils");
  await user.ok("retract", (await user.claim("Likes green tea")).id);
  const decided = { ...TEAM, entities: [entity("Dana", ["Works at Acme"]), acme, lee] };
  await soon(decided);
  pull(jsonl({ ...TEAM, entities: [dana, entity("Acme", [], "company"), lee] }));
  expect(await agent.graph()).toEqual(decided);
  await soon(decided);
});

test("a change to the file leaves notes and documents alone, which it never held", async () => {
  const { user, file, agent, soon, pull } = await mirrored();
  await user.ok("call", "memory_remember", '{"content": "Deploys are on Tuesdays"}', "--write");
  const handbook = { name: "handbook", content: "Ask first.", source: file };
  await user.ok("call", "memory_document", JSON.stringify(handbook), "--write");
  await agent.ok("create_entities", { entities: [kim] });
  await soon({ ...TEAM, entities: [dana, acme, lee, kim] });
  pull(jsonl(TEAM));
  expect(await agent.graph()).toEqual(TEAM);
  const retracted = await user.json("query", "--status", "retracted");
  expect(retracted.map(({ content }) => content)).toEqual(["Rows", "person"]);
});

test("several servers and a client still on the reference share one file", async () => {
  const { user, file, agent, serve, text } = await mirrored();
  const [second, old] = [await serve(), await reference(file)];
  for (let i = 0; i < 4; i++) {
    await Promise.all(
      [agent, second].map((each, j) =>
        each.ok("create_entities", { entities: [entity(`New ${i} ${j}`)] }),
      ),
    );
    await expect
      .poll(text, { timeout: 20_000 })
      .toMatch(new RegExp(`New ${i} \\d[^]*New ${i} \\d`));
    await old.ok("create_entities", { entities: [entity(`Old ${i}`)] });
  }
  await Promise.all([agent.close(), second.close()]);
  expect((await user.graph()).entities).toHaveLength(15);
  expect(await old.graph()).toEqual(await user.graph());
  expect(await user.json("query", "--status", "retracted")).toEqual([]);
});

test.each([
  ["missing", (file) => fs.rmSync(file)],
  ["empty", (file) => fs.writeFileSync(file, "")],
])("a %s file retracts nothing, is told to the agent, and is written again", async (what, lose) => {
  const { file, agent, text } = await mirrored();
  lose(file);
  expect(await agent.graph()).toEqual({ ...TEAM, notice: expect.stringContaining(what) });
  await agent.close();
  expect(text()).toBe(jsonl(TEAM));
});

test.each([
  [
    "a merge conflict",
    `<<<<<<< ours\n${jsonl({ entities: [dana] })}=======\n${jsonl({ entities: [entity("Pat")] })}>>>>>>> theirs\n`,
  ],
  ["something else", "Dear diary\n"],
])(
  "a file with %s retracts nothing and is not overwritten until it is mended",
  async (_, damaged) => {
    const { agent, serve, pull, text, soon } = await mirrored();
    pull(damaged);
    await agent.ok("create_entities", { entities: [kim] });
    const seen = await agent.graph();
    expect(seen.entities).toEqual(expect.arrayContaining([dana, acme, lee, kim]));
    expect(seen.notice).toContain("mended");
    await agent.close();
    expect(text()).toBe(damaged);

    expect((await (await serve()).graph()).notice).toContain("mended");
    pull(jsonl(TEAM));
    await soon({ ...TEAM, entities: [dana, acme, lee, kim] });
  },
);

test("--mirror needs a file", async () => {
  expect(await new User().fails(2, "serve", "--mirror")).toContain("MEMORY_FILE_PATH");
});

test("a file that cannot be replaced is told once, and written as soon as it can be", async () => {
  const { user, agent, soon } = await mirrored();
  const [folder, away] = [`${user.folder}/repo`, `${user.folder}/away`];
  fs.renameSync(folder, away);
  await agent.ok("create_entities", { entities: [kim] });
  await expect
    .poll(async () => (await agent.graph()).notice, { timeout: 20_000 })
    .toContain("It cannot be written (ENOENT)");
  await agent.graph();
  await sleep(1000);
  expect((await agent.graph()).notice).toBeUndefined();
  fs.mkdirSync(folder);
  await soon({ ...TEAM, entities: [dana, acme, lee, kim] });
});
