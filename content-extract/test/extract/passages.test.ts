import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { html } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { extract, quote } from "../../src/index.ts";
import { findQuote } from "../../src/reading/quote/find-quote.ts";
import { user } from "./samples.ts";

const routine = (count, topic) =>
  Array.from(
    { length: count },
    (_, n) => `<p>Entry ${n} of the ${topic} journal records a quiet day at the studio.</p>`,
  ).join("");
const entry = (name, signature, text) =>
  `<dl class="py function"><dt id="${name}" class="sig">${name}(${signature})</dt><dd>${text}</dd></dl>`;
const cones = Array.from({ length: 90 }, (_, n) => `<tr><td>cone${n}</td><td>${900 + n * 3}</td></tr>`).join("");
const MANUAL = `<title>Kiln manual</title><main><h1>Kiln manual</h1>${routine(6, "opening")}
<h2 id="firing">Firing</h2>${routine(6, "firing")}
${entry(
  "kiln.fire",
  "schedule, *, timeout=None, vent=False, ramp=None, hold=None, **options",
  `<p>Fires the kiln by a schedule, as the <a href="https://club.example/${"far/".repeat(200)}">club handbook</a> describes it.</p>
   <p>If the timeout expires, the burner is shut off.</p>${routine(3, "fire")}<p>A timeout of zero leaves the burner cold from the start.</p>`,
)}
${entry("kiln.fire_all", "", "<p>Fires every kiln. If the timeout expires, the burner stays alight.</p>")}
<dl><dt><code>--vent-all</code></dt><dd><p>Opens every vent.</p></dd><dt><code>-v</code>, <code>--vent</code></dt><dd><p>Opens the top vent.</p></dd></dl>
<p>Either choice needs the flue to be swept beforehand, at least once in each season.</p>
<h2 id="cooling">Cooling</h2><p>To calibrate the thermocouple, run this:</p><pre><code>kilnctl probe --zero\nkilnctl apply</code></pre>
<p><img src="damper.png" alt="damper"></p>${routine(6, "cooling")}
<h2 id="温度">Cones</h2><table><caption>Table 2. Bending points</caption><tr><th>Cone</th><th>Degrees</th></tr>${cones}</table></main>`;

async function manual() {
  const site = await fake({ "*": html(MANUAL) });
  const { env } = user();
  const url = `${site.url}/manual`;
  const run = (...args) => cli(extract, args, env);
  const json = async (...args) => (await run(url, ...args)).json;
  const text = async (...args) => (await run(url, ...args, "--format", "markdown")).stdout;
  return { url, run, json, text };
}

/** Reads each text as a file, and gives a way to ask about their snapshots. */
async function stored(...texts) {
  const { env } = user();
  const ids = [];
  for (const [index, text] of texts.entries()) {
    const file = join(env.HOME, `${index}.md`);
    writeFileSync(file, text);
    ids.push((await cli(extract, ["--file", file], env)).json.document_id);
  }
  return { ids, ask: (...args) => cli(extract, [...ids.flatMap((id) => ["--document-id", id]), ...args], env) };
}

describe("a passage says what it is about", () => {
  test("by its path down to the function, and a link that opens there", async () => {
    const { url, json, text } = await manual();
    const { passages, match } = await json("--query", "is the burner shut off when it times out");
    expect(match).toEqual({ strength: "strong", missing_terms: [] });
    expect(passages[0]).toMatchObject({
      text: expect.stringContaining("the burner is shut off"),
      path: ["Kiln manual", "Firing", "kiln.fire(…)"],
      link: `${url}#kiln.fire`,
    });
    const printed = await text("--query", "burner");
    expect(printed).toMatch(/shut off\.\n> \[…\]\n> A timeout of zero/);
    expect(printed.match(/under "Firing › kiln\.fire\(…\)"/g)).toHaveLength(1);
    expect((await json("--query", "flue swept")).passages[0].path).toEqual(["Kiln manual", "Firing"]);
  });

  test("a row brings its header and caption, and a colon its code", async () => {
    const { json, text } = await manual();
    expect(await text("--query", "cone77", "--budget", "1000")).toMatch(
      /under "Cones › Table 2\. Bending points".*\n> \| Cone \| Degrees \|[\s\S]*\| cone77 \| 1131 \|/,
    );
    expect((await json("--query", "calibrate thermocouple")).passages[0].text).toMatch(
      /run this:\n\n```\n.*\nkilnctl apply\n```$/,
    );
  });

  test("an entry brings the sentence that defines it, whatever its words", async () => {
    const others = Array.from({ length: 9 }, (_, n) => `## option${n}\n\nEach shelf has a number.`);
    const own = `## skipdirs\n\nNames the places that a run passes over.\n\n${"Patterns follow the shell's rules.\n\n".repeat(3)}So the old shelf folder is never searched.`;
    const { ask } = await stored([...others, own].join("\n\n"));
    const { stdout } = await ask("--query", "shelf folder searched", "--max-chars", "200", "--format", "markdown");
    expect(stdout).toMatch(/under "skipdirs".*\n> Names the places[\s\S]*never searched/);
  });

  test("a table with a blank header brings none, and cut code says which lines it is", async () => {
    const lines = Array.from({ length: 60 }, (_, n) => `step(${"abcdefghij"[n % 10]}, ${n * 7})`).join("\n");
    const rows = Array.from({ length: 60 }, (_, n) => `| Row ${n} | It holds nothing to look for, like the others |`);
    const { ask } = await stored(
      [
        `Warm the glaze like this:\n\n\`\`\`\n${lines}\nquench(now)\n\`\`\``,
        "To quench is to cool at once.",
        `| | |\n| --- | --- |\n${rows.join("\n")}\n| Syntax | The flux is named by its maker's code, in capitals |`,
      ].join("\n\n"),
    );
    const text = async (query) => (await ask("--query", query, "--max-chars", "300", "--format", "markdown")).stdout;
    expect(await text("flux")).not.toContain("---");
    expect(await text("quench")).toMatch(/quench\(now\)\n> `+\n> \[only lines \d+-61 of 61; the rest is left out\]/);
    expect(await text("warm the glaze")).toMatch(/like this:.*step\(a, 0\).*\[only lines 1-\d+ of 61;/s);
  });

  test("addresses and images are left out, unless links are asked for", async () => {
    const { json } = await manual();
    const [{ text }] = (await json("--query", "club handbook", "--max-chars", "80")).passages;
    expect(text).toBe("Fires the kiln by a schedule, as the club handbook describes it.");
    expect((await json("--query", "club handbook", "--links", "all")).passages[0].text).toContain(
      "(https://club.example/far/",
    );
    expect((await json("--query", "damper")).passages).toEqual([]);
  });

  test("JSON spends most of a small budget on passages", async () => {
    const { url, run } = await manual();
    const { json, stdout } = await run(url, "--query", "quiet day at the studio", "--budget", "2000");
    expect(weigh(stdout)).toBeLessThanOrEqual(2000);
    expect(json.passages.map(({ text }) => text).join("").length).toBeGreaterThan(1100);
  });

  test("by its page, or its time in a recording", async () => {
    const ctx = await context({});
    const ask = async (document) => (await quote(ctx, [document], ["glaze"], { budget: 500 })).passages[0][0];
    const markdown = "<!-- page 1 -->\nWelcome to the class.\n\n<!-- page 2 -->\nStir the glaze well.";
    expect(await ask({ markdown, page_count: 2, source_url: "https://a.example/b.pdf#x" })).toMatchObject({
      page: 2,
      link: "https://a.example/b.pdf#page=2",
    });
    const anchors = [0, markdown.indexOf("Stir")].map((offset, n) => ({
      offset,
      seconds: n * 95,
      url: `https://v.example/?t=${n * 95}s`,
    }));
    expect(await ask({ markdown, anchors })).toMatchObject({ seconds: 95, link: "https://v.example/?t=95s" });
  });

  test("a changelog's version counts as a heading when it is underlined", async () => {
    const { ask } = await stored(
      "Changes\n=======\n\n2.1.0\n-----\n\n- Adds a soak timer.\n\n2.0.0\n-----\n\n- Drops the dial.\n",
    );
    expect((await ask("--query", "soak timer")).json.passages[0].path).toEqual(["Changes", "2.1.0"]);
  });
});

describe("a weak match", () => {
  test("lists the missing words, and where nothing matches shows the outline", async () => {
    const { json, text } = await manual();
    expect((await json("--query", "studio rent and insurance premiums")).match).toEqual({
      strength: "weak",
      missing_terms: ["rent", "insurance", "premiums"],
    });
    expect(await text("--query", "rent")).toMatch(/^No word of the question.*Outline:.*- Cooling/s);
    expect(await json("--query", "zeppelin")).toMatchObject({
      status: "empty",
      match: { strength: "none" },
      passages: [],
    });
  });

  test("becomes strong when another wording matches, in either order", async () => {
    const { json } = await manual();
    const wordings = [
      ["--query", "adjust my pyrometer"],
      ["--query", "calibrate thermocouple"],
    ];
    for (const args of [wordings.flat(), wordings.toReversed().flat()]) {
      expect(await json(...args)).toMatchObject({
        match: { strength: "strong" },
        passages: { 0: { heading: "Cooling" } },
      });
    }
  });
});

test("an entry is in the outline, and --section finds it by its name", async () => {
  const { json } = await manual();
  expect((await json("--outline")).outline.map(({ title }) => title)).toContainEqual(
    expect.stringMatching(/^kiln\.fire\(.*\*\*options\)$/),
  );
  for (const name of ["kiln.fire", "fire()", "Firing › kiln.fire(…)"])
    expect((await json("--section", name)).markdown).toContain("shut off");
  expect((await json("--section=--vent")).markdown).toContain("top vent");
});

test("a fragment opens at its place, and one that names none says so", async () => {
  const { url, run } = await manual();
  const open = async (fragment, ...args) => (await run(`${url}#${fragment}`, "--max-chars", "600", ...args)).json;
  expect(await open("cooling")).toMatchObject({
    markdown: expect.stringMatching(/^## Cooling/),
    notes: [expect.stringContaining("#cooling")],
  });
  expect((await open("温度")).markdown).toMatch(/^## Cones/);
  expect((await open("cooling", "--offset", "0")).markdown).toMatch(/^# Kiln manual/);
  expect(await open("glazing")).toMatchObject({
    offset: 0,
    notes: [expect.stringContaining("No place is named #glazing")],
  });
});

describe("--find", () => {
  test("judges each quote, and an invented one beside a real one is not found", async () => {
    const { url, run, json } = await manual();
    const quotes = ["the burner is never shut off", "the burner is shut off"];
    const result = await json(...quotes.flatMap((words) => ["--find", words]));
    expect(result).toMatchObject({
      found: false,
      quotes: [{ quote: quotes[0], found: false, matches: [] }, { found: true }],
    });
    expect(result.quotes[0].nearest.text).toContain("is shut off");
    const many = Array.from({ length: 8 }, (_, n) => [
      "--find",
      `Entry ${n} of the firing journal records a quiet day`,
    ]).flat();
    const { stdout } = await run(url, ...many, "--budget", "1000", "--format", "markdown");
    expect(stdout).toMatch(/^2 of 8 quotes NOT found[\s\S]*Quote 8 NOT found/);
  });

  test.each([
    ["the lid … until morning", 1],
    ["Keep [...] shut...morning", 1],
    ["… the lid shut …", 1],
    ["until morning … the lid", 0],
    ["the lid … until evening", 0],
    ["the lid … the end", 0],
    ["窑门……早晨", 1],
  ])("takes an ellipsis: %s", (words, count) => {
    const text = `Keep the lid shut, whatever happens, until morning. 窑门要一直关到第二天早晨。${"Wait. ".repeat(400)} The end.`;
    expect(findQuote(text, words)).toHaveLength(count);
  });

  test.each([
    ["an oven. Kilns have burnt for ages to fire pots", 1],
    ["It emits CO2 from 12,500 unfired pots", 1],
    ["Open the lid. Load it", 1],
    ["1. Open the lid 2. Load it", 1],
    ["at 103 degrees", 0],
    ["at 10 degrees", 0],
    ["read a[2]", 0],
  ])("passes over marks and markup: %s", (words, count) => {
    const text = `an [oven](/a_(b)).[1] Kilns have burnt for ages<sup>2</sup> to fire ![icon](/i.png) pots at 10<sup>3</sup> degrees.
It emits CO<sub>2</sub> from 12\u202f500 **un**fired pots. Then read a[1].\n\n1. Open the lid\n2. Load it`;
    expect(findQuote(text, words)).toHaveLength(count);
  });

  test("an ellipsis may skip to a later place of the next words", () => {
    const gap = "x ".repeat(500);
    expect(findQuote(`start middle ${gap} middle ${gap} end`, "start … middle … end")).toHaveLength(1);
  });
});

test("symbols alone are found as they are typed, and filler words alone are a weak match", async () => {
  const { ask } = await stored("It costs $5, or $6.\n\n`$?` means the last status, and $\\* all of them.");
  const counts = (await ask("--find=$?", "--find=$*", "--find=$!")).json.quotes.map(({ match_count }) => match_count);
  expect(counts).toEqual([1, 1, 0]);
  expect((await ask("--query", "what does $! mean")).json.match.strength).toBe("weak");
});

test("several snapshots with one query are ranked together, and one that is gone is named", async () => {
  const log = (topic) => Array.from({ length: 40 }, (_, n) => `The ${topic} kiln was swept on day ${n}.`).join("\n\n");
  const { ids, ask } = await stored(log("north"), `${log("south")}\n\nThe kiln's warranty lasts 87 months.`);
  const { json } = await ask("--query", "kiln warranty", "--document-id", "0123456789abcdef");
  expect(json).toMatchObject({
    status: "partial",
    match: { strength: "strong" },
    results: [
      { document_id: ids[1], passages: [{ text: expect.stringContaining("87 months") }] },
      { document_id: ids[0], passages: [], match: { strength: "weak" } },
      { source_url: "0123456789abcdef", failure: { kind: "gone" } },
    ],
  });
  expect((await ask("--outline")).json.results.map(({ document_id }) => document_id)).toEqual(ids);
});

test("any other flag that is given twice warns", async () => {
  const { url, run } = await manual();
  expect((await run(url, "--section", "Firing", "--section", "Cooling")).stderr).toMatch(
    /Warning: --section .* only the last/,
  );
  expect((await run(url, "--query", "a", "--query", "b")).stderr).toBe("");
});
