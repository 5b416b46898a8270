import type { Browser, Page } from "playwright-core";
import type { z } from "zod";
import type { commands, questions } from "../src/web/api.ts";
import { launchChromium, startUi } from "../test/support/browser.ts";
import { median, timed } from "./measure.ts";
import { claimbook, PROGRAM } from "./servers.ts";
import { printWorstCases, type Specimen } from "./worst-cases.ts";

const QUESTION_RUNS = 3;
const PATIENCE_MS = 10 * 60 * 1000;

type Calls = typeof questions & typeof commands;
type Request = { [Name in keyof Calls]: [Name, z.input<Calls[Name]["input"]>] }[keyof Calls];

export function questionsOn(specimen: Specimen): Record<string, Request> {
  const { name, observation: id, head, rareWord, commonWord, character } = specimen;
  return {
    pulse: ["pulse", {}],
    stats: ["stats", {}],
    timeline: ["timeline", {}],
    feed: ["feed", {}],
    "feed, an entity's": ["feed", { subject: name }],
    "feed, nobody's": ["feed", { by: "nobody" }],
    "entry, an import": ["entry", { seq: 1 }],
    "entry, the last": ["entry", { seq: head }],
    payload: ["payload", { seq: 1, id }],
    "claims, a rare word": ["claims", { text: rareWord }],
    "claims, a common word": ["claims", { text: commonWord }],
    "claims, one character and none passes": ["claims", { text: character, minConfidence: 1 }],
    "claims, an entity's": ["claims", { subject: name, kinds: ["relation"] }],
    entity: ["entity", { name }],
    text: ["text", { id }],
    why: ["why", { id }],
    evidence: ["evidence", { id, seq: 1 }],
    graph: ["graph", {}],
    "graph, an entity's": ["graph", { name, expanded: [name] }],
    "graph, a common word, earlier": ["graph", { text: commonWord, asOf: head - 1 }],
    conflicts: ["conflicts", {}],
    parties: ["parties", {}],
  };
}

/** In an order in which each finds something to do. */
export function changesOn({ name, observation: id, head }: Specimen): Record<string, Request> {
  return {
    assert: ["assert", { subject: name, text: "Was measured" }],
    undoPreview: ["undoPreview", { seq: head + 1 }],
    undo: ["undo", { seq: head + 1 }],
    retract: ["retract", { id }],
    reinstate: ["reinstate", { id }],
    supersede: ["supersede", { id, text: "Was corrected" }],
    trust: ["trust", { scope: "asserter", name: "import", weight: 2 }],
    erasePreview: ["erasePreview", { target: { id } }],
  };
}

export async function send(address: string, [name, input]: Request): Promise<void> {
  const url = `${address.replace("/?", `/api/${name}?`)}&store=default`;
  const response = await fetch(url, { method: "POST", body: JSON.stringify(input) });
  const answer = await response.text();
  if (!response.ok) throw new Error(`${name}: ${answer}`);
}

/** A view's address, and what is on the page once it is ready. */
type View = readonly [address: string, ready: string];

function viewsOf({ name, observation, commonWord, character }: Specimen): Record<string, View> {
  const [entity, word, letter] = [name, commonWord, character].map(encodeURIComponent);
  return {
    Activity: ["activity", "main:has(.chart) .entry"],
    "an import's entry": ["entry?seq=1", "main:has(.effects) .verbatim"],
    Memories: ["memories", ".claim"],
    "Memories, one character": [`memories?q=${letter}`, ".claim"],
    "an entity": [`entity?name=${entity}`, ".claim"],
    "a claim": [`claim?id=${observation}`, ".verbatim"],
    Graph: ["graph", ".canvas"],
    "Graph, a common word, earlier": [`graph?q=${word}&at=2`, ".canvas, .nothing"],
    Review: ["review", ".conflict, .nothing, main .notice"],
    Trust: ["review?tab=trust", ".party"],
  };
}

/** Milliseconds from asking for the address, in a blank tab, until nothing in the view is loading. */
async function load(page: Page, origin: string, [address, ready]: View): Promise<number> {
  await page.goto("about:blank");
  await page.goto(`${origin}#/${address}`, { waitUntil: "commit" });
  const time = await page.waitForFunction(
    (selector) =>
      document.querySelector(selector) &&
      !document.querySelector("[aria-busy=true]") &&
      performance.now(),
    ready,
  );
  return Number(await time.jsonValue());
}

async function timeViews(browser: Browser, address: string, specimen: Specimen) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  const times = new Map<string, number>();
  const empty: View = ["activity?store=empty", ".copyable"];
  await load(page, address, empty);
  times.set("an empty store's page", await load(page, address, empty));

  // The first visit sets verify and the search for conflicts going, and Review adds lint.
  const checking = await timed(async () => {
    times.set("the first visit", await load(page, address, ["", "main:has(.chart) .entry"]));
    await load(page, address, ["verify", ".verdict"]);
    await load(page, address, ["review?tab=lint", ".finding, .nothing"]);
    await load(page, address, ["review", ".conflict, .nothing"]);
    await page.locator("main .notice").waitFor({ state: "detached" });
  });
  times.set("verify, lint and conflicts behind it", checking);
  for (const [row, view] of Object.entries(viewsOf(specimen))) {
    times.set(row, await load(page, address, view));
  }
  await page.close();
  return times;
}

async function timeRoutes(address: string, specimen: Specimen) {
  const times = new Map<string, number>();
  const timeEach = async (requests: Record<string, Request>, count: number): Promise<void> => {
    for (const [row, request] of Object.entries(requests)) {
      const runs: number[] = [];
      while (runs.length < count) runs.push(await timed(() => send(address, request)));
      times.set(row, median(runs));
    }
  };
  await timeEach(questionsOn(specimen), QUESTION_RUNS);
  await timeEach(changesOn(specimen), 1);
  return times;
}

/** Times each view of the audit page in Chromium, and then each of its routes. */
export async function benchPage(size: number, seed: number): Promise<void> {
  const browser = await launchChromium();
  await printWorstCases(size, seed, async (specimen) => {
    const ui = await startUi(PROGRAM, claimbook.env(specimen.home));
    try {
      return {
        "The page's views, each from a blank tab": await timeViews(browser, ui.address, specimen),
        "The page's routes": await timeRoutes(ui.address, specimen),
      };
    } finally {
      await ui.stop();
    }
  }).finally(() => browser.close());
}
