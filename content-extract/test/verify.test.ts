import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { body, json, status } from "../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../shared/test/harness.ts";
import { weigh } from "../../shared/text/weight.ts";
import { claimsIn } from "../src/commands/verify/claims.ts";
import { extract, verify } from "../src/index.ts";

const REPORT = `# Harbour Kilns annual report 2031

## Customers

The company served 1,248,312 customers in 2031, up from 980,400 in 2030. Satisfaction reached 91.6%.
Our founder wrote that a kiln is only as good as its slowest firing. We never ship a kiln untested.

## Operations

The Leith factory employs 412 people. Export sales fell 7% during the strike, while home sales rose 12%.
Each kiln cools for three hours before inspection. The warranty does not cover the 14 heating elements.
Controllers run Glaze 3.10 and retry a failed sensor after 120 seconds. The test chamber reaches -40 degrees.

## Results

(in millions of dollars)

| | 2031 | 2030 |
|---|---|---|
| Net revenue | 5,139 | 4,698 |
| Research spending | 732 | 561 |

### Northern sales

(in millions of dollars)

| | 2031 | 2030 |
|---|---|---|
| Kilns | 2,916 | 2,480 |
| Glazes | 1,347 | 1,196 |
| Parts and accessories | 877 | 803 |
`;
const CHINESE = `# 青瓷窑业年报

## 用户

截至2031年3月4日，公司累计注册用户达到125万人，其中付费用户占比百分之三十。董事长表示，质量是窑炉的生命线。

## 工厂

景德镇工厂共有员工860人，全年产量增长15%。
`;

async function site() {
  const markdown = (text) => body(text, "text/markdown; charset=utf-8");
  return fake({ "GET /report": markdown(REPORT), "GET /zh": markdown(CHINESE), "*": status(404) });
}

describe("a sentence's verdict", () => {
  test.each([
    ["Harbour Kilns had 1,248,312 customers in 2031", "found"],
    ["It served about 1.25 million customers", "found"],
    ["It served 1,250,000 customers", "found"],
    ["It served over 1.2M customers", "found"],
    ["Satisfaction was 92%", "found"],
    ["Customer satisfaction is roughly 90 percent", "found"],
    ["Home sales rose 12% and export sales fell 7%", "found"],
    ["Leith employs 412 people (p. 9)", "found"],
    ["Kilns cool for 3 hours", "found"],
    ["A failed sensor is retried after two minutes", "found"],
    ["Net revenue was $5.14 billion in 2031", "found"],
    ["In 2030, research spending was $561 million", "found"],
    ["The founder says “a kiln is only as good as its slowest firing”", "found"],
    ['They write: "its slowest firing. We never ship a kiln untested."', "found"],
    ["公司在2031年服务了约125万名客户", "found"],
    ["利思工厂雇用了735人", "not_found", "735"],
    ["Northern sales of kilns were $2,916 million in 2031", "found"],
    ["Northern sales of kilns were $1,347 million in 2031", "not_found", "$1,347 million"],
    ["It served 1,248,313 customers", "not_found", "1,248,313"],
    ["It served 1.35 million customers", "not_found", "1.35 million"],
    ["It served 1.25 billion customers", "not_found", "1.25 billion"],
    ["It served over 1.3 million customers", "not_found", "1.3 million"],
    ["The Leith factory employs 410 people", "not_found", "410"],
    ["The Leith factory employs 732 people", "not_found", "732"],
    ["The Leith factory employs 14 people", "not_found", "14"],
    ["Satisfaction reached 12%", "not_found", "12%"],
    ["Export sales fell 12% during the strike", "not_found", "12%"],
    ["Each kiln cools for three days", "not_found", "three days"],
    ["Controllers run Glaze 3.1", "not_found", "3.1"],
    ["The test chamber reaches 40 degrees", "to_judge"],
    ["A failed sensor is retried after 120 MB", "not_found", "120 MB"],
    ["Net revenue was $4,698 million in 2031", "not_found", "$4,698 million"],
    ["Research spending was $5,139 million in 2031", "not_found", "$5,139 million"],
    ["It served 1,248,312 customers in 2029", "not_found", "2029"],
    [
      'The founder says "a kiln is not only as good as its slowest firing"',
      "not_found",
      "a kiln is not only as good as its slowest firing",
    ],
    ["The Leith factory does not employ 412 people", "to_judge"],
    ["The warranty does cover the 14 heating elements", "to_judge"],
    ["Export sales rose 7%", "to_judge"],
    ["A strike hurt exports", "to_judge"],
  ])("%s: %s", async (sentence, verdict, missing) => {
    const { url } = await site();
    const { claims } = (await cli(verify, ["--text", `${sentence} ([report](${url}/report)).`])).json;
    expect(claims).toMatchObject([{ verdict, urls: [`${url}/report`], missing: missing ? [missing] : [] }]);
  });

  test.each([
    ["The company has 1.25 million registered users", "found"],
    ["公司注册用户已有1,250,000人", "found"],
    ["注册用户为一百二十五万，付费用户占30%", "found"],
    ["董事长称「质量是窑炉的生命线」", "found"],
    ["截至2031年3月4日，注册用户约为１２５万", "found"],
    ["截至2031年3月5日，公司累计注册用户达到125万人", "not_found"],
    ["公司注册用户达到860万人", "not_found"],
    ["付费用户占比15%", "not_found"],
    ["董事长称“质量不是窑炉的生命线”", "not_found"],
    ["景德镇工厂全年产量没有增长15%", "to_judge"],
  ])("%s: %s", async (sentence, verdict) => {
    const { url } = await site();
    const { claims } = (await cli(verify, ["--text", `${sentence}【1】。\n\n参考资料\n\n【1】年报：${url}/zh`])).json;
    expect(claims).toMatchObject([{ verdict }]);
  });
});

describe("citations", () => {
  const [A, B] = ["https://a.example/x_(y)", "https://b.example/"];
  const one = [["It is 5.", A]];
  test.each([
    ["a link after the stop", `It is 5. [Annual report 2031](${A}) Next one.`, one],
    ["a link in the sentence", `It [is 5](${A} "Title").`, one],
    ["a numbered link", `It is 5.[[1]](${A})[[2]](${B})`, [["It is 5.", A, B]]],
    ["a reference link", `It [is 5][Doc].\n\n[doc]: <${A}> "Title"`, one],
    ["a short reference", `[It] is 5.\n\n[it]: ${A}`, one],
    ["a footnote", `It is 5.[^note]\n\n[^note]: Report, 2031,\n    ${A}`, one],
    ["numbers side by side", `It is 5 [1][2].\n\n[1]: ${A}\n[2]: ${B}`, [["It is 5.", A, B]]],
    ["a range", `It is 5 [1-2].\n\n## Sources\n\n1. [One](${A})\n2. Two, 2031. ${B}`, [["It is 5.", A, B]]],
    ["a list with no heading", `It is 5. [1]\n\n1. ${A}`, one],
    ["a list in a table", `It is 5<sup>1</sup>.\n\n**References**\n\n| # | URL |\n|---|---|\n| 1 | ${A} |`, one],
    ["a raised link", `It is 5<sup>[1](${A})</sup>.`, one],
    ["a bare URL", `It is 5 (see ${A}).`, one],
    ["a bare URL in Chinese", `共有5个${B}。另有6个。`, [["共有5个。", B]]],
    ["a source line", `It is 5.\nSource: ${A}`, one],
    ["wrapped lines and CRLF", `It is\r\n**5** <${A}>.`, one],
    ["terminal colours", `It is \x1b[31m5\x1b[0m <${A}>.`, one],
    ["abbreviations", `Dr. Lee of U.S. Steel has 5 [1].\n\n[1] ${A}`, [["Dr. Lee of U.S. Steel has 5.", A]]],
    ["a row", `| Name | Size |\n|-|-|\n| Kiln | 5 [1] |\n| Pot | 6 |\n\n[1] ${A}`, [["Kiln | 5", A]]],
    ["a table's credit", `| Name | Size |\n|-|-|\n| Kiln | 5 |\n\n来源：${A}`, [["Kiln | 5", A]]],
    ["an introduced list", `[The report](${A}) says:\n\n- It is 5.`, [["The report says:", A], ...one]],
    ["a block quotation", `> It is five.\n> Truly.\n> — [Lee](${A})`, [["“It is five. Truly.”", A]]],
    ["a table with no outer pipes", `Name | Size\n--- | ---\nKiln | 5 [1]\n\n[1] ${A}`, [["Kiln | 5", A]]],
    ["a row's name as its link", `| Name | Size |\n|-|-|\n| [Kiln](${A}) | 5 |`, [["Kiln | 5", A]]],
    ["a link under an item", `- It is 5.\n  - ${A}\n- It is 6.`, one],
    ["sources on one line", `It is 5 [1].\n\nSources: [1] ${A} [2] ${B}`, one],
    ["a named number", `It is 5 [Source 1].\n\n## Sources\n- Source 1: ${A}`, one],
    ["a number with a page", `It is 5 [1, p. 12].\n\n[1] ${A}`, one],
    ["a raised number", `It is 5 m².¹\n\n¹ ${A}\n² ${B}`, [["It is 5 m².", A]]],
    ["a trailing title", `It is 5 [Annual Report 2031](${A}).`, one],
    ["a date of access", `It is 5 (source: ${A}, accessed 2031-03-01).`, one],
    ["an HTML link", `It <a href="${A}">is 5</a>.`, one],
    ["code and images", `Use \`a[1]\` or \`${A}\`. ![5](${A})\n\n\`\`\`\ncurl ${A}\n\`\`\``, []],
    ["a later citation of the paragraph", `It is 5. It is 6 (${A}). It is 7.`, [...one, ["It is 6.", A]]],
    [
      "the next and the last",
      `It is 5. So <${A}>. No <${B}>.`,
      [
        ["It is 5.", A, B],
        ["So.", A],
        ["No.", B],
      ],
    ],
    ["a sentence that opens with code", `It is 5 (${A}). \`max\` is 6 (${B}).`, [...one, ["`max` is 6.", B]]],
    [
      "a source's own mark",
      `It says "it is five[13] or so" [1].\n\n[1] ${A}\n[13] ${B}`,
      [['It says "it is five or so".', A]],
    ],
    ["a number before the closing mark", `"It is five.[1]"\n\n[1] ${A}`, [['"It is five."', A]]],
    [
      "authors and years",
      `Lee et al. (2031) say 5.\n\nIt is 6 (Lee, 2030; 张三，2029).\n\nRay (2031) says 7.\n\n## References\n\nLee, A. (2031). Kilns. ${A}\n\n- Lee, A. (2030). Pots. doi:10.1/x\n- 张三. 窑炉. 2029. ${B}`,
      [
        ["Lee et al. (2031) say 5.", A],
        ["It is 6 (Lee, 2030; 张三，2029).", "https://doi.org/10.1/x", B],
      ],
    ],
    ["tildes in a traceback", `\`\`\`\n  ~~~~^~~\n\`\`\`\n\nIt is 5 (${A}).`, one],
    ["front matter and comments", `---\nurl: ${B}\n---\n<!-- ${B} -->\nIt is 5 (${A}).`, one],
    ["a number with no source", "It is 5 [7].", [["It is 5.", "[7]"]]],
  ])("%s", (_name, draft, expected) => {
    const cited = claimsIn(draft).filter(({ targets }) => targets.length > 0);
    expect(cited.map(({ text, targets }) => [text, ...targets])).toEqual(expected);
  });
});

test("problems come first, each with its cause or the source's nearest words", async () => {
  const { url } = await site();
  const draft = [
    "The Leith factory employs 412 people [1]. Satisfaction reached 96.1% [1]. A strike hurt exports [1].",
    "Rivals sold 9 kilns [2]. Prices rose 4% [3]. Margins are 30%. We like Python 3.11.",
    `[1] ${url}/report#top\n[2] ${url}/gone`,
  ].join("\n\n");
  const { json: result, code } = await cli(verify, ["--file", "-"], {}, { input: draft });
  expect(code).toBe(0);
  expect(result).toMatchObject({
    status: "partial",
    counts: { found: 1, not_found: 1, to_judge: 1, unreadable: 2, uncited: 1 },
    uncited: [{ text: "Margins are 30%.", line: 3 }],
    claims: [
      {
        verdict: "not_found",
        missing: ["96.1%"],
        passage: { text: expect.stringContaining("91.6%"), heading: "Customers" },
      },
      { verdict: "unreadable", failure: { kind: "gone" } },
      { verdict: "unreadable", failure: { message: "The draft gives no address for [3]" } },
      { verdict: "to_judge", passage: { text: expect.stringContaining("during the strike") } },
      { verdict: "found" },
    ],
  });
  const { stdout } = await cli(verify, ["--text", draft, "--format", "markdown"]);
  expect(stdout).toMatch(
    /^Cited sentences: 5 \(1 not found, 2 unreadable.*Missing: "96.1%".*> Satisfaction reached 91.6%.*## Found.*412 people.\n {2}See E/s,
  );
});

test("a fresh copy is used, however it was read, and a reranker never sees the draft", async () => {
  const [server, reranker] = [await site(), await fake({ "*": json({}) })];
  const env = sandbox({ RERANK_API_URL: reranker.url });
  await cli(extract, [`${server.url}/report`, "--links", "none"], env);
  const draft = `Leith employs 413 people (${server.url}/report). Exports suffered (${server.url}/report). Margins are 30%.`;
  await cli(verify, ["--text", draft], env);
  expect([server.calls.length, reranker.calls.length]).toEqual([1, 0]);
  await cli(verify, ["--text", draft, "--force"], env);
  expect(server.calls).toHaveLength(2);
});

test("a draft cannot open a file, but may cite one that was read", async () => {
  const env = sandbox();
  writeFileSync(join(env.HOME, "report.md"), REPORT);
  const args = ["--text", "Leith employs 412 people ([report](report.md))."];
  expect(await cli(verify, args, env)).toMatchObject({
    code: 1,
    json: { status: "failed", claims: [{ verdict: "unreadable" }] },
  });
  await cli(extract, ["--file", "report.md"], env);
  expect((await cli(verify, args, env)).json.claims[0].verdict).toBe("found");
  expect((await cli(verify, args, env, { localFiles: false })).json.claims[0].verdict).toBe("unreadable");
});

test("a file that was read is cited by its name or its bare path, and any other path is only a word", async () => {
  const env = sandbox();
  const [path, unread] = [join(env.HOME, "our report.markdown"), join(env.HOME, "scan.png")];
  for (const file of [path, unread, join(env.HOME, "report.page")]) writeFileSync(file, REPORT);
  for (const file of [path, "report.page"]) await cli(extract, ["--file", file], env);
  const cites = [
    `(${path}).`,
    `[${path}].`,
    `\nSource: ${path}`,
    "([a](our%20report.markdown)).",
    "([a](report.page)).",
  ];
  const draft = [...cites, `(${unread}).`, "([a](scan.png))."].map((cite) => `Leith employs 412 people ${cite}`);
  const { counts, claims } = (await cli(verify, ["--text", draft.join("\n\n")], env)).json;
  expect(counts).toMatchObject({ found: cites.length, uncited: 1, unreadable: 1 });
  expect(claims[0].failure?.hint).toContain("extract --file");
});

test.each([
  ["", "412"],
  ["#perth", "96"],
  ["#weather", "412"],
  ["#nowhere", "412"],
])("the passage shown is at the cited place, if one there fits: %s", async (fragment, shown) => {
  const source = `# Kilns\n\n## Leith\n\nThe kiln factory employs 412 people.\n\n## Perth\n\nIt employs 96 people.\n\n## Weather\n\nIt rained on 80 roofs.`;
  const { url } = await fake({ "GET /": body(source, "text/markdown") });
  const { claims } = (await cli(verify, ["--text", `The factory employs 500 people (${url}/${fragment}).`])).json;
  expect(claims).toMatchObject([{ verdict: "not_found", passage: { text: expect.stringContaining(shown) } }]);
});

test("a draft with no citation is not a pass", async () => {
  expect((await cli(verify, ["--text", "It is 5."])).json).toMatchObject({ status: "empty", counts: { uncited: 1 } });
  expect((await cli(verify, ["--text", " "])).code).toBe(2);
});

test("thirty claims fit the default budget, what they share is printed once, and `next` reaches all from the smallest", async () => {
  const { url } = await site();
  const env = sandbox();
  const draft = Array.from(
    { length: 30 },
    (_, n) => `- The Leith factory, ${"so they say, ".repeat(30)}employs ${500 + n} people (${url}/report).`,
  ).join("\n");
  const { stdout } = await cli(verify, ["--text", draft, "--format", "markdown"], env);
  expect(weigh(stdout)).toBeLessThanOrEqual(16_000);
  expect([/^- Line/gm, /412 people/g, /See E1/g].map((text) => stdout.match(text).length)).toEqual([30, 1, 29]);
  const missing = [];
  for (let args = ["--text", draft, "--budget", "1000"]; args; ) {
    const part = await cli(verify, args, env);
    expect(weigh(part.stdout)).toBeLessThanOrEqual(1000);
    missing.push(...part.json.claims.flatMap((claim) => claim.missing));
    args = part.json.next?.slice(1);
  }
  expect(new Set(missing).size).toBe(30);
});

test("the login in a cited address is sent to its host, and never shown", async () => {
  const server = await site();
  const url = server.url.replace("//", "//ann:hunter2@");
  const draft = `Leith employs 412 people (${url}/report, ${url}/gone).\n\nIt has 9 kilns ([a](${url}/gone)).`;
  for (const format of ["json", "markdown"]) {
    const { stdout, stderr } = await cli(verify, ["--text", draft, "--format", format]);
    expect(stdout).toContain(`${server.url}/report`);
    expect(stdout + stderr).not.toContain("hunter2");
  }
  expect(server.calls.find(({ path }) => path === "/report").headers.authorization).toBe(
    `Basic ${btoa("ann:hunter2")}`,
  );
});

test.each(["index.d.ts", "models.py", "docs/api.md"])("a package's short path is no host: %s", async (path) => {
  const { claims } = (await cli(verify, ["--text", `The default is 5 ([a](${path})).`])).json;
  expect(claims[0].failure).toMatchObject({ kind: "unsupported", hint: expect.stringContaining("package's folder") });
});

test("a sentence has its own line, however its paragraph is wrapped", () => {
  const draft =
    "# Kilns\n\nIt is 4. It is\n**5 or\nso** ([annual\nreport](https://a.example/)). It is 6.\nIt is 7.\n\n- 共有\n  8个。\n  另有9个。";
  expect(claimsIn(draft).map(({ line, text }) => `${line} ${text}`)).toEqual([
    "3 It is 4.",
    "3 It is 5 or so.",
    "6 It is 6.",
    "7 It is 7.",
    "9 共有8个。",
    "11 另有9个。",
  ]);
});
