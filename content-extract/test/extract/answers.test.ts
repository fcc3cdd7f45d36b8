import { describe, expect, test } from "vitest";
import { user } from "./samples.ts";

const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const PARTS = "Burner Damper Flue Shelf Probe Relay Vent Door Pilot Fan Hood Grate".split(" ");
const care = (part) =>
  many(6, (n) => `Rule ${n} for the ${part} says that its timer is checked by default on day ${n * 3} of a firing.`);
const directive = (part, n) => `## ${part}Timeout Directive

| | |
| --- | --- |
| Default: | \`${part}Timeout ${n + 5}\` |
| Module: | kiln core |

Sets how long the controller waits for the ${part.toLowerCase()}.

${care(part.toLowerCase()).join("\n\n")}`;
const PARAMETERS = `## RampPlan Directive

Plans how the heat rises.

${many(12, (n) => `Stage ${n} of a plan takes a parameter, and its default suits most loads of stoneware.`).join("\n\n")}

| Parameter | Default | Description |
| --- | --- | --- |
${many(20, (n) => `| knob${n} | ${n} | A parameter whose default ignores the retry parameter of stage ${n}. |`).join("\n")}
| retry | 60 | Seconds to wait. It starts again after that. |`;
const MANUAL = ["# Kilnd 2.4 manual", ...PARTS.map(directive), PARAMETERS].join("\n\n");

function asker(markdown = MANUAL) {
  const { run, save } = user();
  const file = ["--file", save("manual.md", markdown)];
  const json = async (...args) => (await run(...file, ...args)).json;
  const text = async (...args) => (await run(...file, ...args, "--format", "markdown")).stdout;
  return { run: (...args) => run(...file, ...args), json, text };
}
const quoted = ({ passages }) => passages.map(({ text }) => text).join("\n");

describe("a question that names an entry", () => {
  test.each(["FlueTimeout", "FlueTimeout default", "What is the default value of the FlueTimeout setting in Kilnd?"])(
    "gets that section alone, and leads: %s",
    async (question) => {
      const { json, stdout } = await asker().run("--query", question);
      expect(new Set(json.passages.map(({ heading }) => heading))).toEqual(new Set(["FlueTimeout Directive"]));
      expect(quoted(json)).toContain("`FlueTimeout 7`");
      expect(json.leads[0].path.at(-1)).toMatch(/Directive$/);
      expect(json.notes.join()).not.toContain("guesses");
      expect(stdout.length).toBeLessThan(2500);
    },
  );

  test("gets the row that it names, under its header, and no other", async () => {
    const text = await asker().text("--query", "RampPlan retry parameter default");
    expect(text).toMatch(/^Note: This is a part of the section/m);
    expect(text).toMatch(/> \| Parameter \| Default .*> \| retry \| 60 \| Seconds to wait\. It starts again/s);
    expect(text).not.toMatch(/^> \| knob/m);
  });

  test.each([
    ["a row", "| Name | Meaning |\n| --- | --- |\n", (name, words) => `| \`${name}\` | ${words} |`],
    ["an item", "", (name, words) => `- \`${name}\`: ${words}`],
    ["an item with a type", "", (name, words) => `- **${name}** \`number | null\` (optional) - ${words}`],
  ])("stops at %s of a setting that has no heading", async (_, header, line) => {
    const others = many(40, (n) => line(`max_step_${n}`, `The most retries of step ${n}, by default ${n}.`));
    const own = line("max_retries", "How often a call is made again. It starts at 3.");
    const { json } = asker(`${MANUAL}\n\n## Options\n\n${header}${others.toSpliced(30, 0, own).join("\n")}`);
    const answer = await json("--query", "max_retries default");
    expect(quoted(answer)).toContain(own);
    expect(quoted(answer).length).toBeLessThan(1500);
  });

  test("is not cut short when it also asks what other sections say, or for an amount of text", async () => {
    const { json } = asker(`${MANUAL}\n\n## Glazes\n\nA celadon cracks when it cools in a draught.`);
    expect(quoted(await json("--query", "FlueTimeout celadon cracks draught"))).toContain("A celadon cracks");
    expect(quoted(await json("--query", "RampPlan", "--max-chars", "4000")).length).toBeGreaterThan(2500);
  });
});

test("a name in camel case outweighs the words that it starts with", async () => {
  const mock =
    "## defaultReplyHeaders\n\nThe default headers of a reply. Default headers join the headers that are given.";
  const own = "## Client\n\nIt waits for five minutes, unless headersTimeout says otherwise. That is the default.";
  const { passages } = await asker([MANUAL, mock, own].join("\n\n")).json("--query", "headersTimeout default");
  expect(passages[0].heading).toBe("Client");
});

describe("a name that occurs nowhere", () => {
  test.each(["FlueRetries", "flue_retries", "--flue-retries", "E0716", "8443"])(
    "is told first, and does not shorten the answer: %s",
    async (name) => {
      const text = await asker().text(`--query=Kilnd ${name} timer default`);
      expect(text.split("\n", 1)).toEqual([`Nowhere in what was read: ${name}.`]);
      expect(text.length).toBeGreaterThan(5000);
    },
  );

  test.each([
    ["a common word", ["is the timer expensive"]],
    ["the product's own name", ["kilndctl timer"]],
    ["a word that the text writes as two", ["timer of the kilncore"]],
    ["a guess's word", ["timer default", "GlazeTimer default"]],
  ])("is not %s", async (_, queries) => {
    const text = await asker().text(...queries.flatMap((query) => ["--query", query]));
    expect(text).toMatch(/^\d+ passages/);
  });
});

test("a question that comes alone is asked for guesses, and nothing speaks of strength or routine", async () => {
  const { text } = asker();
  expect(await text("--query", "when is the timer checked")).toMatch(/^Note: .*two --query guesses/m);
  expect(await text("--query", "when is the timer checked", "--query", "day of a firing")).not.toMatch(
    /guesses|strong|weak|by local/,
  );
});

test("a short sentence between two passages is kept, though it has no word of the question", async () => {
  const filler = many(60, (n) => `Shelf ${n} holds bowls and mugs, which are stacked with care by the night shift.`);
  const told = [
    "The damper closes by itself when the flue has cooled after a long firing.",
    "This takes 40 minutes.",
    "The damper opens again once the flue is warm, and the burner has been lit.",
  ].join("\n\n");
  const { json } = asker(filler.toSpliced(30, 0, told).join("\n\n"));
  expect((await json("--query", "damper and flue")).passages).toMatchObject([{ text: told }]);
});

test("leads are places that were not shown, and --at opens them whole in one call", async () => {
  const { json } = asker();
  const { leads } = await json("--query", "FlueTimeout default");
  const opened = await json(...leads.slice(0, 2).flatMap(({ offset }) => ["--at", `${offset}`]));
  expect(leads.map(({ path }) => path.at(-1))).not.toContain("FlueTimeout Directive");
  for (const { path } of leads.slice(0, 2)) {
    const own = opened.passages.find(({ heading }) => heading === path.at(-1));
    expect(own.text).toMatch(/^\| \| \|.*Rule 5 /s);
  }
  expect((await json("--at", "999999")).failure).toMatchObject({ kind: "usage" });
});

describe("some of many like things", () => {
  const rows = many(300, (n) => `| Pot ${n} | ${n % 3 ? "sold" : "cracked in the kiln"} |`).join("\n");
  test.each([
    [`| Pot | Fate |\n| --- | --- |\n${rows}`, /Only \d+ of a table's 300 rows.*--grep.*--sql/],
    [many(300, (n) => `- Pot ${n} was cracked in the kiln.`).join("\n"), /Only \d+ of a list's 300 items.*--grep/],
    [many(90, (n) => `## Pot ${n}\n\nIt cracked on day ${n}.`).join("\n\n"), /Only \d+ of the 90 sections.*--grep/],
  ])("are said to be a sample (%#)", async (markdown, notice) => {
    expect(await asker(markdown).text("--query", "all cracked pots", "--budget", "3000")).toMatch(notice);
  });

  test("one row of a table does not pass for its last", async () => {
    const table = `| Pot | Fate |\n| --- | --- |\n| Jug | shattered |\n${rows}\n| Urn | stolen |`;
    const ask = (query) => asker(table).text("--query", query, "--budget", "1000");
    expect(await ask("shattered")).toMatch(/Jug \| shattered.*\n> \[… more rows\]/s);
    expect(await ask("stolen")).toMatch(/Urn \| stolen \|(?!.*more rows)/s);
  });

  test("are not an answer that a few sections give", async () => {
    expect(await asker().text("--query", "burner, damper and grate")).not.toContain("Only ");
  });
});
