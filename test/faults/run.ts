import { Command } from "commander";
import { Campaign, clusterForCampaign } from "./campaign.ts";

/** For so many kills, there is one round of each other fault. */
const KILLS_A_ROUND = 100;
const KILLS_A_CRASH = 2;

const { seed, kills, postgres } = new Command("npm run faults --")
  .option("--seed <n>", "the seed of every choice", Number, 1)
  .option("--kills <n>", "how many kills must land inside an operation", Number, 1000)
  .option("--postgres", "keep the stores in a scratch Postgres, and crash that too")
  .parse()
  .opts();

const cluster = postgres && (await clusterForCampaign());
const campaign = new Campaign(seed, cluster);
const tally = () =>
  `${campaign.kills} kills, ${campaign.crashes} crashes of Postgres, ${campaign.failures.length} failures`;
await campaign.stepClock();
for (let reached = 0; reached < kills; ) {
  reached = Math.min(kills, reached + KILLS_A_ROUND);
  await campaign.kill(reached);
  if (cluster) await campaign.crash(reached / KILLS_A_CRASH);
  await campaign.fillDisk();
  await campaign.damage("");
  await campaign.damage("-wal");
  console.error(tally());
}
await cluster?.remove();

for (const [fault, counts] of Object.entries(campaign.counts)) {
  console.log(`\n${fault}`);
  console.table(counts);
}
console.log(`\nSeed ${seed}: ${tally()}.`);
process.exitCode = campaign.failures.length > 0 ? 1 : 0;
