import * as z from "zod";
import { memoryTools } from "../../facade/memory-tools.ts";
import { Failure, type FailureCode } from "../../ledger/failure.ts";
import { agentActor, type Host } from "../host.ts";
import { STATUS_OF } from "../http/status.ts";
import { answerMcp } from "../mcp/http.ts";
import type { MemoryCaller } from "../memory/caller.ts";
import { nativeTools } from "../memory/native-tools.ts";
import { toolSet } from "../tool-sets.ts";
import { grantOf } from "./grant.ts";
import { isHeavy, type Job, type Reply, type Settings } from "./job.ts";
import { openApi, restName } from "./openapi.ts";

const utf8 = new TextDecoder("utf-8", { fatal: true });

const writers = new Set(
  [...memoryTools, ...nativeTools].flatMap((tool) =>
    tool.annotations.readOnlyHint ? [] : tool.name,
  ),
);
const toolCall = z.object({
  name: z.string(),
  arguments: z.object({ scope: z.string().nullish() }),
});

/** The store that a job seems to write to. It decides only when the job runs. */
export function scopeWritten(job: Job): string | undefined {
  if (isHeavy(job)) return undefined;
  const { route, store, body } = job;
  try {
    const sent = jsonIn(body) as { params?: unknown };
    const { data: call } = toolCall.safeParse(
      route.to === "tool" ? { name: `memory_${route.name}`, arguments: sent } : sent.params,
    );
    return call && writers.has(call.name) ? (call.arguments.scope ?? store) : undefined;
  } catch {
    return undefined;
  }
}

export async function answer(host: Host, settings: Settings, job: Job): Promise<Reply> {
  const { route, token, store, body } = job;
  if (route.to === "openapi") return { status: 200, json: JSON.stringify(openApi(nativeTools)) };

  // A client gives its name only when it initialises, and nothing ties that request to this one.
  const actor = agentActor(undefined, { token: token.name });
  const caller = host.callerFor(grantOf(token, store, settings.write), actor);
  if (route.to === "tool") return answerRest(route.name, caller, body);

  const served = await toolSet(route.tools);
  // The nine tools take no scope, and go straight to the caller's store.
  if (served.hasGraph) caller.scopes.open(store);
  const response = await answerMcp(served, caller, route.headers, () => jsonIn(body));
  return { status: response.status, json: await response.text() };
}

async function answerRest(name: string, caller: MemoryCaller, body: Uint8Array): Promise<Reply> {
  const tool = nativeTools.find((each) => restName(each) === name);
  if (!tool) {
    const names = nativeTools.map(restName).join(", ");
    throw new Failure("not_found", `There is no such tool. They are ${names}.`);
  }
  const verbatim = body.length > 0 ? Buffer.from(body) : undefined;
  const result = await tool.run({ ...caller, verbatim }, verbatim ? jsonIn(verbatim) : {});
  const error = result.structuredContent?.error as { code: FailureCode } | undefined;
  return { status: error ? STATUS_OF[error.code] : 200, json: result.content[0]?.text ?? "" };
}

function jsonIn(body: Uint8Array): unknown {
  try {
    return JSON.parse(utf8.decode(body));
  } catch (error) {
    const cause = error instanceof SyntaxError ? `JSON: ${error.message}` : "UTF-8";
    throw new Failure("invalid", `The body is not valid ${cause}.`);
  }
}
