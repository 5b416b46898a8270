import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { configReference } from "../scripts/config-reference.ts";
import { DEFAULTS } from "../src/config/defaults.ts";
import { parseConfig } from "../src/config/parse.ts";
import { placesIn } from "../src/config/places.ts";
import { TEAM } from "./support/graphs.ts";
import { ROOT, User } from "./support/program.ts";

const SAMPLE = fs.readFileSync(path.join(ROOT, "config.yaml.sample"), "utf8");
const MANUAL = fs.readFileSync(path.join(ROOT, "docs/configuration.md"), "utf8");
const ENABLED = "mcp:\n  write:\n    enabled_stores:\n      - default\n";
const write = (user, env) => user.run(["call", "create_entities", JSON.stringify(TEAM)], { env });

test("the sample states every key at its default", () => {
  expect(parse(SAMPLE)).toEqual(DEFAULTS);
  expect(parseConfig(SAMPLE, "sample")).toEqual(DEFAULTS);
});

test("docs/configuration.md has the keys and limits; `npm run record` refreshes it", async () => {
  await expect(configReference(MANUAL, SAMPLE)).toMatchFileSnapshot("../docs/configuration.md");
});

test("docs/configuration.md lists the variables that are read, and no others", () => {
  const read = [];
  const env = new Proxy({}, { get: (_, name) => void read.push(name) });
  Object.values(placesIn(env, "home"));
  expect(MANUAL.match(/(?<=^\| `)[A-Z_]+/gm).sort()).toEqual(read.sort());
});

test("init writes the sample once, and never over a config", async () => {
  const user = new User();
  const { config } = await user.json("init");
  expect(fs.readFileSync(config, "utf8")).toBe(SAMPLE);
  user.configure(ENABLED);
  expect(await user.json("init")).toEqual({ config, created: false });
  expect(fs.readFileSync(config, "utf8")).toBe(ENABLED);
});

test.each(["", "# nothing\n", "mcp:\n", "mcp:\n  write:\n    enabled_stores:\n"])(
  "%j means the defaults",
  (text) => {
    expect(parseConfig(text, "config")).toEqual(DEFAULTS);
  },
);

test.each([
  ["with a BOM and CRLF", Buffer.from(`\ufeff${ENABLED.replaceAll("\n", "\r\n")}`)],
  ["with CR alone", Buffer.from(`# Mine\n${ENABLED}`.replaceAll("\n", "\r"))],
  ["as UTF-16", Buffer.from(`\ufeff${ENABLED}`, "utf16le")],
])("a config saved %s is read", async (_, bytes) => {
  const user = new User();
  user.configure(bytes);
  expect((await write(user)).status).toBe(0);
});

test.each([
  [
    "mcp:\n  write:\n    enabled_store: [a]\n",
    "line 3: mcp.write.enabled_store is not a known key",
  ],
  ["\nmcp.write.enabled_stores: [a]\n", "line 2: mcp.write.enabled_stores is not a known key"],
  ["mcp:\n  write:\n    enabled_stores: yes\n", "line 3: mcp.write.enabled_stores must be a list"],
  ["mcp:\n  write:\n    enabled_stores: [*]\n", "line 3"],
  ["mcp:\n  write:\n    enabled_stores: [*-work]\n", "in quotes"],
  ["mcp:\n  write: true\n", "line 2: mcp.write must hold the keys enabled_stores"],
  [
    "mcp:\n  memory_compat:\n\n    read_graph_max_chars: -1\n",
    "line 4: mcp.memory_compat.read_graph_max_chars must be a whole number",
  ],
  [
    "migration:\n  import_confidence: 0,5\n",
    "line 2: migration.import_confidence must be a number from 0 to 1",
  ],
  ['migration:\n  import_confidence: "0.5"\n', 'from 0 to 1, and is the text "0.5".'],
  ["migration:\n  import_confidence:\n", "from 0 to 1, and is empty."],
  ["migration:\n  import_confidence:\u00a00.5\n", "line 2: this line has a no-break space"],
  ["mcp:\n\u00a0\u00a0write:\n", "line 2: this line has a no-break space"],
  ["mcp:\n\twrite: {}\n", "line 2: Tabs"],
  ["mcp: {}\nmcp: {}\n", "line 2"],
])("%j is refused with its key and line", async (text, complaint) => {
  const user = new User();
  const file = user.configure(text);
  const stderr = await user.fails(1, "serve");
  expect(stderr).toContain(file);
  expect(stderr).toContain(complaint);
});

test("CLAIMBOOK_CONFIG beats the home folder's file, and must exist", async () => {
  const user = new User();
  user.configure(ENABLED);
  const other = user.write("other.yaml", "");
  expect((await write(user, { CLAIMBOOK_CONFIG: other })).stderr).toContain(
    `enabled_stores in ${other}`,
  );
  expect((await write(user, { CLAIMBOOK_CONFIG: `${other}.gone` })).stderr).toContain(
    "cannot be read",
  );
});
