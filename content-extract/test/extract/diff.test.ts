import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { body, respond } from "../../../shared/test/fakes/server.ts";
import { cli, context, fake, sandbox } from "../../../shared/test/harness.ts";
import { DAY_MS } from "../../../shared/text/dates.ts";
import { extract } from "../../src/index.ts";
import { BASELINES } from "../../src/reading/baselines.ts";

const MARKDOWN = ["--format", "markdown"];
const FILLER =
  "<p>The ferry left the north quay on time, and the crew logged the tide and the wind on each crossing.</p>";
const html = (main, around = "", title = "Ferry") =>
  `<!doctype html><title>${title}</title><main><h1>Ferry</h1>${main}${FILLER.repeat(3)}</main>${around}`;
const aside = (text) => `<aside class="sidebar"><div class="price">${text}</div><button>Add to cart</button></aside>`;

async function site(type = "text/html") {
  const state = { text: "", days: 0 };
  const server = await fake({ "*": respond(() => body(state.text, `${type}; charset=utf-8`)) });
  const env = sandbox();
  const run = (args) => cli(extract, args, env, { now: () => Date.now() + state.days * DAY_MS });
  const read = (text, ...args) => {
    state.text = text;
    return run([server.url, ...args]);
  };
  const diff = async (before, after, ...args) => {
    await read(before, "--diff");
    return read(after, "--diff", ...args);
  };
  return { state, server, env, run, read, diff };
}

test.each([
  ["<p>3. März 2027 ist der letzte Tag.</p>", "<p>28. März 2027 ist der letzte Tag.</p>", "28. März"],
  ["<p>1. März 2027 ist der letzte Tag.</p>", "<p>2. März 2027 ist der letzte Tag.</p>", "2. März"],
  [
    "<p>3. Mai ist Ruhetag.</p><p>4. Mai ist Markt.</p>",
    "<p>10. Mai ist Ruhetag.</p><p>11. Mai ist Markt.</p>",
    "11. Mai",
  ],
])("a number that opens a sentence is text (%#)", async (before, after, shown) => {
  const { json } = await (await site()).diff(html(before), html(after));
  expect(json).toMatchObject({ changed: true, changes: [{ added: expect.stringContaining(shown) }] });
});

test("a change outside the main content is told, and shown if it is short", async () => {
  const { diff, read } = await site();
  const { stdout } = await diff(html("", aside("€30.00")), html("", aside("€280.00")), ...MARKDOWN);
  expect(stdout).toMatch(/^Changed since .*only outside the main content.*€30\.00.*€280\.00/s);
  expect((await read(html("<p>No dogs on deck.</p>", aside("€280.00"), "Closed"), "--diff")).json).toMatchObject({
    changes: [{ added: "No dogs on deck." }],
    outside_changes: [{ removed: expect.stringContaining("Ferry") }],
  });
  const menu = (word) =>
    `<footer><nav class="menu"><ul>${Array.from({ length: 30 }, (_, n) => `<li><a href="/${n}">${word} timetable ${n}</a></li>`).join("")}</ul></nav></footer>`;
  const long = await diff(html("", menu("Harbour")), html("", menu("Island")));
  expect(long.json).toMatchObject({ changed: true, changes: [], outside_changes: [] });
  expect((await read(html("", menu("Island")))).stdout).not.toContain("Island");
});

test.each([
  ['<form><input type="submit" value="WORD"></form>', true],
  ["<select><option>Deck<option>WORD</select>", true],
  ["<svg><text>WORD</text></svg>", true],
  ['<form><input type="hidden" value="WORD"><select hidden><option>WORD</select></form>', false],
])("words on a control or in a drawing are compared if they are seen: %s", async (control, isSeen) => {
  const { diff } = await site();
  const { json } = await diff(...["Sold out", "Book now"].map((word) => html(control.replaceAll("WORD", word))));
  expect([json.changed, JSON.stringify(json).includes("Book now")]).toEqual([isSeen, isSeen]);
});

test("plain text is compared by line", async () => {
  const list = (names) => `needs = [\n${names.map((name) => `    "${name}",\n`).join("")}]\n`;
  const { diff } = await site("text/plain");
  expect((await diff(list(["anchor", "hatch", "jib"]), list(["anchor", "jib"]))).json.changes).toMatchObject([
    { removed: '    "hatch",', added: "" },
  ]);
  expect((await diff("1. a\n2. b\nif x:\n  go\n", "1. a\n2. b\nif x:\ngo\n")).json.change_count).toBe(1);
});

test.each([
  [
    "the hirer keeps the kiln dry and clean, ",
    "pays 1,500 pounds, ",
    "pays 1,800 euros, ",
    "pays [-1,500 pounds-]{+1,800 euros+}, the",
  ],
  ["承租人应保持窑炉干燥清洁，", "押金五百元，", "押金八百元，", "押金[-五-]{+八+}百元"],
])("the changed words of a long paragraph are marked (%#)", async (clause, before, after, marked) => {
  const paragraph = (middle) => clause.repeat(90) + middle + clause.repeat(90);
  const { stdout } = await (await site("text/markdown")).diff(paragraph(before), paragraph(after), ...MARKDOWN);
  expect(stdout).toContain(marked);
  expect(stdout.length).toBeLessThan(500);
});

test("a number that looks like a list's count is still text, where nothing else changed", async () => {
  const dates = (day) => `1. Mai ist Fest.\n\nDanach:\n\n${day}. Juni ist Schluss.`;
  expect((await (await site("text/markdown")).diff(dates(1), dates(2))).json.changes).toMatchObject([
    { added: "2. Juni ist Schluss." },
  ]);
});

test("a row that is too long to show whole is shown where it differs", async () => {
  const row = (fee) => `| Berth | Terms |\n|---|---|\n| North | ${"no fires on deck, ".repeat(300)}fee ${fee} euros |`;
  const { stdout } = await (await site("text/markdown")).diff(row(5), row(6), ...MARKDOWN, "--budget", "2000");
  expect(stdout).toMatch(/Was:.*North.*fee 5 euros.*Now:.*North.*fee 6 euros/s);
});

test("a change that is cut says so", async () => {
  const { diff } = await site("text/markdown");
  const grown = (count) => `Sailings.\n\n${Array.from({ length: count }, (_, n) => `- Sailing ${n}`).join("\n")}`;
  const notesOf = async (count) => (await diff(grown(0), grown(count), "--budget", "2000")).json.notes;
  expect([await notesOf(3), await notesOf(900)]).toEqual([[], [expect.stringContaining("--offset")]]);
});

test("the baseline is the last --diff, which no other read moves, for 90 days", async () => {
  const { read, state } = await site("text/markdown");
  const fare = (euros) => `A ticket costs ${euros} euros.`;
  await read(fare(10), "--diff");
  await read(fare(11), "--force");
  state.days = 89;
  await read(fare(12));
  expect((await read(fare(12), "--diff")).json.changes).toMatchObject([{ removed: fare(10), added: fare(12) }]);
  expect((await read(fare(12), "--diff")).json.changed).toBe(false);
  state.days += 91;
  expect((await read(fare(13), "--diff")).json.changed).toBe(null);
});

test("with no earlier --diff, the last reading serves, however it was made", async () => {
  const { read } = await site();
  const page = (day) =>
    html(`<p>See <a href="/times">the timetable</a> for each of the crossings.</p><p>Closed on ${day}.</p>`);
  await read(page("Mondays"), "--links", "none");
  expect((await read(page("Fridays"), "--diff")).json).toMatchObject({
    changes: [{ removed: "Closed on Mondays." }],
    notes: [expect.stringContaining("different ways")],
  });
});

test("a file's baseline is not moved by reading it either", async () => {
  const { env, run } = await site();
  for (const [day, ...flags] of [["Monday", "--diff"], ["Tuesday"]]) {
    writeFileSync(join(env.HOME, "a.txt"), `Closed on ${day}`);
    await run(["--file", "a.txt", ...flags]);
  }
  expect((await run(["--file", "a.txt", "--diff"])).json.changes).toMatchObject([{ removed: "Closed on Monday" }]);
});

test("`next` loses no change, of a month-old baseline or of several addresses", async () => {
  const { state, server, run } = await site("text/markdown");
  const rooms = (price) =>
    Array.from({ length: 9 }, (_, n) => `## Room ${n}\n\nIt costs ${price} pounds.`).join("\n\n");
  const urls = ["a", "b", "c"].map((name) => `${server.url}/${name}`);
  const changesIn = async (args) => {
    const { json } = await run(args);
    const parts = [json, ...(json.results ?? [])];
    const later = await Promise.all(parts.map(({ next }) => (next ? changesIn(next.slice(1)) : [])));
    return [...parts.flatMap(({ changes = [] }) => changes), ...later.flat()];
  };
  state.text = rooms(5);
  await run([...urls, "--diff"]);
  Object.assign(state, { text: rooms(6), days: 30 });
  expect(await changesIn([...urls, "--diff", "--budget", "2000"])).toHaveLength(27);
});

test("a baseline says whether its text is private, holds no password, and goes with the caches", async () => {
  const { state, server, env, run } = await site("text/markdown");
  state.text = "The harbour master earns 91,400 euros.";
  await run([server.url.replace("//", "//jo:tide-pass@"), "--diff"]);
  const { store } = await context(env);
  expect(store.list(BASELINES).map(({ get }) => get().snapshot.access)).toEqual(["login"]);
  const folder = store.folder("caches/diff-baselines");
  expect(
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "utf8"))
      .join(),
  ).not.toContain("tide-pass");
  store.clearCaches();
  expect((await run([server.url, "--diff"])).json.changed).toBe(null);
});
