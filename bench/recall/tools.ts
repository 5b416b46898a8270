import fs from "node:fs";
import path from "node:path";
import { figure, inScratch, median, percentile, printMarkdown, timed } from "../measure.ts";
import { longestText, makeStore, SHAPES, type Shape } from "../shaped-stores.ts";
import { type Call, Workload } from "../workload.ts";
import { Server } from "./server.ts";

export type ShapeName = keyof typeof SHAPES;

/** A call is repeated this often, unless that takes longer than this. */
const ROUNDS = 100;
const PATIENCE_MS = 400;

const DOCUMENT_BYTES = 5 * 1024 * 1024;

/** Calls by their titles. Each is made anew for each round. */
type Cases = Record<string, () => Call>;

const recall = (input: Call[1]): Call => ["memory_recall", input];
const remember = (input: Call[1]): Call => ["memory_remember", input];
const forget = (input: Call[1]): Call => ["memory_forget", input];

function repeated(work: Workload, { name, spell = String, graph }: Shape, id: string): Cases {
  const question = (): string => `When does ${name} ${spell(`deploy ${work.rareWord()}`)}?`;
  const fact = (): string => spell(work.sentence());
  const other = graph.entities[0]?.name;
  return {
    "recall a rare word": () => recall({ query: spell(work.rareWord()) }),
    "recall common words": () => recall({ query: spell("weekly budget review") }),
    "recall one character": () => recall({ query: spell("a") }),
    "recall a question on the entity": () => recall({ query: question() }),
    "recall a word, with a subject": () => recall({ query: spell("deploy"), subject: name }),
    "recall a word, until a year ago": () => recall({ query: spell("deploy"), until: "1y" }),
    "recall a subject": () => recall({ subject: name }),
    "recall a misspelt subject": () => recall({ subject: `${name.slice(0, 3)}x${name.slice(3)}` }),
    "recall a label": () => recall({ labels: "rare" }),
    "recall a source": () => recall({ source: "minutes" }),
    "recall since an hour ago": () => recall({ since: "1h" }),
    "recall until a year ago": () => recall({ until: "1y" }),
    "recall as of an entry": () => recall({ as_of: 1 }),
    "context of a question": () => ["memory_context", { query: question() }],
    "context with no question": () => ["memory_context", {}],
    explore: () => ["memory_explore", { from: name }],
    why: () => ["memory_why", { id }],
    status: () => ["memory_status", {}],
    "remember a note": () => remember({ content: fact() }),
    "remember about the entity": () => remember({ subject: name, content: fact() }),
    relate: () => ["memory_relate", { source: name, target: other, type: work.rareWord() }],
  };
}

function once(work: Workload, { name, spell = String }: Shape): Record<string, Call> {
  const paragraph = `${spell(longestText(work))}\n\n`;
  let content = "";
  for (let i = 0; Buffer.byteLength(content + paragraph) < 0.9 * DOCUMENT_BYTES; i++) {
    content += paragraph.replaceAll(".", ` ${i}.`);
  }
  return {
    "remember a text of 64 KiB": remember({ content: paragraph.slice(0, 2 ** 16) }),
    "store a document of nearly 5 MiB": ["memory_document", { name: "a.txt", content }],
    "the first recall after that": recall({ query: spell(work.rareWord()) }),
    "forget the document": forget({ document: "a.txt" }),
    "forget the entity": forget({ entity: name }),
  };
}

async function timeShape(home: string, work: Workload, shape: Shape): Promise<string[][]> {
  const rows: string[][] = [];
  const time = async (server: Server, title: string, make: () => Call, rounds = 0) => {
    const ask = (call: Call): Promise<number> => timed(() => server.running.call(call));
    const first = await ask(make());
    const later: number[] = [];
    for (const end = Date.now() + PATIENCE_MS; later.length < rounds && Date.now() < end; ) {
      later.push(await ask(make()));
    }
    const figures = [first, median(later), percentile(later, 99), later.length || Number.NaN];
    rows.push([title, ...figures.map(figure)]);
  };

  const id = await Server.serving(home, async (server) => {
    await time(server, "the first recall, which builds the index", () => recall({ query: "a" }));
    // The long history has said this many times.
    const rare = { content: "is still running", labels: "rare", source: "minutes" };
    return (await server.call<{ ids: [string] }>("remember", { ...rare, subject: shape.name }))
      .ids[0];
  });
  for (const [title, make] of Object.entries(repeated(work, shape, id))) {
    await Server.serving(home, (server) => time(server, title, make, ROUNDS));
  }
  await Server.serving(home, async (server) => {
    for (const [title, call] of Object.entries(once(work, shape))) {
      await time(server, title, () => call);
    }
  });
  return rows;
}

/** Times every native tool, with no model. The stores are made in `home`, and timed as copies. */
export async function timeTools(
  home: string,
  names: readonly ShapeName[],
  size: number,
): Promise<void> {
  for (const name of names) {
    const work = new Workload(size, 1);
    const shape: Shape = SHAPES[name](work, size);
    const made = path.join(home, `${name}-${size}`);
    if (fs.mkdirSync(made, { recursive: true })) await makeStore(made, shape);
    const rows = await inScratch((copy) => {
      fs.cpSync(made, copy, { recursive: true });
      return timeShape(copy, work, shape);
    });
    printMarkdown(
      `${shape.title}, at ${figure(size)} observations`,
      ["ms", "first call after a start", "median", "99th percentile", "of so many calls"],
      rows,
    );
  }
}
