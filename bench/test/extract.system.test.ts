import { expect, test } from "vitest";
import { judge } from "../../content-extract/src/reading/ladder/judge.ts";
import { context } from "../../shared/test/harness.ts";
import { f1Of, loadCorpus, SET_NAMES } from "../extract/corpus.ts";

/** Saved before their scripts ran: they show no text, and 0.1.0 refused them too. */
const SHELLS = ["0585", "4681", "4838", "4871"];
/** Those of 0.1.0. The shipped model has seen these pages, so they guard the steps around it and are no estimate. */
const FLOORS = { articles: 0.985, wcxb: 0.904, zh: 0.96, mixed: 0.947 };

test("no real page is refused, and each set is extracted as well as ever", async () => {
  const [ctx, corpus, outputs, refused] = [await context(), loadCorpus(), new Map(), []];
  for (const page of corpus) {
    const headers = { "content-type": "text/html; charset=utf-8" };
    const fetched = { url: page.url, status: 200, headers, bytes: Buffer.from(page.html) };
    await judge(ctx, page.url, fetched, {}).then(
      ({ content }) => outputs.set(page, content.markdown),
      () => refused.push(page.id),
    );
  }
  expect(refused).toEqual(SHELLS);
  for (const set of SET_NAMES) {
    const f1 = f1Of(
      corpus.filter((page) => page.set === set),
      outputs,
    );
    expect(Number(f1.toFixed(3)), set).toBeGreaterThanOrEqual(FLOORS[set]);
  }
}, 900_000);
