import assert from "node:assert/strict";
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Dice } from "./dice.ts";
import { run } from "./process.ts";
import type { World } from "./world.ts";

const PAGE = 4096;

export const HARMS = {
  "flip a bit": (bytes: Buffer, dice: Dice) => {
    // Much of a page is unused, and its rows are at its end.
    bytes[Math.min(bytes.length, pageIn(bytes, dice) + PAGE) - 1 - dice.below(32)] ^= 4;
    return bytes;
  },
  "zero a page": (bytes: Buffer, dice: Dice) => {
    const start = pageIn(bytes, dice);
    return bytes.fill(0, start, Math.min(bytes.length, start + PAGE));
  },
  "zero the header": (bytes: Buffer) => bytes.fill(0, 0, 32),
  truncate: (bytes: Buffer, dice: Dice) => bytes.subarray(0, dice.below(bytes.length)),
  empty: () => Buffer.alloc(0),
};

function pageIn(bytes: Buffer, dice: Dice) {
  return PAGE * dice.below(Math.max(1, Math.floor(bytes.length / PAGE)));
}

/** Damages one file in a copy of the home folder, and says what the program makes of it. */
export async function damage(world: World, end: string, harm: keyof typeof HARMS) {
  const home = world.copyOfHome();
  const file = world.storeIn(home).file + end;
  const machine = { home, wire: world.wire };
  fs.writeFileSync(file, HARMS[harm](fs.readFileSync(file), world.dice));

  const read = await run(machine, ["--json", "call", "read_graph"], {});
  const { isError, content, structuredContent: served } = JSON.parse(read.stdout);
  if (isError) {
    assert(content[0].text.includes(home), `the damaged file is not named: ${content[0].text}`);
    return "refused";
  }
  const { graph } = world.expected();
  assert(served.entities.length > 0 || graph.entities.length === 0, "served as an empty memory");
  const checked = await run(machine, ["--json", "verify"], {});
  const isRight = isDeepStrictEqual(served, graph);
  if (checked.status === 1) return `read ${isRight ? "rightly" : "wrongly"}, and verify reports it`;
  assert(isRight && JSON.parse(checked.stdout).entries === world.head, "a loss goes unreported");
  return "harmless";
}
