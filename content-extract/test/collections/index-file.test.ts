import { mkdirSync, readdirSync, readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { context } from "../../../shared/test/harness.ts";
import { haystack, userWith } from "./folders.ts";

const QUESTION = ["--file", "f", "--query", "walrus"];

test("a damaged index, a dead process's lock and a turn that never ends each cost only time", async () => {
  const { ask, env } = userWith({ ...haystack("f"), "f/z.md": "The walrus is called Otto." });
  await ask(QUESTION);
  const folder = join(env.SEARCH_SKILLS_HOME, "caches", "indexes");
  const index = join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".sqlite")),
  );
  const damages = [
    () => mkdirSync(`${index}.lock`),
    () => truncateSync(index, 5000),
    // SQLite itself would notice nothing.
    () => writeFileSync(index, readFileSync(index, "latin1").replaceAll("walru", "wxlru"), "latin1"),
  ];
  for (const damage of damages) {
    damage();
    expect(await ask(QUESTION)).toMatchObject({ status: "ok", count: 31, names: ["f/z.md"] });
  }

  await ask(["--file", "f/z.md"]);
  (await context(env)).store.claim("index history", 60_000);
  expect((await ask(["--history", "--query", "walrus"], { waits: { turn: 20 } })).names).toEqual(["f/z.md"]);
});

test("an index that nobody opens is removed once its texts have expired", async () => {
  const { ask, env } = userWith({ "f/a.md": "One.", "b.md": "Two." });
  await ask(["--file", "f"]);
  const folder = join(env.SEARCH_SKILLS_HOME, "caches", "indexes");
  for (const name of readdirSync(folder)) utimesSync(join(folder, name), 1, 1);
  await ask(["--file", "b.md"], { now: () => Date.now() + 2 * 86_400_000 });
  expect(readdirSync(folder).filter((name) => name.endsWith(".sqlite"))).toEqual([]);
});
