import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import * as z from "zod/mini";
import { digest } from "../state/digest.ts";
import { openStore } from "../state/store.ts";
import { scratchFolder } from "./harness.ts";

const NOTES = { name: "notes", version: 1, schema: z.string(), ttlMs: 60_000, maxBytes: 1000 };
const TEMP = process.platform === "win32" ? "TEMP" : "TMPDIR";
const storeIn = (folder, later = 0) => openStore({ folder, now: () => Date.now() + later, redact: (text) => text });
const fileOf = (folder, key) => join(folder, "caches", "notes", `${digest(key)}.json`);

test("an entry is private, outlives its process, and expires", () => {
  const folder = scratchFolder();
  storeIn(folder).set(NOTES, "../k", "值");
  expect(storeIn(folder).get(NOTES, "../k")).toBe("值");
  expect(storeIn(folder, 61_000).get(NOTES, "../k")).toBeUndefined();
  if (process.platform !== "win32") expect(statSync(fileOf(folder, "../k")).mode & 0o777).toBe(0o600);
});

test("a cut-off entry, or one of another version, is a miss", () => {
  const folder = scratchFolder();
  const store = storeIn(folder);
  store.set(NOTES, "k", "v");
  expect(store.get({ ...NOTES, version: 2 }, "k")).toBeUndefined();
  writeFileSync(fileOf(folder, "k"), '{"version":1,"exp');
  expect(store.get(NOTES, "k")).toBeUndefined();
});

test("the oldest entries go when the shelf is full", () => {
  const folder = scratchFolder();
  const store = storeIn(folder);
  for (const [index, key] of ["a", "b", "c"].entries()) {
    store.set(NOTES, key, "x".repeat(400));
    const written = new Date(Date.now() - 10_000 + index * 1000);
    utimesSync(fileOf(folder, key), written, written);
  }
  expect(["a", "b", "c"].filter((key) => store.get(NOTES, key))).toEqual(["b", "c"]);
});

test("an unwritable folder falls back on a private temporary one", () => {
  const [blocked, temporary] = [join(scratchFolder(), "file"), scratchFolder()];
  writeFileSync(blocked, "");
  vi.stubEnv(TEMP, temporary);
  expect(storeIn(join(blocked, "state")).set(NOTES, "k", "v")).toBe(true);
  expect(readdirSync(temporary)).toEqual([expect.stringMatching(/^search-skills-/)]);
  vi.stubEnv(TEMP, blocked);
  expect(storeIn(join(blocked, "state")).set(NOTES, "k", "v")).toBe(false);
  vi.unstubAllEnvs();
});

test("a claim has one holder until it is released or expires", () => {
  const store = storeIn(scratchFolder());
  const release = store.claim("job", 60_000);
  expect(store.claim("job", 60_000)).toBeUndefined();
  release();
  const expired = store.claim("job", -1);
  expect(store.claim("job", 60_000)).toBeTypeOf("function");
  expired();
  expect(store.claim("job", 60_000)).toBeUndefined();
});

test("clearing the caches spares lasting records", () => {
  const store = storeIn(scratchFolder());
  const jobs = { ...NOTES, name: "jobs", lasting: true };
  store.set(NOTES, "k", "cached");
  store.set(jobs, "k", "paid for");
  expect(store.clearCaches()).toEqual(["notes"]);
  expect([store.get(NOTES, "k"), store.get(jobs, "k")]).toEqual([undefined, "paid for"]);
});

test("an older version's entry goes through each migration, and a later version's record is refused", () => {
  const store = storeIn(scratchFolder());
  const jobs = { ...NOTES, lasting: true };
  store.set(jobs, "k", "a b");
  const migrations = { 1: (text) => text.split(" "), 2: (words) => ({ words }) };
  const third = { ...jobs, version: 3, migrations, schema: z.object({ words: z.array(z.string()) }) };
  expect(store.get(third, "k")).toEqual({ words: ["a", "b"] });
  store.set(third, "k", { words: [] });
  expect(() => store.get(jobs, "k")).toThrow("A later release");
});

const DAY_MS = 86_400_000;

test("with the clock set back, no entry outlasts its length, and a paid job stays", () => {
  const folder = scratchFolder();
  const [rests, jobs] = [
    { ...NOTES, ttlMs: 90 * DAY_MS },
    { ...NOTES, lasting: true },
  ];
  storeIn(folder).set(rests, "k", "resting", 60_000);
  storeIn(folder).set(jobs, "k", "paid for");
  const store = storeIn(folder, -30 * DAY_MS);
  expect([store.get(rests, "k"), store.get(jobs, "k")]).toEqual([undefined, "paid for"]);
  expect(storeIn(folder, -2000).get(rests, "k")).toBe("resting");
});

test("expired entries are removed although only another shelf is written to", () => {
  const folder = scratchFolder();
  const store = storeIn(folder, -60 * DAY_MS);
  store.set(NOTES, "old", "expired");
  store.set({ ...NOTES, ttlMs: 90 * DAY_MS }, "kept", "still good");
  storeIn(folder).set({ ...NOTES, name: "searches" }, "k", "v");
  expect(["old", "kept"].filter((key) => existsSync(fileOf(folder, key)))).toEqual(["kept"]);
});
