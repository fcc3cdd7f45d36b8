import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { body, delayed, status } from "../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../shared/test/harness.ts";
import { extract, verify } from "../src/index.ts";

const NEWS = `<html><head><title>Council approves tidal plant</title>
<meta property="article:published_time" content="2031-03-14T09:00:00Z"></head><body><article><h1>Council approves tidal plant</h1>
<h2>The plan</h2><p>The plant will have a capacity of 48 MW. Construction is due to start next year.</p>
<p>${"The weather was mild on the coast that week. ".repeat(9)}</p>
<h2>Objections</h2><p>Fishing groups opposed it. The environment agency has not yet issued a permit.</p></article></body></html>`;
const news = () => fake({ "GET /news": body(NEWS, "text/html"), "GET /slow": delayed(60_000, status(200)) });

test("a claim comes with the sentences that cover it, their heading, and the source's title and date", async () => {
  const { url } = await news();
  const draft = `The agency has issued a permit for the 48 MW plant [1].\n\nIts capacity is 48 MW [1].\n\nConstruction starts in 2032 [1].\n\n[1] ${url}/news`;
  const [permit, year, capacity] = (await cli(verify, ["--text", draft])).json.claims;
  const about = { title: "Council approves tidal plant", published: expect.stringContaining("2031-03-14") };
  expect(permit.verdict).toBe("to_judge");
  expect(permit.passages.slice(0, 2)).toMatchObject([
    { text: "The plant will have a capacity of 48 MW.", heading: "The plan", ...about },
    { text: "The environment agency has not yet issued a permit.", heading: "Objections", ...about },
  ]);
  expect(year).toMatchObject({ verdict: "to_judge", notes: [expect.stringContaining("2031-03-14")] });
  expect(capacity).toMatchObject({ verdict: "found", passage: permit.passages[0] });
  const { stdout } = await cli(verify, ["--text", draft, "--format", "markdown"]);
  expect([/capacity of 48 MW/g, /Council approves/g].map((text) => stdout.match(text).length)).toEqual([1, 1]);
});

test("a cell is known by its row and column, whatever pipes they hold, and a wide row shows the cells that matter", async () => {
  const env = sandbox();
  const others = Array.from({ length: 40 }, (_, n) => `Other measure ${"x".repeat(n)}`);
  const rows = [
    ["Region", "Segment", "2024", "2025", ...others],
    ["North", "Kiln sales | Europe", 5230, 6340, ...others.map(() => 1)],
    ["华南", "柳湾二店", 710, 820, ...others.map(() => 1)],
    ["西北", "石桥一店", 150, 160, ...others.map(() => 1)],
  ];
  writeFileSync(join(env.HOME, "sales.csv"), rows.join("\n"));
  await cli(extract, ["--file", "sales.csv"], env);
  const said = [
    "Kiln sales in Europe were 5,230 in 2025",
    "西北的柳湾二店2025年为820",
    "Kiln sales in Europe were 5,230 in 2024",
    "柳湾二店2025年为820",
  ];
  const draft = said.map((text) => `${text} ([table](sales.csv)).`).join("\n\n");
  const { claims } = (await cli(verify, ["--text", draft], env)).json;
  expect(claims.map(({ line, verdict }) => `${line} ${verdict}`)).toEqual([
    "1 not_found",
    "3 to_judge",
    "5 found",
    "7 found",
  ]);
  expect(claims[2].passage.text).toBe("| Region | Segment | 2024 | … |\n| North | Kiln sales \\| Europe | 5230 | … |");
});

test("evidence is never empty, never says one thing twice, and doubts what only another section has", async () => {
  const page = `# Ports\n\n## Server\n\nThe default port is 8080.\n\n## Admin\n\nThe default port is 9090.\n\n${"Ferries leave on time. ".repeat(3)}`;
  const { url } = await fake({ "GET /": body(page, "text/markdown") });
  const draft = [`The default port is 9090 (${url}/#server)`, `Ferries are late (${url})`, `Kilns crack (${url})`];
  const [port, ferries, kilns] = (await cli(verify, ["--text", draft.join("\n\n")])).json.claims;
  expect(port).toMatchObject({ verdict: "to_judge", passage: { text: "The default port is 8080." } });
  expect(ferries.passages.filter(({ text }) => text.startsWith("Ferries"))).toHaveLength(1);
  expect(kilns).toMatchObject({ passages: [{ offset: 0 }], notes: ["The source has none of its words."] });
});

test("a pass by an old copy carries that copy's date", async () => {
  const { url } = await fake({ "GET /news": [body(NEWS, "text/html"), status(403)] });
  const env = sandbox();
  const then = Date.now() - 3 * 86_400_000;
  await cli(extract, [`${url}/news`], env, { now: () => then });
  const { stdout } = await cli(verify, ["--text", `Its capacity is 48 MW (${url}/news).`, "--format", "markdown"], env);
  expect(stdout).toContain("1 found");
  expect(stdout).toContain(`Checked against a copy of ${new Date(then).toISOString().slice(0, 10)}`);
});

test("a source that never answers leaves time to check the others", async () => {
  const { url } = await news();
  const env = sandbox();
  await cli(extract, [`${url}/news`], env);
  const draft = `It has 9 turbines (${url}/slow).\n\nIts capacity is 48 MW (${url}/news).`;
  expect((await cli(verify, ["--text", draft, "--timeout", "1"], env)).json).toMatchObject({
    status: "partial",
    claims: [{ verdict: "unreadable", failure: { kind: "timeout" } }, { verdict: "found" }],
  });
});

test("an uncited figure is offered a source that was read earlier, but not on a shared server or once it is gone", async () => {
  const { url } = await fake({ "GET /news": [body(NEWS, "text/html"), status(404)] });
  const env = sandbox();
  await cli(extract, [`${url}/news`], env);
  const args = ["--text", "The plant has a capacity of 48 MW. The plant has a capacity of 84 MW."];
  const shared = { ...verify, run: (input, ctx, view) => verify.run(input, { ...ctx, isShared: true }, view) };
  const offers = async (operation) => (await cli(operation, args, env)).json.uncited.map(({ passage }) => passage?.url);
  expect(await offers(verify)).toEqual([`${url}/news`, undefined]);
  expect(await offers(shared)).toEqual([undefined, undefined]);
  await cli(extract, [`${url}/news`, "--force"], env);
  expect(await offers(verify)).toEqual([undefined, undefined]);
});

test("after a citation, a sentence may open in lower case", async () => {
  const site = await fake({ "*": body("The pump weighs 85 kg. undici retries 5 times.", "text/markdown") });
  const text = `The pump weighs 85 kg ([a](${site.url})).\nundici retries 7 times, i.e. often ([a](${site.url})).`;
  const { claims } = (await cli(verify, ["--text", text])).json;
  expect(claims.map(({ verdict }) => verdict).sort()).toEqual(["found", "not_found"]);
});

test("each figure may come from any cited source, whatever another says", async () => {
  const { url } = await fake({
    "GET /a": body("The pump weighs 85 kg. The pump costs 300 euros.", "text/markdown"),
    "GET /b": body("The pump costs 400 euros.", "text/markdown"),
  });
  const text = `The pump weighs 85 kg and costs 400 euros (${url}/a, ${url}/b).`;
  const [{ verdict, passages }] = (await cli(verify, ["--text", text])).json.claims;
  expect(verdict).toBe("found");
  expect(passages.slice(0, 2).map((passage) => passage.url)).toEqual([`${url}/a`, `${url}/b`]);
});
