import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { html } from "../../../shared/test/fakes/server.ts";
import { fake } from "../../../shared/test/harness.ts";
import { DAY_MS } from "../../../shared/text/dates.ts";
import { userWith } from "./folders.ts";

const page = (price) => html(`<title>Prices</title><p>A seat costs ${price} dollars a month, billed yearly.</p>`);

test("the history answers from the newest copy of each source, with its date and no request", async () => {
  const site = await fake({ "GET /prices": [page(10), page(12)] });
  const { ask, write } = userWith({ "notes.md": "Our budget allows a seat." });
  expect(await ask(["--history", "--query", "seat"])).toMatchObject({ code: 0, status: "empty", count: 0 });
  await ask([`${site.url}/prices`]);
  await ask([`${site.url}/prices#top`, "--force"]);
  for (const text of ["No seat yet.", "Two seats.", "No seat yet."]) {
    write("notes.md", text);
    await ask(["--file", "notes.md"]);
  }
  expect((await ask(["--history"])).names).toEqual(["notes.md", `${site.url}/prices#top`]);
  const { results } = await ask(["--history", "--grep", "seat"]);
  expect(results.map(({ matches }) => matches[0].text)).toEqual([
    "No seat yet.",
    expect.stringContaining("12 dollars"),
  ]);
  expect([Date.parse(results[1].fetched_at) > 0, site.calls.length]).toEqual([true, 2]);
  expect((await ask(["--history"], { localFiles: false })).names).toEqual([`${site.url}/prices#top`]);
});

test("what has expired leaves the index, words and all", async () => {
  const { ask, env } = userWith({ "old.md": "The password is zebrafish.", "new.md": "Nothing here." });
  const after = (days) => ({ now: () => Date.now() + days * DAY_MS });
  const folder = join(env.SEARCH_SKILLS_HOME, "caches", "indexes");
  const indexHolds = (word) => readdirSync(folder).some((name) => readFileSync(join(folder, name)).includes(word));
  await ask(["--file", "old.md"]);
  await ask(["--file", "new.md"], after(5));
  expect([(await ask(["--history"], after(5))).count, indexHolds("zebrafish")]).toEqual([2, true]);
  expect([(await ask(["--history"], after(8))).names, indexHolds("zebrafish")]).toEqual([["new.md"], false]);
});
