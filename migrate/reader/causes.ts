import { limits } from "../../ledger/limits.ts";

const mostKeysShown = 8;
const longestKeyShown = 32;

/** Why a line is skipped. A cause may name keys, but never quotes the user's values. */
export const causes = {
  marker: "a merge conflict marker",
  conflict: "a merge conflict runs through the record",
  repeatedKey: "the record gives a field twice",
  cutOff: "the record is cut off",
  unclosed: "the file ends before its brackets are closed",
  malformed: "the record is not valid JSON",
  notRecord: "the text is not a JSON record",
  notText: "the line has bytes that are not valid text",
  nul: "a run of NUL bytes, such as a crash leaves",
  tooDeep: `the record is past the limit of ${limits.nesting.stated}`,
  tooLong: (what: string): string => `${what} is past the limit of ${limits.text.stated}`,
  foreignRecord: (keys: readonly string[]): string =>
    `the record is neither an entity nor a relation: it has ${showKeys(keys)}` +
    (keys.includes("type") ? ', and its type is not "entity" or "relation"' : ""),
  foreignMember: (key: string): string =>
    `the key ${showKey(key)} holds neither entities nor relations`,
} as const;

export function showKeys(keys: readonly string[]): string {
  const shown = keys.slice(0, mostKeysShown).map(showKey).join(", ");
  return `the ${keys.length === 1 ? "key" : "keys"} ${shown}${keys.length > mostKeysShown ? ", …" : ""}`;
}

function showKey(key: string): string {
  const shown = key.length > longestKeyShown ? `${key.slice(0, longestKeyShown)}…` : key;
  return shown.replace(/\p{C}/gu, "?");
}
