import { type ChildProcess, fork, spawn } from "node:child_process";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { HeadingLevel, Paragraph, Table, TableCell, TableRow } from "docx";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { type Extracted, extract } from "../src/memory/documents/extract.ts";
import {
  encryptedPdf,
  endlessHtml,
  japanesePdf,
  pdfFile,
  prose,
  scannedPdf,
  swellingPdf,
  swellingWordFile,
  wordFile,
  zipOf,
} from "./support/documents.ts";

const latin1 = (text: string): Buffer => Buffer.from(text, "latin1");
const quotes = ({ text, passages }: Extracted): string[] =>
  passages.map(({ start, end }) => text.slice(start, end));
const passagesOf = async (text: string): Promise<string[]> =>
  quotes(await extract("notes.md", Buffer.from(text)));
const times = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));

describe("passages", () => {
  test("are trimmed, well-formed, bounded and in order, and leave out only blanks", async () => {
    const piece = fc.oneof(
      fc.constantFrom("\n", "\r\n", "\n\n", " ", "\u3000", "\n# Title\n", "\nA\n===\n", ". ", "。"),
      fc.constantFrom("😀", "a😀", "語", "word ", prose(1, 1)),
      fc.string({ unit: "grapheme" }),
    );
    const run = fc.tuple(piece, fc.constantFrom(1, 1, 1, 9, 700)).map(([a, n]) => a.repeat(n));
    const property = fc.asyncProperty(fc.array(run, { maxLength: 30 }), async (runs) => {
      const original = `x${runs.join("")}`;
      const { text, passages } = await extract("notes.txt", Buffer.from(original));
      expect(text).toBe(original);
      let covered = 0;
      for (const { start, end } of passages) {
        const quote = text.slice(start, end);
        expect(start >= covered && end > start && quote.length <= 1200).toBe(true);
        expect(quote).toBe(quote.trim().toWellFormed());
        expect(text.slice(covered, start).trim()).toBe("");
        covered = end;
      }
      expect(text.slice(covered).trim()).toBe("");
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });

  test("keep a heading with what follows it", async () => {
    const section = (n: number): string =>
      `${n % 2 ? `# Part ${n}\n\n## Scope` : `Part ${n}\n======`}\n\n${prose(n, 1 + ((n * 7) % 50))}`;
    const passages = await passagesOf(times(60, section).join("\n\n"));
    expect(passages.filter((passage) => !passage.endsWith("."))).toEqual([]);
  });

  test.each([
    ["paragraphs", times(40, (n) => `${prose(n, 2)}\n${prose(n, 2)} End`).join("\n\n"), /End$/],
    ["lines", times(80, (n) => `${prose(n, 2)} End`).join("\n"), /End$/],
    ["sentences of wrapped text", prose(1, 200).replaceAll(" past", "\npast"), /\.$/],
    ["Japanese sentences", times(400, (n) => `「荷物は${n}個、届いた。」`).join(""), /。」$/],
    ["words", times(2000, (n) => `w${n}x`).join(" "), /x$/],
  ])("end with whole %s", async (_, text, ending) => {
    const passages = await passagesOf(text);
    expect(passages.length).toBeGreaterThan(3);
    for (const passage of passages) {
      expect(passage).toMatch(ending);
      expect(passage.length).toBeGreaterThan(280);
    }
  });

  test.each([1, 4, 12, 60])("change only near an edit, at %i sentences a paragraph", async (n) => {
    const paragraphs = times(2400 / n, (index) => prose(index, n));
    const before = new Set(await passagesOf(paragraphs.join("\n\n")));
    for (const at of [0, 7, 23]) {
      const edited = paragraphs.with(at, `${prose(9999, 5)} ${paragraphs[at]}`);
      const after = await passagesOf(edited.join("\n\n"));
      expect(after.filter((passage) => !before.has(passage)).length).toBeLessThanOrEqual(5);
    }
  });
});

describe("formats", () => {
  test.each(["utf8", "utf16le"] as const)("%s text loses only its mark", async (encoding) => {
    const text = "  Café\r\n\r\n\t😀 \r\n";
    expect(await extract("a", Buffer.from(`\ufeff${text}`, encoding))).toEqual({
      format: "text",
      text,
      passages: [{ start: 2, end: 13 }],
    });
  });

  test.each([
    ["notes.pdf", "A PDF starts with %PDF-1.7.", "text"],
    ["notes.docx", "Plain words", "text"],
    ["notes.html", "Plain words, 1 < 2", "text"],
    ["notes", "# Title\n\nWords", "markdown"],
    ["README.md", '<p align="center">Logo</p>', "markdown"],
    ["page.txt", "<!-- saved -->\n<!DOCTYPE html><p>Words", "html"],
    ["page.HTM", "Some <b>words</b>", "html"],
    ["page", "<p>Words</p>", "html"],
  ])("%s holding %j is %s", async (name, content, format) => {
    expect(await extract(name, Buffer.from(content))).toMatchObject({ format });
  });

  test("HTML keeps headings, rows and link text, and drops scripts and styles", async () => {
    const html = `<html><title>Fleet</title><style>p {}</style><body><h2>Crew</h2>
      <script>hidden()</script><p>Ask <a href="x">Dana</a> &amp; Li.</p>
      <table><tr><th>Name</th> <th>Age</th><tr><td>Li<td>41</table>`;
    expect((await extract("a", Buffer.from(html))).text).toBe(
      "Fleet\n\n## Crew\n\nAsk Dana & Li.\n\nName | Age\nLi | 41",
    );
  });

  test("a very long page is read to its end", async () => {
    const html = `<html><!--${"x".repeat(17 * 2 ** 20)}--><p>The end`;
    expect((await extract("a", Buffer.from(html))).text).toBe("The end");
  });

  test.each([
    ["windows-1252", latin1("\x93caf\xe9\x94 \x80"), "“café” €"],
    ["Shift_JIS", Buffer.from("93fa967b", "hex"), "日本"],
    ["iso-2022-jp", latin1("\x1b$BF|K\\\x1b(B"), "日本"],
    ["iso-8859-1", Buffer.from("now UTF-8: café"), "now UTF-8: café"],
  ])("HTML that declares %s is read as written", async (charset, body, text) => {
    const page = Buffer.concat([latin1(`<html><meta charset="${charset}"><p>`), body]);
    expect(await extract("a", page)).toMatchObject({ text });
  });

  test("Word keeps headings, paragraphs and rows, under any name", async () => {
    const cells = ["Li", "41"].map((text) => new TableCell({ children: [new Paragraph(text)] }));
    const file = await wordFile([
      new Paragraph({ text: "Crew", heading: HeadingLevel.HEADING_1 }),
      new Paragraph("Dana <3 東京."),
      new Table({ rows: [new TableRow({ children: cells })] }),
    ]);
    expect(await extract("crew.txt", file)).toMatchObject({
      format: "word",
      text: "# Crew\n\nDana <3 東京.\n\nLi | 41",
    });
  });

  test("a PDF's passages stay on their page, and blank pages count", async () => {
    const pdf = await extract("a", await pdfFile(["One\nline\n \nTwo", "", prose(3, 60), "Last"]));
    const onPage = (page: number): string[] =>
      quotes(pdf).filter((_, index) => pdf.passages[index]?.page === page);
    expect([onPage(1), onPage(2), onPage(4)]).toEqual([["One\nline\n\nTwo"], [], ["Last"]]);
    expect(onPage(3).join(" ").replaceAll("\n", " ")).toBe(prose(3, 60));
  });

  test("a Japanese PDF is read by the bundle alone, with no package beside it", async () => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "claimbook-"));
    onTestFinished(() => fs.rmSync(folder, { recursive: true }));
    fs.cpSync("dist", folder, { recursive: true });
    fs.writeFileSync(path.join(folder, "package.json"), '{"type": "module"}');
    const guard = fork(path.join(folder, "document-guard.worker.js"), {
      execArgv: [],
      serialization: "advanced",
      silent: true,
    });
    guard.send({ name: "a", format: "pdf", bytes: await japanesePdf("93fa967b8cea") });
    const [answer] = await once(guard, "message");
    guard.kill();
    expect(answer).toEqual({ pages: ["日本語"] });
  });
});

describe("refusals", () => {
  const office = latin1("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
  const cutShort = async (file: Promise<Buffer>): Promise<Buffer> => (await file).subarray(0, 400);

  test.each<[string, RegExp, () => Buffer | Promise<Buffer>]>([
    ["nothing.pdf", /empty/, () => latin1("")],
    ["blank.txt", /empty/, () => latin1(" \n")],
    ["script.html", /empty/, () => latin1("<html><script>run()</script>")],
    ["blank.docx", /empty/, () => wordFile([])],
    ["scan.pdf", /scanned/, scannedPdf],
    ["locked.pdf", /encrypted/, encryptedPdf],
    [
      "locked.docx",
      /encrypted/,
      () => Buffer.concat([office, Buffer.from("EncryptedPackage", "utf16le")]),
    ],
    ["half.pdf", /broken/, () => cutShort(pdfFile(["Words"]))],
    ["half.docx", /broken/, () => cutShort(wordFile([]))],
    ["latin.txt", /neither UTF-8/, () => latin1("caf\xe9")],
    ["program", /binary/, () => latin1("\x7fELF\0\0")],
    ["odd.html", /charset/, () => latin1("<html><meta charset=martian>caf\xe9")],
    ["letter.doc", /old Office/, () => office],
    ["sums", /spreadsheet/, () => zipOf("xl/workbook.xml", latin1(""), 0)],
    ["files", /zip archive/, () => zipOf("a.txt", latin1(""), 0)],
    ["photo.pdf", /image/, () => latin1("\x89PNG\r\n")],
  ])("%s is refused as %s", async (name, cause, make) => {
    const failure = await extract(name, await make()).catch((error) => error);
    expect(failure).toMatchObject({ code: "invalid", message: expect.stringMatching(cause) });
    expect(failure.message).toContain(name);
  });
});

describe("bounds", () => {
  const page = latin1("<html>Still here");
  const past = (bound: string): object => ({
    code: "too_large",
    message: expect.stringContaining(bound),
  });

  // The clock stands still, so that on a slow machine the deadline does not come first.
  beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
  afterEach(() => vi.useRealTimers());

  test.each([
    ["a PDF that inflates to 1.5 GiB", swellingPdf, "1 GiB of memory"],
    ["a Word file that inflates to 1.5 GiB", swellingWordFile, "1 GiB of memory"],
    ["deeply nested HTML", () => latin1(`<html>${"<div>".repeat(100_000)}x`), "nesting"],
  ])("%s is stopped, and the next document is read", async (_, make, bound) => {
    await expect(extract("a", await make())).rejects.toMatchObject(past(bound));
    expect(await extract("a", page)).toMatchObject({ text: "Still here" });
  });

  test("two documents are read at once, and a slow one gives way at its deadline", async () => {
    const children: ChildProcess[] = [];
    const started = (event: unknown): number =>
      children.push((event as { process: ChildProcess }).process);
    subscribe("child_process", started);
    onTestFinished(() => {
      unsubscribe("child_process", started);
    });

    const slow = times(2, () => extract("a", endlessHtml()).catch((error) => error));
    const third = extract("a", page);
    await vi.advanceTimersByTimeAsync(0);
    expect(children).toHaveLength(2);
    vi.advanceTimersByTime(60_000);
    expect(await Promise.all(slow)).toMatchObject([past("60 seconds"), past("60 seconds")]);
    expect(await third).toMatchObject({ text: "Still here" });
    expect(children.map((child) => child.signalCode)).toEqual(times(3, () => "SIGKILL"));
  });

  test("a busy parser ends when its parent is killed", async () => {
    // The guard inherits the parent's stdout here, so that pipe closes only once both have ended.
    const script = `
      const bytes = require("node:fs").readFileSync(0);
      require("node:child_process")
        .fork("dist/document-guard.worker.js", { execArgv: [], serialization: "advanced" })
        .send({ name: "a", format: "html", bytes }, () => process.kill(process.pid, "SIGKILL"));`;
    const parent = spawn(process.execPath, ["-e", script]);
    parent.stdin.end(endlessHtml());
    expect(await once(parent, "close")).toEqual([null, "SIGKILL"]);
  });
});
