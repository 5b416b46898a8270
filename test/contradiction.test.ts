import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  type Contradiction,
  findContradictions,
  type Saying,
} from "../ledger/contradiction/find.ts";

function sayings(texts: readonly string[]): Saying[] {
  return texts.map((content) => ({ content }));
}

function reasons(...texts: string[]): string[] {
  return findContradictions("Dana Reyes", sayings(texts)).map(({ reason }) => reason);
}

function pairs(texts: readonly string[]): string[][] {
  const found = findContradictions("Dana Reyes", sayings(texts));
  return found.map(({ claims }) => claims.map(({ content }) => content));
}

describe("a contradiction", () => {
  it.each([
    ["Eats meat", "Doesn't eat meat", "one negates the other"],
    ["Uses Redis for caching", "No longer uses Redis", "one negates the other"],
    ["Is available", "Is unavailable", "one negates the other"],
    ["Caching is enabled", "Caching is disabled", "different states: enabled, disabled"],
    ["Works at Acme", "Dana is an engineer at Initech", "different employer: Acme, Initech"],
    ["Lives in Lisbon", "Moved to Oslo", "different location: Lisbon, Oslo"],
    ["Is 34 years old", "Age: 36", "different age: 34, 36"],
    ["Version: 2.5.3", "Now at version 2.6", "different version: 2.5.3, 2.6"],
    ["Due on 2025-02-10", "Deadline moved to March 3", "different deadline: 2025-02-10, March 3"],
    ["Has two children", "Has 3 kids", "different values: two, 3"],
  ])("is found between %j and %j", (older, newer, reason) => {
    expect(reasons(older, newer)).toEqual([reason]);
  });

  it("is found between relations, and between a relation and an observation", () => {
    const acme = { content: "works_at", object: "Acme" };
    for (const other of [
      { content: "WORKS_FOR", object: "Hooli" },
      { content: "Works at Hooli" },
    ]) {
      expect(findContradictions("Dana", [acme, other])).toEqual([
        { claims: [acme, other], reason: "different employer: Acme, Hooli" },
      ]);
    }
  });

  it("is reported once, however many rules see it", () => {
    expect(reasons("Status: open", "Status: closed")).toEqual(["different status: open, closed"]);
  });
});

describe("no contradiction", () => {
  it.each([
    ["things that can be many", "Speaks French", "Speaks German"],
    ["list items", "Note: 3 retries", "Note: 5 retries"],
    ["numbered things", "Worker 1 is healthy", "Worker 2 is unhealthy"],
    ["dated events", "Visited Japan in 2019", "Visited Japan in 2023"],
    ["a past and a present job", "Worked at Acme", "Works at Initech"],
    ["a past job and its end", "Worked at Acme", "No longer works at Acme"],
    ["a possibility and a fact", "Might be living in Rome", "Lives in Oslo"],
    ["facts about different people", "Her sister lives in Rome", "Lives in Oslo"],
    ["different scopes", "Log level is debug in staging", "Log level is warn in production"],
    ["a habit and its exception", "Drinks coffee", "Does not drink coffee after 3pm"],
    ["a town and a country", "Lives in Portugal", "Lives in Lisbon"],
    ["a name and its initials", "Lives in NYC", "Lives in New York City"],
    ["one amount in two units", "Timeout is 60 seconds", "Timeout: 1 min"],
    ["one date in two forms", "Deadline is 2025-03-03", "Due 3rd of March"],
    ["two words for one state", "Status: done", "Status: completed"],
    ["statements in another language", "Vive en Sevilla", "住在北京"],
  ])("is found between %s", (_, older, newer) => {
    expect(reasons(older, newer)).toEqual([]);
  });

  it("is found in a series of figures for something that the vocabulary does not know", () => {
    const series = [61, 64, 59, 66, 70].map((pulse) => `Pulse: ${pulse}`);
    expect(reasons(...series.slice(0, 2))).toHaveLength(1);
    expect(reasons(...series)).toEqual([]);
  });

  it("is found in texts too long to be one statement", () => {
    const padding = " a-".repeat(80_000);
    expect(reasons(`Eats meat${padding}`, `Does not eat meat${padding}`)).toEqual([]);
  });
});

describe("among many claims", () => {
  it("each is paired with the newest that differs", () => {
    const ports = Array.from({ length: 1000 }, (_, i) => `Port is ${8000 + i}`);
    expect(pairs(ports)).toEqual(ports.slice(0, -1).map((port) => [port, "Port is 8999"]));
  });

  it("every claim on either side of a dispute is reported", () => {
    expect(pairs(["Lives in Rome", "Lives in Oslo", "Resides in Oslo"])).toEqual([
      ["Lives in Rome", "Lives in Oslo"],
      ["Lives in Rome", "Resides in Oslo"],
    ]);
  });

  it("a search about one claim finds the same pairs for it as the whole search", () => {
    const texts = fc.constantFrom(
      ...["Lives in Rome", "Moved to Oslo", "Does not live in Rome", "Has two dogs", "Has no pets"],
      ...[
        "Status: open",
        "Status: closed",
        "Is open",
        "Port is 80. Lives in Bern",
        "Port is 81",
        "",
      ],
    );
    const property = fc.property(fc.array(texts).map(sayings), (claims) => {
      const all = findContradictions("Dana", claims);
      for (const claim of claims) {
        const isOwn = (found: Contradiction<Saying>) => found.claims.includes(claim);
        expect(findContradictions("Dana", claims, [claim]).filter(isOwn)).toEqual(
          all.filter(isOwn),
        );
      }
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("any text gives distinct pairs of the given claims, older first", () => {
    const word = fc.oneof(
      fc.constantFrom(
        ..."is : not lives in port status open closed 3 $5 May constructor".split(" "),
      ),
      fc.string({ unit: "binary", maxLength: 4 }),
    );
    const text = fc.array(word, { maxLength: 5 }).map((words) => words.join(" "));
    const saying = fc.record({ content: text, object: fc.option(text, { freq: 2 }) });
    const property = fc.property(text, fc.array(saying, { size: "medium" }), (subject, claims) => {
      const found = findContradictions(subject, claims).map((contradiction) =>
        contradiction.claims.map((claim) => claims.indexOf(claim)),
      );
      expect(new Set(found.map(String)).size).toBe(found.length);
      for (const [older = -1, newer = -1] of found) expect(0 <= older && older < newer).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
