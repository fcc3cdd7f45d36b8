import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readAsCommand } from "../extract/command.ts";
import { f1Of, loadCorpus, SET_NAMES } from "../extract/corpus.ts";

/** Saved before their scripts ran: they show no text, and 0.1.0 refused them too. */
const SHELLS = ["0585", "4681", "4838", "4871"];
/** The shipped model's own. It has seen these pages, so they guard the steps around it and are no estimate. */
const FLOORS = { articles: 0.986, wcxb: 0.908, zh: 0.958, mixed: 0.947 };

test("no real page is refused, and each set is extracted as well as ever", async () => {
  const corpus = loadCorpus();
  const outputs = await readAsCommand(corpus);
  expect(corpus.filter((page) => !outputs.has(page)).map(({ id }) => id)).toEqual(SHELLS);
  for (const set of SET_NAMES) {
    const f1 = f1Of(
      corpus.filter((page) => page.set === set),
      outputs,
    );
    expect(Number(f1.toFixed(3)), set).toBeGreaterThanOrEqual(FLOORS[set]);
  }
}, 900_000);

test("pages.tsv lists the pages that the model is trained on, in their order", () => {
  const rows = loadCorpus().map(({ set, id, type, url }) => [set, id, type, url].join("\t"));
  const listed = readFileSync(new URL("../extract/pages.tsv", import.meta.url), "utf8");
  expect(listed.trimEnd().split("\n")).toEqual(["set\tid\ttype\turl", ...rows]);
}, 120_000);
