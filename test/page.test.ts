import fs from "node:fs";
import type { Browser, Locator } from "playwright-core";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { skipLoudly } from "./support/absent.ts";
import { findChromium, launchChromium, startUi } from "./support/browser.ts";
import { PROGRAM, User } from "./support/program.ts";
import { tamper } from "./support/sqlite.ts";

let browser: Browser;

beforeEach(async (context) => {
  if (!findChromium()) skipLoudly(context, "Chromium is not on PATH");
  browser ??= await launchChromium();
});
afterAll(() => browser?.close());

/** Opens the printed address. The test fails if the page errs, or asks anything of another origin. */
async function visit(user: User) {
  const ui = await startUi(PROGRAM, user.env);
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  page.on(
    "console",
    (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(new URL(ui.address).origin) && !url.startsWith("data:")) faults.push(url);
  });
  onTestFinished(async () => {
    await page.close();
    await ui.stop();
    expect(faults).toEqual([]);
  });
  await page.goto(ui.address);
  const button = (name: string, within: Pick<Locator, "getByRole"> = page) =>
    within.getByRole("button", { name, exact: true });
  const dialog = page.getByRole("dialog");
  return {
    ...ui,
    page,
    dialog,
    button,
    see: (text: string | RegExp) => page.getByText(text).first().waitFor(),
    follow: (name: string | RegExp) => page.getByRole("link", { name }).first().click(),
    shows: (selector: string) =>
      expect.poll(() => page.locator(selector).allTextContents(), { timeout: 60_000 }),
    async confirm(name: string) {
      await button(name, dialog).click();
      await dialog.waitFor({ state: "detached" });
    },
  };
}

const person = (name: string, ...observations: string[]) => ({
  name,
  entityType: "person",
  observations,
});
const observationsOf = async (user: User) =>
  (await user.graph()).entities.flatMap((each) => each.observations);

test("an empty store says how to connect, writes appear live, and a delete is undone after a preview", async () => {
  const user = new User();
  const { page, address, see, follow, shows, button, dialog, confirm, stop } = await visit(user);
  await see("claimbook swap");
  const { memory } = JSON.parse(await page.getByText("mcpServers").textContent()).mcpServers;
  const { command, args } = memory;
  expect([command, ...args.slice(0, 2)]).toEqual([process.execPath, PROGRAM, "serve"]);

  const agent = await user.serve(args.slice(2), {}, "cursor");
  await agent.ok("create_entities", { entities: [person("Dana", "Works at Acme")] });
  await see("Dana: added 1 entity, 1 observation");
  await agent.ok("delete_entities", { entityNames: ["Dana"] });
  await shows(".legend a").toEqual(["cursor2"]);
  await follow("Dana: retracted 1 entity, 1 observation");
  await shows(".verbatim").toEqual(['{"entityNames":["Dana"]}']);

  await page.reload();
  await button("Undo").click();
  await shows("dialog .effects li").toEqual([
    expect.stringMatching(/reinstated.*Dana person/),
    expect.stringMatching(/reinstated.*Dana Works at Acme/),
  ]);
  expect(await user.head()).toBe(2);
  await dialog.getByLabel("Reason").fill("a slip");
  await confirm("Undo");
  expect(await observationsOf(user)).toEqual(["Works at Acme"]);
  expect((await user.json("log"))[0]).toMatchObject({
    action: "undo",
    reason: "a slip",
    actor: { asserted_by: "operator" },
  });
  await page.goBack();
  await shows(".entry > a .badge").toEqual(["undone"]);

  const stranger = await browser.newPage();
  expect((await stranger.goto(new URL(address).origin)).status()).toBe(401);
  expect(await stranger.textContent("body")).toContain("needs its key");
  await stranger.close();
  await stop();
  await see("Claimbook has stopped");
});

test("a claim is found by keyboard, traced to its line, corrected, retracted, reinstated and erased", async () => {
  const user = new User();
  const long = `Works at Acme${", and more".repeat(100)}`;
  const lines = [person("Ada", "Likes tea"), person("Dana", "Key is hunter2hunter2", long)];
  const file = user.write(
    "graph.jsonl",
    lines.map((line) => JSON.stringify({ type: "entity", ...line })).join("\n"),
  );
  await user.ok("import", file);
  const { page, see, follow, shows, button, dialog, confirm } = await visit(user);
  await see("added 2 entities");

  await page.keyboard.press("/");
  await page.locator("[type=search]:focus").waitFor();
  await page.keyboard.type("ACME");
  await shows(".claim .name").toEqual(["Dana"]);
  await page.locator(".claim .said").press("Enter");
  await shows(".line.cited[data-number='2'] mark").toEqual([long]);
  await page.goBack();

  await button("Correct").press("Enter");
  await dialog.locator("textarea:focus").waitFor();
  expect(await dialog.locator("textarea").inputValue()).toBe(long);
  await page.keyboard.press("Escape");
  await page.locator("button[title=Correct]:focus").press("Enter");
  await dialog.locator("textarea").fill("Works at Initech");
  await confirm("Correct");
  await see("No claim matches");
  await page.getByLabel("Status").selectOption("superseded");
  await follow("Dana");

  const row = (text: string) => page.locator(".claim", { hasText: text });
  await button("Retract", row("Initech")).click();
  await confirm("Retract");
  expect(await observationsOf(user)).toEqual(["Likes tea", "Key is hunter2hunter2"]);
  await follow("retracted");
  await button("Reinstate", row("Initech")).click();
  await confirm("Reinstate");

  await follow("active");
  await button("Erase", row("hunter2")).click();
  await button("Erase for good").click();
  await see(`The file ${file} still holds it`);
  await confirm("Close");
  await shows(".claim .said").toEqual(["Works at Initech", "person", "Likes tea", "person"]);
  for (const name of fs.readdirSync(user.home))
    expect(fs.readFileSync(`${user.home}/${name}`, "latin1")).not.toContain("hunter2");

  await button("Erase a secret").click();
  await dialog.getByLabel("The text to erase").fill("Initech");
  await page.keyboard.press("Enter");
  await see("Works at [the text]");
  await button("Erase for good").click();
  await see("rotate it");
  expect(await observationsOf(user)).toEqual(["Likes tea"]);
  await user.ok("verify");
});

test("a conflict is settled with one click, trust is set, and the graph goes back in time", async () => {
  const user = new User();
  const agent = await user.serve(undefined, {}, "cursor");
  await agent.ok("create_entities", {
    entities: [person("Dana", "Lives in Lisbon", "Lives in Berlin"), person("Ada")],
  });
  const relations = [
    ["Dana", "Ada"],
    ["Ada", "Nobody"],
  ].map(([from, to]) => ({ from, to, relationType: "knows" }));
  await agent.ok("create_relations", { relations });
  const { page, see, follow, shows, button } = await visit(user);

  await follow("Review");
  await button("Keep this", page.locator(".side", { hasText: "Berlin" })).click();
  await see("No conflicts");
  expect(await observationsOf(user)).toEqual(["Lives in Berlin"]);
  await follow("Likely mistakes");
  await see('there is no entity "Nobody"');
  await follow("Trust");
  await page.getByLabel("Weight of cursor").fill("0.4");
  await page.keyboard.press("Enter");
  await see("set by entry 4");
  expect((await user.claim("Lives in Berlin")).effective_confidence).toBe(0.3);

  await agent.ok("delete_entities", { entityNames: ["Ada"] });
  await follow("Graph");
  await page.getByLabel("Search the graph").fill("berlin");
  await shows(".panel .list button").toEqual(["Dana", "Adaretracted"]);
  await page.locator(".panel .list button", { hasText: "Ada" }).press("Enter");
  await button("Expand").click();
  await shows(".panel .list button").toContain("Nobody");
  await page.getByRole("slider").fill("1");
  await shows(".panel .list button").toEqual(["Danadisputed", "Ada"]);
  await page.reload();
  await shows(".panel .list button").toEqual(["Danadisputed", "Ada"]);
  const isDrawn = () =>
    [...document.querySelectorAll("canvas")].some((canvas) =>
      canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean),
    );
  await page.waitForFunction(isDrawn);
});

test("markup stays text in every view", async () => {
  const user = new User();
  const markup = (word: string) => `<img src=x onerror=alert(1)>"'&amp;#?%${word}</script>`;
  const [name, store] = [markup("name"), markup("store")];
  const agent = await user.serve(
    ["--write", "--tools", "all", "--store", store],
    {},
    markup("client"),
  );
  const observations = [markup("said"), "Lives in Lisbon", "Lives in Berlin"];
  await agent.ok("create_entities", {
    entities: [{ name, entityType: markup("type"), observations }],
  });
  await agent.ok("create_relations", {
    relations: [{ from: name, to: markup("end"), relationType: markup("link") }],
  });
  await agent.ok("memory_remember", {
    content: markup("note"),
    source: markup("source"),
    labels: [markup("label")],
  });
  const { page, see, follow } = await visit(user);

  const path = [
    ["Activity", "client"],
    [/added 1 entity/, "type"],
    ["Memories", "note"],
    [markup("note"), "label"],
    ["Review", "name"],
    ["Likely mistakes", "end"],
    ["Trust", "source"],
    ["Memories", "link"],
    [name, "said"],
    ["Graph", "type"],
  ];
  for (const [link, word] of path) {
    await follow(link);
    await page.locator("main").getByText(markup(word)).filter({ visible: true }).first().waitFor();
    expect(await page.locator("body img, body script").count()).toBe(0);
  }
  await see("Ledger verified");
  expect(await page.getByLabel("Store").inputValue()).toBe(store);
});

test("a client that calls itself the operator is not shown as one", async () => {
  const user = new User();
  await user.ok("assert", "Dana", "Works at Acme");
  for (const client of ["Operator", "operator "]) {
    const agent = await user.serve(undefined, {}, client);
    await agent.ok("create_entities", { entities: [person(client)] });
  }
  const { shows } = await visit(user);
  await shows(".who bdi").toEqual([expect.any(String), "mcp:memory-compat", "operator"]);
  await shows(".who .badge").toEqual(["operator"]);
});

test("a passage is shown in its document, stores are picked, and verify tells of tampering", async () => {
  const user = new User();
  const section = (word: string) =>
    `## ${word}\n\n${`All about ${word} is told here. `.repeat(15).trim()}`;
  await user.ok(
    "document",
    user.write("guide.md", ["alpha", "beta", "gamma"].map(section).join("\n\n")),
  );
  await user.ok("--store", "work", "assert", "Dana", "Works at Acme");
  const { page, see, follow, shows, button } = await visit(user);

  await follow(/All about beta/);
  await shows(".verbatim").toEqual([expect.stringMatching(/alpha.*beta.*gamma/s)]);
  await shows(".verbatim mark").toEqual([section("beta")]);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(background, { timeout: 30_000 }).not.toBe(light);
  await button("Light theme").click();
  expect(await background()).toBe(light);

  await page.getByLabel("Store").selectOption("work");
  await see("Works at Acme");
  await user.ok("--store", "work", "assert", "Dana", "Likes tea");
  await see("Likes tea");
  await follow("Activity");
  await button("Undo", page.locator(".entry", { hasText: "Acme" })).click();
  await see("claimbook --store=work undo --since 1");
  await page.keyboard.press("Escape");
  await page.locator(".seal").click();
  await button("Verify again").click();
  await see((await user.json("--store", "work", "verify")).head);
  tamper(
    `${user.home}/work.db`,
    "UPDATE texts SET text = 'Works at Initech' WHERE text = 'Works at Acme'",
  );
  await button("Verify again").click();
  await see(/Entry 1 has a text that does not match its hash/);
  await see("Verify failed");
});
