import {
  keepPreviousData,
  QueryClient,
  type UseQueryResult,
  useMutation,
  useQuery,
} from "@tanstack/preact-query";
import { createContext } from "preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import type { z } from "zod";
import type { commands, questions } from "../api.ts";
import type { Shelf } from "../app.ts";

type Question = keyof typeof questions;
type Command = keyof typeof commands;
type Calls = typeof questions & typeof commands;
export type Input<Name extends keyof Calls> = z.input<Calls[Name]["input"]>;
export type Answer<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]["answer"]>>;

const PULSE_MS = 1000;
const SHELF_MS = 4000;
const KEY = new URLSearchParams(location.search).get("key") ?? "";

/** These cost much to answer, and a new entry does not change them. */
const STILL = new Set<unknown>(["evidence", "payload", "undoPreview"] satisfies Question[]);

/** The name of the store that is shown. */
export const StoreName = createContext("");

// The server is on this machine, so it makes no difference whether the browser is online.
export const answers = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export function urlOf(path: string, store = ""): string {
  return `${path}?${new URLSearchParams({ key: KEY, store })}`;
}

async function request<Result>(url: string, input?: unknown): Promise<Result> {
  const init = input === undefined ? {} : { method: "POST", body: JSON.stringify(input) };
  const response = await fetch(url, init).catch(() => {
    throw new Error("Claimbook has stopped. Run `claimbook ui` again, and open its new address.");
  });
  if (response.ok) return response.json();
  throw new Error(await response.text());
}

export function useShelf(): UseQueryResult<Shelf> {
  const queryFn = () => request<Shelf>(urlOf("/api/stores"));
  return useQuery({ queryKey: ["stores"], queryFn, refetchInterval: SHELF_MS });
}

interface Options<Name extends Question> {
  /** Asks again every second for as long as this holds. */
  readonly pollWhile?: (answer?: Answer<Name>) => boolean | undefined;
  /** Forgets the answer as soon as it is no longer shown. */
  readonly once?: boolean;
}

/** An answer that follows the store. While the input changes, the last answer stays in view. */
export function useAnswer<Name extends Question>(
  name: Name,
  input: Input<Name>,
  { pollWhile, once }: Options<Name> = {},
): UseQueryResult<Answer<Name>> {
  const store = useContext(StoreName);
  return useQuery<Answer<Name>>({
    queryKey: [name, store, input],
    queryFn: () => request(urlOf(`/api/${name}`, store), input),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => (pollWhile?.(state.data) ? PULSE_MS : false),
    ...(once && { gcTime: 0 }),
  });
}

export function useCommand<Name extends Command>(name: Name) {
  const store = useContext(StoreName);
  return useMutation<Answer<Name>, Error, Input<Name>>({
    mutationFn: (input) => request(urlOf(`/api/${name}`, store), input),
    onSuccess: () => void refresh(["pulse"]).then(() => refresh(["verified"])),
    // What was sent may be a secret to erase.
    gcTime: 0,
  });
}

/** An answer that is on its way is not given up, or a slow one would never arrive in a busy store. */
async function refresh(queryKey?: readonly Question[]): Promise<void> {
  const filter = {
    queryKey,
    predicate: ({ queryKey: [name] }: { queryKey: readonly unknown[] }) =>
      !STILL.has(name) && (queryKey !== undefined || name !== "pulse"),
  };
  const invalidate = () => answers.invalidateQueries(filter, { cancelRefetch: false });
  if (answers.isFetching(filter) > 0) await invalidate();
  await invalidate();
}

/** Watches the store, and has every other answer renewed when it changes. */
export function usePulse(): UseQueryResult<Answer<"pulse">> {
  const pulse = useAnswer("pulse", {}, { pollWhile: () => true });
  const seen = useRef(pulse.data);
  useEffect(() => {
    const [before, now] = [seen.current, pulse.data];
    seen.current = now;
    if (!now || before === now) return;
    // After an erasure no old answer may be shown, not even until the new one comes.
    if (!before || before.erasure === now.erasure) void refresh();
    else void answers.resetQueries({ predicate: ({ queryKey: [name] }) => !isFrame(name) });
  }, [pulse.data]);
  return pulse;
}

function isFrame(name: unknown): boolean {
  return name === "pulse" || name === "stores";
}
