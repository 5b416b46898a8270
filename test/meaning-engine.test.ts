import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { sha256 } from "../ledger/hash.ts";
import { storeIn } from "../ledger/home.ts";
import { nextBatch, storeBatch } from "../ledger/vectors/backlog.ts";
import { Space } from "../ledger/vectors/space.ts";
import { eraseVectors } from "../ledger/vectors/tables.ts";
import { rebuild } from "../ledger/verify.ts";
import { Meaning } from "../src/memory/meaning/meaning.ts";
import { giveModel } from "./support/model.ts";
import { execute, PROGRAM, ROOT, User } from "./support/program.ts";

const FACTS = [
  "The puppy sleeps on the sofa",
  "Invoices are due on the first of the month",
  "Our database is backed up every night",
  "A young dog is asleep on the couch",
];
const MANY = Array.from({ length: 200 }, (_, i) => `Shelf ${i} holds ${i * 7} boxes`);
const WEIGHTS = "onnx/model_quantized.onnx";
const EVENTUALLY = { timeout: 120_000 };

/** A user with a store, and servers of theirs in this process. */
class Owner extends User {
  store = storeIn(this.home, "default");
  meaning = this.server();

  server() {
    const meaning = new Meaning(this.home);
    onTestFinished(() => meaning.close().then(() => this.store.close()));
    return meaning;
  }

  async remember(observations: string[]) {
    const entity = { type: "entity", name: "Note", entityType: "note", observations };
    await this.ok(
      "import",
      this.write(`${sha256(`${observations}`)}.jsonl`, JSON.stringify(entity)),
    );
  }

  value(sql: string, ...values: unknown[]) {
    return this.store.read((db) => db.value(sql, ...values));
  }

  numberOf(content: string) {
    return this.value("SELECT n FROM memories WHERE content = ?", content);
  }

  async answer(question: string, meaning = this.meaning) {
    const [best] = (await meaning.near(this.store, question))?.nearest(1) ?? [];
    return best && this.value("SELECT content FROM memories WHERE n = ?", best.n);
  }

  async state(meaning = this.meaning) {
    return (await meaning.state(this.store)).meaning;
  }

  /** The model's files in a folder of the user's, with these added. */
  modelFolder(installed: string, files: Record<string, string> = {}) {
    const folder = path.join(this.folder, "my model");
    fs.cpSync(installed, folder, { recursive: true });
    for (const [name, content] of Object.entries(files))
      this.write(path.join(folder, name), content);
    return folder;
  }
}

async function armed(context, facts = FACTS) {
  const owner = new Owner();
  const model = await giveModel(context, owner.home);
  await owner.remember(facts);
  return { owner, model, store: owner.store, meaning: owner.meaning };
}

describe("searching by meaning", () => {
  test("finds what was just stored, by a question that shares no word with it", async (context) => {
    const { owner, store, meaning } = await armed(context);
    expect(await owner.answer("When must we pay bills?")).toBe(FACTS[1]);
    await owner.remember(["Ines plays the violin"]);
    expect(await owner.answer("Who is a musician?")).toBe("Ines plays the violin");

    const near = await meaning.near(store, `Note: ${FACTS[2]}`);
    expect(near.similarity(await owner.numberOf(FACTS[2]))).toBeCloseTo(1);
    expect(near.similarity(999)).toBeUndefined();
    expect(near.nearest(100)).toHaveLength(6);
  });

  test("relates claims that say nearly the same, in both directions", async (context) => {
    const { owner, store, meaning } = await armed(context);
    await meaning.catchUp(store);
    const [one, other] = [await owner.numberOf(FACTS[0]), await owner.numberOf(FACTS[3])];
    expect(await meaning.similarTo(store, one, 0.7)).toMatchObject([{ n: other }]);
    expect(await meaning.similarTo(store, other, 0.7)).toMatchObject([{ n: one }]);
  });

  test("takes empty, huge and broken texts", async (context) => {
    const odd = ["word ".repeat(50_000), "x".repeat(200_000), "東京に住む \0 🙂", " "];
    const { owner, store, meaning } = await armed(context, odd);
    await meaning.catchUp(store);
    for (const question of ["", "\ud83d", "🙂"]) expect(await owner.answer(question)).toBeDefined();
  });

  test("finds the nearest among too many vectors to compare them all", async () => {
    const owner = new Owner();
    await owner.remember(FACTS);
    const vectorOf = (n: number) => new Int8Array(Buffer.from(sha256(`${n}`), "hex"));
    const space = await owner.store.transact((db) => {
      const claims = Array.from({ length: 20_000 }, (_, i) => ({ n: i + 1, text: "" }));
      const vectors = claims.map(({ n }) => vectorOf(n));
      storeBatch(db, { ...nextBatch(db, "test", 1), claims, to: claims.length }, vectors);
      return Space.read(db, "test");
    });
    const near = space.near(vectorOf(12_345));
    expect(near.nearest(10)[0].n).toBe(12_345);
    const all = near.nearest(20_000);
    expect(near.nearest(10)).toEqual(all.slice(0, 10));
    const similar = all.slice(1).filter(({ similarity }) => similarity >= 0.55);
    expect(similar.length).toBeGreaterThan(2);
    expect(space.similarTo(12_345, 0.55)).toEqual(similar);
  });

  test("is not armed until a model is installed, and then needs no restart", async (context) => {
    const owner = new Owner();
    await owner.remember(FACTS);
    expect(await owner.state()).toBe("not_armed");
    expect(await owner.answer("When must we pay bills?")).toBeUndefined();
    await giveModel(context, owner.home);
    expect(await owner.state()).toBe("queued");
    await expect.poll(() => owner.state(), EVENTUALLY).toBe("ready");
  });

  test("creates no store by reading one", async (context) => {
    const { owner, meaning } = await armed(context);
    const absent = storeIn(owner.home, "absent");
    await meaning.catchUp(absent);
    expect((await meaning.near(absent, "anything"))?.nearest(5) ?? []).toEqual([]);
    expect(await meaning.similarTo(absent, 1, 0.7)).toEqual([]);
    expect(absent.hasFile()).toBe(false);
  });
});

describe("making vectors", () => {
  test("two servers work through one backlog in the background", async (context) => {
    const { owner, store, meaning } = await armed(context, MANY);
    meaning.wake(store);
    owner.server().wake(store);
    await expect.poll(() => owner.value("SELECT count(*) FROM vectors"), EVENTUALLY).toBe(201);
    expect(await owner.state()).toBe("ready");
  });

  test("an erased vector leaves every server's memory", async (context) => {
    const { owner, store, meaning } = await armed(context);
    await meaning.catchUp(store);
    const n = await owner.numberOf(FACTS[1]);
    expect((await meaning.near(store, "bills")).similarity(n)).toBeDefined();
    await store.transact((db) => eraseVectors(db, [n]));
    expect((await meaning.near(store, "bills")).similarity(n)).toBeUndefined();
  });

  test("a vector that was being made during an erasure is not stored", async (context) => {
    const { owner, store, meaning } = await armed(context);
    const n = await owner.numberOf(FACTS[1]);
    const batch = await store.read((db) => nextBatch(db, "test", 64));
    await owner.ok("--yes", "erase", (await owner.claim(FACTS[1])).id);
    await store.transact((db) => eraseVectors(db, [n]));
    const vectors = batch.claims.map(() => Int8Array.of(1, 2));
    expect(await store.transact((db) => storeBatch(db, batch, vectors))).toBe(false);
    await meaning.catchUp(store);
    expect(await owner.value("SELECT group_concat(claim) FROM vectors")).toBe("1,2,4,5");
  });

  test("they are made again when their tables are", async (context) => {
    const { owner, store, meaning } = await armed(context);
    await meaning.catchUp(store);
    await rebuild(store);
    expect(await owner.state()).toBe("queued");
    await meaning.catchUp(store);
    expect(await owner.answer("When must we pay bills?")).toBe(FACTS[1]);
  });

  test("background work neither keeps a process alive nor prints", async (context) => {
    const { owner } = await armed(context, MANY);
    const source = (file: string) => JSON.stringify(pathToFileURL(path.join(ROOT, file)));
    const script = `import { storeIn } from ${source("ledger/home.ts")};
      import { Meaning } from ${source("src/memory/meaning/meaning.ts")};
      const home = process.env.CLAIMBOOK_HOME;
      console.log(Boolean(await new Meaning(home).near(storeIn(home, "default"), "boxes")));`;
    const args = ["--import", "tsx", owner.write("ask.mjs", script)];
    const result = await execute(process.execPath, args, { env: owner.env, cwd: ROOT });
    expect(result).toMatchObject({ status: 0, stdout: "true\n" });
    expect(await owner.value("SELECT count(*) FROM vectors")).toBeLessThan(201);
  });
});

describe("a model that fails", () => {
  test("is reported when a file is gone", async (context) => {
    const { owner, model, store, meaning } = await armed(context);
    fs.rmSync(path.join(model, WEIGHTS));
    expect(await meaning.state(store)).toEqual({
      meaning: "failed",
      cause: expect.stringMatching(/model_quantized.onnx is missing.*semantic install/),
    });
    expect(await owner.answer("bills")).toBeUndefined();
  });

  test("is reported when it does not load, and works again after an install", async (context) => {
    const { owner, model, store, meaning } = await armed(context);
    const sound = owner.modelFolder(model);
    fs.writeFileSync(path.join(model, WEIGHTS), fs.readFileSync(path.join(model, WEIGHTS)).fill(7));
    expect(await owner.answer("bills")).toBeUndefined();
    expect((await meaning.state(store)).cause).toMatch(/protobuf/i);
    await expect(meaning.catchUp(store)).rejects.toThrow(/semantic install/);
    await owner.ok("semantic", "install", "--model", sound);
    expect(await owner.answer("When must we pay bills?")).toBe(FACTS[1]);
    expect(await owner.state()).toBe("ready");
  });

  test.skipIf(process.platform === "win32")("is started again after a crash", async (context) => {
    const { owner, store, meaning } = await armed(context);
    await meaning.catchUp(store);
    const pid = execFileSync("pgrep", ["-P", `${process.pid}`, "-f", "encoder.worker"]);
    process.kill(Number(pid), "SIGKILL");
    await expect
      .poll(async () => (await meaning.state(store)).cause, EVENTUALLY)
      .toMatch("SIGKILL");
    expect(await owner.answer("When must we pay bills?")).toBe(FACTS[1]);
    expect(await owner.state()).toBe("ready");
  });
});

/** Stands in for Hugging Face, with a model's folder as the repository acme/mini. */
async function hubFor(owner: Owner, folder: string) {
  const bytesOf = (name: string) => fs.readFileSync(path.join(folder, name));
  const siblings = [WEIGHTS, "tokenizer.json"].map((rfilename) => ({
    rfilename,
    size: bytesOf(rfilename).length,
    lfs: { sha256: sha256(bytesOf(rfilename)) },
  }));
  const hub = { asked: [], send: (response, bytes: Buffer) => response.end(bytes) };
  const server = http.createServer(({ url }, response) => {
    hub.asked.push(url);
    const [, file] = url.split("/acme/mini/resolve/c0ffee/");
    if (file) hub.send(response, bytesOf(file));
    else if (!url.startsWith("/api/models/acme/mini/")) response.writeHead(404).end();
    else response.end(JSON.stringify({ sha: "c0ffee", siblings }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  owner.env.HF_ENDPOINT = `http://127.0.0.1:${server.address().port}/`;
  return hub;
}

describe("semantic install", () => {
  test("pins a name's revision, and fetches again only what is damaged", async (context) => {
    const { owner, model } = await armed(context);
    const hub = await hubFor(owner, owner.modelFolder(model));
    const installed = await owner.json("semantic", "install", "--model", "acme/mini");
    expect(installed).toMatchObject({ model: "acme/mini", revision: "c0ffee" });
    expect(await owner.state()).toBe("ready");
    expect(fs.existsSync(model)).toBe(false);

    const root = path.dirname(model);
    const folder = fs.readdirSync(root).find((name) => name.startsWith("model-"));
    fs.truncateSync(path.join(root, folder, "tokenizer.json"), 10);
    hub.asked.length = 0;
    await owner.ok("semantic", "install");
    expect(hub.asked).toEqual(["/acme/mini/resolve/c0ffee/tokenizer.json"]);
  });

  test("follows a folder's config, and running servers move to the new model", async (context) => {
    const { owner, model, store, meaning } = await armed(context);
    await meaning.catchUp(store);
    const before = await owner.value("SELECT hex(vector) FROM vectors");
    const folder = owner.modelFolder(model, {
      "1_Pooling/config.json": '{"pooling_mode_mean_tokens":false,"pooling_mode_cls_token":true}',
      "config_sentence_transformers.json": '{"prompts":{"query":"Q: Note: ","document":"Q: "}}',
    });
    const installed = await owner.json("semantic", "install", "--model", "my model");
    expect(installed).toMatchObject({ model: folder, pooling: "cls" });
    fs.rmSync(folder, { recursive: true });
    expect(await owner.state()).toBe("ready");
    expect(await owner.value("SELECT hex(vector) FROM vectors")).not.toBe(before);
    const [best] = (await meaning.near(store, FACTS[1])).nearest(1);
    expect(best.similarity).toBeCloseTo(1, 5);
  });

  test("names the cause of a failure, and leaves the earlier model working", async (context) => {
    const { owner, model } = await armed(context);
    const hub = await hubFor(owner, model);
    const failure = (name: string) => owner.fails(1, "semantic", "install", "--model", name);
    expect(await failure("nothing")).toMatch("neither a folder nor");
    expect(await failure("acme/absent")).toMatch("HTTP 404");
    expect(await failure(owner.folder)).toMatch("has no model.onnx");
    expect(await failure(owner.modelFolder(model, { [WEIGHTS]: "no" }))).toMatch("does not embed");
    hub.send = (response, bytes) => response.end(bytes.reverse());
    expect(await failure("acme/mini")).toMatch("wrong size or hash");
    hub.send = (response, bytes) => response.write(bytes.subarray(9), () => response.destroy());
    expect(await failure("acme/mini")).toMatch("cannot be fetched");
    expect(await owner.answer("When must we pay bills?")).toBe(FACTS[1]);
  });

  test("says so when there is no npm", async (context) => {
    const { owner, model } = await armed(context);
    const env = { PATH: owner.folder, CLAIMBOOK_HOME: path.join(owner.folder, "new") };
    const { stderr } = await owner.run(["semantic", "install", "--model", model], { env });
    expect(stderr).toMatch("npm could not install onnxruntime-node");
  });

  test("runs one at a time, and a killed one changes and blocks nothing", async (context) => {
    const { owner, model } = await armed(context);
    const hub = await hubFor(owner, model);
    const args = ["semantic", "install", "--model", "acme/mini"];
    const { send } = hub;
    hub.send = (response, bytes) => response.write(bytes.subarray(0, 1000));
    const stalled = spawn(process.execPath, [PROGRAM, ...args], { env: owner.env });
    await expect.poll(() => hub.asked.length, EVENTUALLY).toBe(2);
    expect(await owner.fails(1, ...args)).toMatch("Another install");
    stalled.kill("SIGKILL");
    await once(stalled, "exit");
    expect(await owner.answer("When must we pay bills?")).toBe(FACTS[1]);
    hub.send = send;
    await owner.ok(...args);
  });
});
