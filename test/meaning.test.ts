import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { storeIn } from "../ledger/home.ts";
import { Meaning } from "../src/memory/meaning/meaning.ts";
import { entity, jsonl } from "./support/graphs.ts";
import { giveModel } from "./support/model.ts";
import { nativeAgent } from "./support/native.ts";
import { User } from "./support/program.ts";
import { inSqlite } from "./support/sqlite.ts";

const [PUPPY, DOG, BILLS] = [
  "The puppy is sleeping on the sofa",
  "A young dog is asleep on the couch",
  "Invoices are due on the first of the month",
];

async function withModel(context, config = "") {
  const user = new User();
  const folder = await giveModel(context, user.home);
  user.configure(config);
  return { folder, ...(await nativeAgent(user)) };
}

test("recall finds by meaning, and still says when it knows nothing", async (context) => {
  const agent = await withModel(context);
  expect((await agent.ok("remember", { content: BILLS })).meaning).toBe("queued");
  await agent.remember(PUPPY);
  expect(await agent.found("When must we pay bills?")).toEqual([BILLS]);
  expect((await agent.ok("status")).meaning).toBe("ready");
  expect((await agent.ok("recall", { query: "Who won the chess tournament?" })).state).toBe(
    "nothing_stored",
  );
  expect((await agent.user.json("recall", "canine nap")).items).toMatchObject([{ content: PUPPY }]);
});

test("similar memories are related both ways, until one is forgotten or erased", async (context) => {
  const agent = await withModel(context);
  const [puppy, dog] = [await agent.remember(PUPPY), await agent.remember(DOG)];
  await agent.remember(BILLS);
  const meaning = async () => (await agent.ok("status")).meaning;
  await expect.poll(meaning, { timeout: 60_000 }).toBe("ready");
  const edges = async (from) => (await agent.ok("explore", { from })).edges;
  expect(await edges(puppy)).toMatchObject([{ source: puppy, target: dog, type: "similar_to" }]);
  expect(await edges(dog)).toMatchObject([{ source: dog, target: puppy, type: "similar_to" }]);
  await agent.ok("forget", { id: dog });
  expect(await edges(puppy)).toEqual([]);

  await agent.user.ok("erase", puppy, "--yes");
  expect(await agent.found("canine nap")).toEqual([]);
  const vectors = inSqlite(agent.user.storeFile, (db) =>
    db.prepare("SELECT claim FROM vectors").pluck().all(),
  );
  expect(vectors).toEqual([2, 3]);
});

test("explore says so while the model has memories left to read", async (context) => {
  const agent = await withModel(context);
  const facts = Array.from({ length: 20_000 }, (_, i) => `${BILLS}, says note ${i}`);
  await agent.user.ok(
    "import",
    agent.user.write("bills.jsonl", jsonl({ entities: [entity("Billing", facts)] })),
  );
  const { left_out } = await agent.ok("explore", { from: await agent.remember(PUPPY) });
  expect(left_out).toContain("similar_to edges may be missing");
});

test("search_nodes adds matches by meaning after the exact ones, only when that is turned on", async (context) => {
  const { user, server } = await withModel(
    context,
    "mcp: {memory_compat: {semantic_augmentation: true}}",
  );
  const entities = [
    entity("Rex", [PUPPY]),
    entity("Billing", [BILLS]),
    entity("Sign", ["Says beware of the dog"]),
  ];
  await server.ok("create_entities", { entities });
  const names = async (agent) =>
    (await agent.ok("search_nodes", { query: "dog" })).entities.map(({ name }) => name);
  expect(await names(server)).toEqual(["Sign", "Rex"]);
  user.configure("");
  expect(await names(await user.serve())).toEqual(["Sign"]);
});

test("a broken model leaves recall by words working, with the cause in memory_status", async (context) => {
  const agent = await withModel(context);
  fs.writeFileSync(path.join(agent.folder, "onnx/model_quantized.onnx"), "not a model");
  await agent.remember(BILLS);
  expect(await agent.found("invoices")).toEqual([BILLS]);
  expect(await agent.ok("status")).toMatchObject({
    meaning: "failed",
    cause: expect.stringContaining("semantic install"),
  });
});

const QUESTION = "How many people live in Lisbon?";
const FIGURE = "About 545,000 people live in Lisbon, going by the last census";
const ECHO = "People live well in Lisbon";

/** The reranker's files are shared by all the tests, so it is broken through its record. */
function changeRecord(folder: string, change: (record) => void) {
  const file = path.join(folder, "../installed.json");
  const record = JSON.parse(fs.readFileSync(file, "utf8"));
  change(record);
  fs.writeFileSync(`${file}.new`, JSON.stringify(record));
  fs.renameSync(`${file}.new`, file);
}

test("the reranker gives the verdicts that its makers publish", async (context) => {
  const user = new User();
  await giveModel(context, user.home);
  const meaning = new Meaning(user.home);
  onTestFinished(() => meaning.close());
  await meaning.near(storeIn(user.home, "default"), "start");
  const [answer, other, unread] = await meaning.judge("How many people live in Berlin?", [
    "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
    "Berlin is well known for its museums.",
    "柏林有很多博物馆",
  ]);
  expect(answer).toBeCloseTo(8.61, 0);
  expect(other).toBeCloseTo(-4.32, 0);
  expect(unread).toBeNull();
});

test("the reranker puts an answer before an echo, and recall goes on when it is broken", async (context) => {
  const agent = await withModel(context);
  for (const text of [FIGURE, ECHO]) await agent.remember(text);
  expect(await agent.found(QUESTION)).toEqual([FIGURE, ECHO]);

  changeRecord(agent.folder, ({ reranker }) => {
    reranker.weights = "tokenizer.json";
  });
  expect(await agent.found(QUESTION)).toEqual([ECHO, FIGURE]);
  expect(await agent.found("Portuguese city inhabitants")).toContain(FIGURE);
  expect(await agent.ok("status")).toMatchObject({
    meaning: "ready",
    cause: expect.stringMatching(/reranker.*semantic install/),
  });
});

test("a stray word is no answer, but a label, a date or the end of a long text is", async (context) => {
  const agent = await withModel(context);
  const STRAY = "The simulator has builders for real-world setups";
  const LONG = `${"The committee met and went through the agenda. ".repeat(40)}The safe code is 4711.`;
  await agent.remember(STRAY, { labels: "zebra" });
  await agent.remember(LONG, { date: "2020-01-01" });
  expect((await agent.ok("recall", { query: "who won the world cup" })).state).toBe(
    "nothing_stored",
  );
  for (const query of ["world", "zebra crossing", "what happened today?"]) {
    expect(await agent.found(query)).toEqual([STRAY]);
  }
  expect(await agent.found("which code opens the safe?")).toEqual([LONG]);
});

test("of two plain answers the more trusted comes first", async (context) => {
  const agent = await withModel(context);
  await agent.user.ok("assert", "Dana", "Lives in Bergen");
  await agent.remember("Lives in Oslo", { subject: "Dana" });
  expect((await agent.found("Where does Dana live?"))[0]).toBe("Lives in Bergen");
});

test.for([
  ["Chinese", "我养了一只猫", "我每天喝咖啡", "我的猫叫什么？", "量子是什么？"],
  ["Japanese", "ねこがだいすきです", "あしたはあめがふります", "ねこ", "りょこうはいつですか"],
  [
    "Korean",
    "민수는 서울에 살아요",
    "고양이가 밥을 먹어요",
    "민수가 어디에 사나요?",
    "회의는 언제예요?",
  ],
  ["Russian", "Анна живёт в Москве", "Собака любит мясо", "Где живёт Анна?", "Когда отпуск?"],
])("an English model makes nothing of %s", async ([, one, other, asked, unknown], context) => {
  const agent = await withModel(context);
  const id = await agent.remember(one);
  for (const text of [other, BILLS]) await agent.remember(text);
  expect(await agent.found(asked)).toEqual([one]);
  expect(await agent.found(unknown)).toEqual([]);
  expect(await agent.found("When must we pay bills?")).toEqual([BILLS]);
  expect((await agent.ok("explore", { from: id })).edges).toEqual([]);
  expect((await agent.ok("status")).meaning).toBe("ready");
});
