import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { context } from "../../../shared/test/harness.ts";
import { findBrowser } from "../../src/browser/find.ts";
import { convert } from "./samples.ts";

const WORDS = "retrieval models index documents using sparse or dense representations and rank candidates".split(" ");

function paragraph(number: number) {
  const words = Array.from({ length: 70 }, (_, index) => WORDS[(index * index + number * index) % WORDS.length]);
  return `<p>Start${number} ${words.join(" ")} end${number}.</p>`;
}

test("a paper printed by Chromium in justified columns is read in order, with each header once", {
  timeout: 120_000,
}, async () => {
  const ctx = await context({ SEARCH_SKILLS_BROWSER: undefined, PATH: process.env.PATH });
  const browser = await chromium.launch({ executablePath: findBrowser(ctx).path });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const numbers = Array.from({ length: 36 }, (_, index) => index);
  const sections = numbers.map((number) => (number % 6 ? "" : `<h2>Part ${number / 6}</h2>`) + paragraph(number));
  await page.setContent(`<title>Running title</title><h1>A study of the order in which columns are read</h1>
    <div style="columns: 2; text-align: justify; font: 10pt serif">${sections.join("")}</div>
    <p dir="rtl">שלום עולם זה מבחן</p>`);
  const pdf = await page.pdf({
    displayHeaderFooter: true,
    outline: true,
    tagged: true,
    margin: { top: 60, bottom: 60, left: 50, right: 50 },
  });

  const { markdown, outline, page_count } = await convert(pdf);
  expect(page_count).toBeGreaterThan(2);
  expect(markdown.match(/(?:Start|end)\d+/g)).toEqual(numbers.flatMap((number) => [`Start${number}`, `end${number}`]));
  expect(markdown).toContain("שלום עולם זה מבחן");
  expect(markdown.match(/Running title|about:blank|\|/g)).toEqual(["Running title", "about:blank"]);
  for (const { title, offset } of outline.slice(1)) expect(markdown.startsWith(`## ${title}\n`, offset)).toBe(true);
});
