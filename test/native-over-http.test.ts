import { parseArgs } from "node:util";
import { describe } from "vitest";
import { bearer, launch, tokenFor } from "./support/daemon.ts";
import { serveNativeToolsWith } from "./support/native.ts";

// What the flags grant over stdio, a token grants here. Its name stands in for the client's.
serveNativeToolsWith(async (user, args, clientName = "test-client") => {
  const { values } = parseArgs({
    args,
    options: { write: { type: "boolean" }, store: { type: "string" }, scopes: { type: "string" } },
  });
  const { write, store = "default", scopes } = values;
  const flags = ["--tools", "all", "--store", store, ...(write ? ["--write"] : [])];
  const reach = [store, "global", ...(scopes?.split(",") ?? [])];
  const name = store === "default" ? clientName.trim() : store;
  const { origin } = await launch(user, flags);
  return bearer(origin, await tokenFor(user, reach, true, name)).mcp();
});

describe("remember", () => import("./remember.test.ts"));
describe("recall", () => import("./recall.test.ts"));
describe("forget", () => import("./forget.test.ts"));
