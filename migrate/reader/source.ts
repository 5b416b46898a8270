import { isUtf8 } from "node:buffer";

const LINE_FEED = 0x0a;
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;

const TAB = 0x09;
const RETURN = 0x0d;
const SPACE = 0x20;
const HASH = 0x23;
const STAR = 0x2a;
const SLASH = 0x2f;
const BACKSLASH = 0x5c;

const conflictMarker = /^(?:<{7}|={7}|>{7}|\|{7})/;
const literal = /^(?:true|false|null|-?\d[\d.eE+-]*)/;

export function isLineBreak(byte: number | undefined): boolean {
  return byte === LINE_FEED || byte === RETURN;
}

function isIndentation(byte: number | undefined): boolean {
  return byte === SPACE || byte === TAB;
}

/**
 * The lines and tokens of UTF-8 bytes, found without decoding them. Each method named `…End` gives
 * the position after the thing that starts at `at`, or `at` itself if no such thing starts there.
 */
export class Source {
  readonly bytes: Buffer;
  /**
   * How far damaged records have been followed. Records that are found again before this point may
   * hold no comments or markers, or each could run over the same long comment anew.
   */
  damagedUpTo = 0;
  readonly #allValid: boolean;
  readonly #lastCommentEnd: number;
  #line = 1;
  #lineStart = 0;
  #lineFeed: number;
  #indent: number | undefined;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
    this.#allValid = isUtf8(bytes);
    this.#lastCommentEnd = bytes.lastIndexOf("*/");
    this.#lineFeed = this.#findLineFeed(0);
  }

  /** Costs the distance from the last position asked about, so callers stay close to it. */
  lineAt(at: number): number {
    while (at > this.#lineFeed) this.#enterLine(this.#lineFeed + 1, 1);
    while (at < this.#lineStart) {
      const above = this.bytes.subarray(0, this.#lineStart - 1);
      this.#enterLine(above.lastIndexOf(LINE_FEED) + 1, -1);
    }
    return this.#line;
  }

  lineFeedAfter(at: number): number {
    this.lineAt(at);
    return this.#lineFeed;
  }

  indentOfLine(at: number): number {
    this.lineAt(at);
    this.#indent ??= this.indentEnd(this.#lineStart) - this.#lineStart;
    return this.#indent;
  }

  /** The indentation before `at`, if nothing else stands before it on its line. */
  leadingIndent(at: number): number | undefined {
    let start = at;
    while (isIndentation(this.bytes[start - 1])) start--;
    return isLineBreak(this.bytes[start - 1]) ? at - start : undefined;
  }

  isValid(start: number, end: number): boolean {
    return this.#allValid || isUtf8(this.bytes.subarray(start, end));
  }

  indentEnd(at: number): number {
    while (isIndentation(this.bytes[at])) at++;
    return at;
  }

  spaceEnd(at: number): number {
    while (isIndentation(this.bytes[at]) || isLineBreak(this.bytes[at])) at++;
    return at;
  }

  spaceStart(end: number): number {
    while (isIndentation(this.bytes[end - 1]) || isLineBreak(this.bytes[end - 1])) end--;
    return end;
  }

  /** Byte order marks count as comments: `cat` leaves them in the middle of a file. */
  commentEnd(at: number): number {
    const { bytes } = this;
    if (bytes[at] === 0xef && bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf) return at + 3;
    if (bytes[at] === HASH) return this.#restOfLineEnd(at);
    if (bytes[at] !== SLASH) return at;
    if (bytes[at + 1] === SLASH) return this.#restOfLineEnd(at);
    const closes = bytes[at + 1] === STAR && at + 2 <= this.#lastCommentEnd;
    return closes ? bytes.indexOf("*/", at + 2) + 2 : at;
  }

  markerEnd(at: number): number {
    const byte = this.bytes[at] ?? 0;
    const likely = (byte >= 0x3c && byte <= 0x3e) || byte === 0x7c;
    const found = likely && conflictMarker.test(this.bytes.toString("latin1", at, at + 7));
    return found ? this.#restOfLineEnd(at) : at;
  }

  /** A string or a literal. A string must close on its own line. */
  scalarEnd(at: number): number {
    const { bytes } = this;
    if (bytes[at] !== QUOTE) {
      return at + (literal.exec(bytes.toString("latin1", at, at + 64))?.[0].length ?? 0);
    }
    for (let next = at + 1; next < bytes.length; next++) {
      const byte = bytes[next];
      if (byte === QUOTE) return next + 1;
      if (isLineBreak(byte)) break;
      if (byte === BACKSLASH && !isLineBreak(bytes[next + 1])) next++;
    }
    return at;
  }

  /** The value of well-formed JSON in valid text, or else undefined. */
  parse(start: number, end: number): unknown {
    return this.isValid(start, end)
      ? parseJson(this.bytes.toString("utf8", start, end))
      : undefined;
  }

  #restOfLineEnd(at: number): number {
    while (at < this.bytes.length && !isLineBreak(this.bytes[at])) at++;
    return at;
  }

  #enterLine(start: number, step: number): void {
    this.#line += step;
    this.#lineStart = start;
    this.#lineFeed = this.#findLineFeed(start);
    this.#indent = undefined;
  }

  #findLineFeed(from: number): number {
    const found = this.bytes.indexOf(LINE_FEED, from);
    return found < 0 ? this.bytes.length : found;
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's message quotes the user's text, which no cause may do.
    return undefined;
  }
}
