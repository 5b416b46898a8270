import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";
import { clipped } from "../../ledger/audit/clip.ts";
import { escaped, type Style, styled } from "./terminal.ts";

export interface Column<Row> {
  readonly title: string;
  readonly value: (row: Row) => string | number | null | undefined;
  /** Whether it gives way, by wrapping, when the terminal is too narrow. */
  readonly wraps?: boolean;
  readonly style?: (row: Row) => Style | undefined;
}

const GAP = 2;
const NARROWEST = 12;

/** A longer text is shortened in a table. `--json` and `why` have all of it. */
const LONGEST_CELL = 400;

function cellText(value: string | number | null | undefined): string {
  return escaped(clipped(String(value ?? ""), LONGEST_CELL));
}

/** Measuring is slow, and most texts need none. */
function columnsOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

function widthOf(widths: readonly number[]): number {
  return widths.reduce((sum, width) => sum + width + GAP, -GAP);
}

/** Narrows the widest of the columns that wrap, until the table fits. */
function fitted(widths: number[], wraps: readonly boolean[], room: number): number[] {
  for (let over = widthOf(widths) - room; over > 0; over--) {
    const yielding = widths.map((width, i) => (wraps[i] ? width : 0));
    const widest = Math.max(...yielding);
    if (widest <= NARROWEST) break;
    widths[yielding.indexOf(widest)] = widest - 1;
  }
  return widths;
}

/** One row's lines, each cell wrapped between words within its column. */
function linesOf(
  cells: readonly string[],
  widths: readonly number[],
  toRight: readonly boolean[],
): string[] {
  const wrapped = widths.map((width, i) => {
    const cell = cells[i] ?? "";
    return columnsOf(cell) > width ? wrapAnsi(cell, width, { hard: true }).split("\n") : [cell];
  });
  return Array.from({ length: Math.max(...wrapped.map(({ length }) => length)) }, (_, line) =>
    widths
      .map((width, i) => {
        const text = wrapped[i]?.[line] ?? "";
        const space = " ".repeat(Math.max(width - columnsOf(text), 0));
        return toRight[i] ? space + text : text + space;
      })
      .join(" ".repeat(GAP))
      .trimEnd(),
  );
}

/** Where the columns cannot stand side by side, each row is a block with a line for each. */
function stacked(titles: readonly string[], rows: readonly string[][], room: number): string[] {
  const widest = Math.max(...titles.map((title) => columnsOf(title)));
  const widths = [widest, Math.max(room - widest - GAP, NARROWEST)];
  return rows.flatMap((cells) => [
    ...cells.flatMap((cell, i) => (cell ? linesOf([titles[i] ?? "", cell], widths, []) : [])),
    "",
  ]);
}

export function printTable<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  stream: NodeJS.WriteStream = process.stdout,
): void {
  const [first] = rows;
  if (first === undefined) return;
  const titles = columns.map(({ title }) => styled("dim", title.toUpperCase(), stream));
  const body = rows.map((row) =>
    columns.map(({ value, style }) => {
      const [text, look] = [cellText(value(row)), style?.(row)];
      return look ? styled(look, text, stream) : text;
    }),
  );
  const table = [titles, ...body];
  const room = stream.columns || Number.POSITIVE_INFINITY;
  const widths = fitted(
    columns.map((_, i) =>
      table.reduce((most, cells) => Math.max(most, columnsOf(cells[i] ?? "")), 1),
    ),
    columns.map(({ wraps = false }) => wraps),
    room,
  );
  const toRight = columns.map(({ value }) => typeof value(first) === "number");
  const lines =
    widthOf(widths) > room
      ? stacked(titles, body, room)
      : table.flatMap((cells) => linesOf(cells, widths, toRight));
  stream.write(`${lines.join("\n")}\n`);
}
