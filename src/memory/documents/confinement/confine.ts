import { once } from "node:events";
import pLimit from "p-limit";
import { Failure } from "../../../../ledger/failure.ts";
import { pastLimit } from "../../../../ledger/limits.ts";
import { forkWorker } from "../../fork-worker.ts";
import { type Answer, bounds, type Job, OUT_OF_MEMORY } from "./job.ts";

const twoAtATime = pLimit(2);

/** Parses in a process of its own: a thread's limits would not count memory outside the heap. */
export function parseConfined(job: Job): Promise<string[]> {
  return twoAtATime(run, job);
}

async function run(job: Job): Promise<string[]> {
  const guard = forkWorker("document-guard");
  let answer: Answer | undefined;
  const finish = (outcome: Answer): void => {
    answer ??= outcome;
    guard.kill("SIGKILL");
  };
  const deadline = setTimeout(() => finish(pastLimit(bounds.time, job.name)), bounds.time.most);
  guard.once("message", finish);
  // Sending fails only when the guard has ended, and its exit says why.
  guard.send(job, () => {});
  const [status, signal] = await once(guard, "exit").finally(() => clearTimeout(deadline));

  if (answer && "pages" in answer) return answer.pages;
  if (answer) throw new Failure(answer.code, answer.message);
  if (status === OUT_OF_MEMORY) throw pastLimit(bounds.memory, job.name);
  throw new Failure(
    "unavailable",
    `The process that read ${job.name} ended early (${signal ?? `status ${status}`}). Try again.`,
  );
}
