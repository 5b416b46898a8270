import { isMap, parseDocument, type Scalar, type YAMLMap } from "yaml";
import { limits } from "../ledger/limits.ts";

type Section = YAMLMap<Scalar<string>, YAMLMap | Scalar>;

/** A list item for each key, made of its value and the comment above it. */
function keysOf(section: Section, above: readonly string[] = []): string[] {
  return section.items.flatMap(({ key, value }, at) => {
    const path = [...above, key.value];
    if (isMap(value)) return keysOf(value as Section, path);
    // The parser gives the comment above a section's first key to the section.
    const comment = at === 0 ? section.commentBefore : key.commentBefore;
    if (!comment) throw new Error(`${path.join(".")} has no comment in the sample.`);
    const meaning = comment.replace(/^ */gm, "  ");
    return `- \`${path.join(".")}\`, by default \`${JSON.stringify(value)}\`.\n${meaning}`;
  });
}

/** docs/configuration.md with the parts between its markers made anew. */
export function configReference(page: string, sample: string): string {
  const parts = {
    "config.yaml.sample": keysOf(parseDocument(sample).contents as Section),
    "ledger/limits.ts": Object.values(limits).map(({ stated }) => `- ${stated}`),
  };
  return Object.entries(parts).reduce((text, [source, lines]) => {
    const marker = `<!-- Generated from ${source} by \`npm run record\`. -->\n`;
    const start = text.indexOf(marker);
    const end = text.indexOf("<!-- End. -->", start);
    if (start < 0 || end < 0) throw new Error(`The page has no part from ${source}.`);
    return `${text.slice(0, start)}${marker}\n${lines.join("\n")}\n\n${text.slice(end)}`;
  }, page);
}
