import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { body, respond, status } from "../../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { weigh } from "../../../shared/text/weight.ts";
import { extract } from "../../src/index.ts";

const PRICES = `# Kiln hire

## Terms

Kilns are hired by the day. A deposit of 50 pounds is due first. Cleaning is included.

## Prices

| Kiln | Price |
|---|---|
| Small | 20 |
| Large | 35 |

## Parking

There is parking behind the yard.
`;

async function page(first = PRICES) {
  const state = { text: first };
  const server = await fake({ "*": respond(() => (state.text ? body(state.text, "text/markdown") : status(404))) });
  const env = sandbox();
  return { state, server, env, read: (...args) => cli(extract, [server.url, ...args], env) };
}

test("--diff does not take a list's new numbers for changes", async () => {
  const { state, read } = await page();
  const listing = (steps) => steps.map((step, index) => `${index + 1}. ${step} the kiln with care.`).join("\n");
  state.text = listing(["Load", "Fire", "Empty"]);
  await read();
  state.text = listing(["Sweep", "Load", "Fire", "Empty"]);
  expect((await read("--diff")).json.changes).toMatchObject([{ removed: "", added: "1. Sweep the kiln with care." }]);
});

test("--diff shows only what changed, under its heading", async () => {
  const { state, read } = await page();
  expect((await read("--diff")).json).toMatchObject({ changed: null, changes: [] });
  expect((await read("--diff", "--format", "markdown")).stdout).toMatch(/^No change since /);
  state.text = PRICES.replace("50 pounds", "80 pounds")
    .replace("35", "40")
    .replace(/\n## Parking[\s\S]*/, "");
  const { json } = await read("--diff");
  expect(json).toMatchObject({ changed: true, markdown: "", change_count: 2 });
  expect(json.changes).toMatchObject([
    {
      path: ["Kiln hire", "Terms"],
      removed: "A deposit of 50 pounds is due first.",
      added: "A deposit of 80 pounds is due first.",
    },
    {
      heading: "Prices",
      removed: expect.stringMatching(/35 \|[\s\S]*parking behind/),
      added: "| Kiln | Price |\n| Large | 40 |",
    },
  ]);
});

test("wrapping a paragraph anew is no change, and a failed reading loses nothing to compare with", async () => {
  const { state, read } = await page();
  await read();
  state.text = "";
  expect((await read("--diff")).json).toMatchObject({ status: "failed", failure: { kind: "gone" } });
  expect((await read()).json.status).toBe("failed");
  state.text = PRICES.replace("hired by", "hired\nby");
  expect((await read("--diff")).json).toMatchObject({ changed: false, changes: [] });
});

test("--force says whether the page changed", async () => {
  const { state, read } = await page();
  expect((await read()).json.changed).toBeUndefined();
  expect((await read("--force")).json.changed).toBe(false);
  state.text = PRICES.replace("20", "25");
  expect((await read("--force", "--format", "markdown")).stdout).toMatch(/\nChanged since [\s\S]*Small \| 25/);
});

test("many changes keep to the budget, and `next` gives the rest with no request", async () => {
  const rooms = (price) =>
    Array.from({ length: 20 }, (_, n) => `## Room ${n}\n\nRoom ${n} costs ${price} pounds a day.`).join("\n\n");
  const { state, read, server, env } = await page(rooms(5));
  await read();
  state.text = rooms(6);
  const headings = [];
  for (
    let part = await read("--diff", "--budget", "1500");
    part;
    part = part.json.next && (await cli(extract, part.json.next.slice(1), env))
  ) {
    expect(weigh(part.stdout)).toBeLessThanOrEqual(1500);
    headings.push(...part.json.changes.map(({ heading }) => heading));
  }
  expect(headings).toEqual(Array.from({ length: 20 }, (_, n) => `Room ${n}`));
  expect(server.calls).toHaveLength(2);
});

test("a file is compared with its last reading", async () => {
  const env = sandbox();
  writeFileSync(join(env.HOME, "a.md"), PRICES);
  await cli(extract, ["--file", "a.md"], env);
  writeFileSync(join(env.HOME, "a.md"), `${PRICES}\nBicycles are welcome too.\n`);
  expect((await cli(extract, ["--file", "a.md", "--diff"], env)).json.changes).toMatchObject([
    { heading: "Parking", removed: "", added: "Bicycles are welcome too." },
  ]);
});

test("an answer from an old snapshot says how old it is", async () => {
  const { read, env } = await page();
  const args = ["--document-id", (await read()).json.document_id, "--query", "deposit"];
  expect((await cli(extract, args, env)).json.notes.join()).not.toContain("ago");
  const later = await cli(extract, args, env, { now: () => Date.now() + 30 * 3_600_000 });
  expect(later.json.notes).toContainEqual(expect.stringContaining("read 30 h ago"));
});

test("a link to a repeated heading of a changelog opens at its own version", async () => {
  const notes = ["Kilns cool faster.", "Zeppelins are gone.", "Shelves are wider."];
  const text = notes.map((note, n) => `## 1.${3 - n}.0\n\n### Changed\n\n${note}`).join("\n\n");
  const { server, env } = await page(text);
  const [passage] = (await cli(extract, [`${server.url}/CHANGELOG.md`, "--query", "zeppelins"], env)).json.passages;
  expect(passage).toMatchObject({ path: ["1.2.0", "Changed"], link: `${server.url}/CHANGELOG.md#changed-1` });
  expect((await cli(extract, [passage.link], env)).json.markdown).toMatch(/^### Changed\n\nZeppelins/);
});
