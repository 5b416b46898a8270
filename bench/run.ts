import os from "node:os";
import { parseArgs } from "node:util";
import { benchCommands } from "./commands.ts";
import { benchDaemon } from "./daemon.ts";
import { benchFloor } from "./floor.ts";
import { benchGrowth } from "./growth.ts";
import { benchImport } from "./import.ts";
import { benchPage } from "./page.ts";
import { benchPostgres } from "./postgres.ts";
import { benchRoutes } from "./routes.ts";
import { benchShapes } from "./shapes.ts";
import { benchTools } from "./tools.ts";

const SUITES: Record<string, { run(size: number, seed: number): Promise<void>; sizes: string }> = {
  tools: { run: benchTools, sizes: "1000,10000,100000" },
  floor: { run: benchFloor, sizes: "10000" },
  growth: { run: benchGrowth, sizes: "1000000" },
  shapes: { run: benchShapes, sizes: "100000" },
  postgres: { run: benchPostgres, sizes: "100000" },
  import: { run: benchImport, sizes: "100000,1000000" },
  commands: { run: benchCommands, sizes: "100000" },
  page: { run: benchPage, sizes: "100000" },
  daemon: { run: benchDaemon, sizes: "100000" },
  routes: { run: benchRoutes, sizes: "100000" },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: "string" }, seed: { type: "string" } },
});

// A new graph each time, so that nothing can be tuned to one.
const seed = Number(values.seed ?? Date.now() % 1e6);
const cpus = os.cpus();
console.log(`Node ${process.version}, ${cpus.length} × ${cpus[0]?.model}, --seed ${seed}`);

for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const suite = SUITES[name];
  if (!suite)
    throw new Error(`There is no suite ${name}. They are ${Object.keys(SUITES).join(", ")}.`);
  for (const size of (values.sizes ?? suite.sizes).split(",")) await suite.run(Number(size), seed);
}
