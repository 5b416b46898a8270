import fs from "node:fs";
import { Command, Option } from "commander";
import { inScratch } from "../measure.ts";
import { SHAPES } from "../shaped-stores.ts";
import { type Mark, marksFor, printQuality } from "./quality.ts";
import { installModels, Server } from "./server.ts";
import { type History, locomo, longMemEval } from "./sets.ts";
import { timeRecall, timeWithAndWithoutModels } from "./speed.ts";
import { type ShapeName, timeTools } from "./tools.ts";

const PARTS = ["locomo", "longmemeval", "speed", "tools"];
const ALL_SHAPES = Object.keys(SHAPES);

const command = new Command("bench:recall")
  .description("Measures memory_recall on LoCoMo and LongMemEval-S, through the built program.")
  .argument("[folder]", "holds locomo*.json and longmemeval*.jsonl.gz", "../shared/recall")
  .option("--model", "install the default models first")
  .option("--home <folder>", "keep the stores and models here, and reuse those that are there")
  .addOption(new Option("--only <parts...>", "what to measure").choices(PARTS).default(PARTS))
  .addOption(
    new Option("--shapes <names...>", "the stores on which the tools are timed")
      .choices(ALL_SHAPES)
      .default(ALL_SHAPES),
  )
  .option("--every <n>", "take every nth question of LongMemEval-S", Number, 1)
  .option("--memories <count>", "the size of the stores that are timed", Number, 100_000)
  .parse();
const [folder] = command.processedArgs as [string];
const { model, home, only, shapes, every, memories } = command.opts<{
  model?: true;
  home?: string;
  only: string[];
  shapes: ShapeName[];
  every: number;
  memories: number;
}>();

async function* histories(): AsyncGenerator<History> {
  if (only.includes("locomo")) yield* locomo(folder);
  if (only.includes("longmemeval")) yield* longMemEval(folder, every);
}

async function measure(server: Server): Promise<void> {
  const hasModel = await server.hasModel();
  if (hasModel && !model) command.error(`${home} has a model. Give --model, or another home.`);
  console.log(`## Recall with ${hasModel ? "the default models" : "no model"}`);
  const marks: Mark[] = [];
  for await (const history of histories()) {
    process.stderr.write(`${history.name.padEnd(20)}\r`);
    marks.push(...(await marksFor(server, history)));
  }
  if (marks.length > 0) printQuality(marks);
  if (only.includes("speed")) {
    await timeRecall(server, locomo(folder), memories);
    if (hasModel) await timeWithAndWithoutModels(server.home);
  }
  if (only.includes("tools")) await timeTools(server.home, shapes, memories);
}

async function runIn(home: string): Promise<void> {
  fs.mkdirSync(home, { recursive: true });
  if (model) installModels(home);
  await Server.serving(home, measure);
}

await (home ? runIn(home) : inScratch(runIn));
