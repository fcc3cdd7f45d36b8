import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { parseArguments } from "../cli/arguments.ts";
import { flag, flagsOf, integer } from "../cli/flags.ts";
import { Failure } from "../failure.ts";
import { fenced } from "../markdown/write.ts";
import { defineOperation } from "../operation.ts";
import { quoted } from "../output/markdown.ts";
import { weigh } from "../text/weight.ts";
import { cli } from "./harness.ts";
import { seeded } from "./properties.ts";

const echo = defineOperation({
  name: "echo",
  summary: "Repeats its input",
  effect: "read",
  positionals: ["query"],
  examples: ['"a b" --num 3'],
  input: z.strictObject({
    query: flag(z.optional(z.string()), "What to say"),
    queries: flag(z.optional(z.array(z.string())), "Several", { list: "spaced" }),
    source: flag(z.optional(z.array(z.string())), "Names", { list: "comma" }),
    sort: flag(z.optional(z.enum(["score", "date"])), "Order"),
    num: flag(z._default(integer(1, 10), 5), "How many"),
    cache: flag(z._default(z.boolean(), true), "Skip the cache"),
    table: flag(z.optional(z.boolean()), "Tables", { takesBoolean: true }),
  }),
  output: z.any(),
  run: async (input) => {
    if (input.query === "fail") throw new Failure("network", "It broke");
    return input;
  },
  render: (output) => fenced(output.query ?? ""),
});

test.each([
  [["--queries", "a", "b c", "--num=3"], { queries: ["a", "b c"], num: 3 }],
  [["q", "--sou", "a, b", "--source", "c"], { query: "q", source: ["a", "b", "c"] }],
  [["--no-cache", "--table", "false", "-5"], { query: "-5", cache: false, table: false }],
  [["--legacy-peer-deps is not recognised"], { query: "--legacy-peer-deps is not recognised" }],
  [["--", "--num"], { query: "--num", num: 5 }],
])("%j is read as argparse reads it", async (argv, expected) => {
  expect((await cli(echo, argv)).json).toMatchObject(expected);
});

test.each([
  [["--qeuries", "a"], "Did you mean --queries?"],
  [["--no_cache"], "Did you mean --no-cache?"],
  [["-num", "3"], "Did you mean --num?"],
  [["--so", "a"], "--so could be --source or --sort"],
  [["--sort", "data"], "Did you mean date?"],
  [["--num", "11"], '--num must be at most 10 (got "11")'],
  [["--num", "many"], "--num must be a number"],
  [["--num"], "--num needs a value"],
  [["a", "b"], "Put quotes"],
  [["--budget", "999"], "--budget must be at least 1000"],
])("%j is a usage error", async (argv, message) => {
  const { code, stderr, json } = await cli(echo, argv);
  expect([code, json.failure.kind]).toEqual([2, "usage"]);
  expect(stderr).toContain(message);
});

test("help shows each flag and the examples", async () => {
  const { code, stdout } = await cli(echo, ["-h"]);
  expect(code).toBe(0);
  for (const part of ["echo [QUERY]", "--no-cache", "--sort score|date", "(default 5)", 'echo "a b" --num 3']) {
    expect(stdout).toContain(part);
  }
});

test("an expected failure exits 1 with a next step and no stack", async () => {
  const { code, stderr, json } = await cli(echo, ["fail"]);
  expect([code, stderr]).toEqual([1, ""]);
  expect(json.failure).toEqual({ kind: "network", message: "It broke", hint: expect.stringContaining("proxy") });
});

test("output that an operation did not fit stays within the budget, well-formed, and says so", async () => {
  const long = ["汉字 text\n".repeat(2000), "--budget", "1000"];
  const [json, markdown] = [await cli(echo, long), await cli(echo, [...long, "--format", "markdown"])];
  expect(Math.max(weigh(json.stdout), weigh(markdown.stdout))).toBeLessThanOrEqual(1000);
  expect(json.json.cut_to_budget.whole_weight).toBeGreaterThan(1000);
  expect(markdown.stdout).toMatch(/\n````\n\n\[Cut at the budget/);
});

test("no key and no terminal escape reaches stdout", async () => {
  const { stdout } = await cli(echo, ["\x1b[31mred\x07 exa-secret", "--format", "markdown"], {
    EXA_API_KEY: "exa-secret",
  });
  expect(stdout).toContain("\nred ***\n");
});

test("any value survives as --flag=value, and any command line is read or refused", () => {
  const flags = flagsOf(echo.input);
  const word = fc.oneof(fc.string(), fc.constantFrom("--queries", "--s", "--no-", "--", "--table", "--num=", "-"));
  fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.array(word), (value, argv) => {
      expect(parseArguments([`--queries=${value}`], flags, [])).toEqual({ queries: [value] });
      try {
        parseArguments(argv, flags, ["query"]);
      } catch (error) {
        expect(error).toMatchObject({ kind: "usage" });
      }
    }),
    seeded(),
  );
});

test("outside text cannot leave its quote or its fence", () => {
  const text = fc.string({ unit: fc.constantFrom("`", "```", "\n", "\r", "\u2028", "# ", "x", "\x1b[0m") });
  fc.assert(
    fc.property(text, (outside) => {
      expect(
        quoted(outside)
          .split(/\r|\n|\u2028/)
          .every((line) => line.startsWith(">")),
      ).toBe(true);
      const block = fenced(outside, "");
      expect(block.split(block.slice(0, block.indexOf("\n")))).toHaveLength(3);
    }),
    seeded(),
  );
});
