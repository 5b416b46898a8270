import open from "open";
import { askedStoreName } from "../../config/places.ts";
import { listen } from "../../http/listen.ts";
import { auditPage } from "../../web/app.ts";
import { Desks } from "../../web/desks.ts";
import { Key } from "../../web/key.ts";
import type { Cli } from "../cli.ts";
import { stopSignal } from "../stop-signal.ts";
import { say, warn } from "../terminal.ts";

interface Options {
  readonly port?: number;
  readonly open: boolean;
}

export async function run(cli: Cli, options: Options): Promise<void> {
  const { home, database } = cli.places;
  const asked = askedStoreName(cli.places, cli.options.store);
  const [key, desks] = [new Key(), new Desks(cli.places)];
  const server = await listen(auditPage({ home, database, asked, key, desks }), options.port ?? 0);
  const stopped = stopSignal();

  const address = `${server.origin}/?key=${key.value}`;
  say(cli.options.json ? JSON.stringify({ address }) : address);
  warn("Whoever has this address acts as you. Press Ctrl-C to stop.");
  desks.warm();
  if (options.open) {
    const byHand = (): void => warn("No browser could be started. Open the address yourself.");
    open(`${server.origin}/?ticket=${key.ticket()}`).then(
      (opener) => opener.on("error", byHand).on("exit", (status) => status && byHand()),
      byHand,
    );
  }

  await stopped;
  await server.close();
  desks.close();
}
