import { useContext } from "preact/hooks";
import type { Shelf } from "../../app.ts";
import { to } from "../address.ts";
import { Copyable } from "../parts/controls.tsx";
import { Heading } from "../parts/heading.tsx";
import { useCommandLine } from "../parts/prose.tsx";
import { StoreName } from "../server.ts";

const STORES_NAMED = 10;

/** Stands in for every view while the store is empty. */
export function Welcome({ shelf }: { shelf: Shelf }) {
  const store = useContext(StoreName);
  const flag = store === "default" ? [] : [`--store=${store}`];
  const commandLine = useCommandLine();
  const { command, program, env } = shelf;
  const server = { command, args: [program, "serve", "--write", ...flag], env };
  const others = shelf.names.filter((name) => name !== store).slice(0, STORES_NAMED);
  return (
    <>
      <Heading
        title="Nothing is remembered here yet"
        below="Connect an agent. What it writes shows up on this page as it happens."
      />
      {others.length > 0 && (
        <p class="notice">
          Other stores:
          {others.map((name) => (
            <a key={name} href={to("activity", { store: name })}>
              {name}
            </a>
          ))}
        </p>
      )}
      <section class="card padded">
        <h2>Already using the reference memory server?</h2>
        <p class="faint">This finds it in your clients’ configs, and brings its graph along.</p>
        <Copyable text="claimbook swap" />
      </section>
      <section class="card padded">
        <h2>Starting fresh?</h2>
        <p class="faint">Add this to your MCP client’s config, and restart the client.</p>
        <Copyable text={JSON.stringify({ mcpServers: { memory: server } }, null, 2)} />
      </section>
      <section class="card padded">
        <h2>Have a graph file?</h2>
        <Copyable text={commandLine("import memory.jsonl")} />
      </section>
    </>
  );
}
