import { expect, test } from "vitest";
import { scorePages } from "../extract/score.ts";

test.each([
  ["words", "One two 三四", "# [one](https://a.example/b) ![no](c.png) **two** 三 五", 0.75],
  ["shingles", "a b c d e", "a b c d x", 0.5],
  ["lcs", "a b c d", "a c b d", 0.75],
  ["words", "a b", "", 0],
])("%s of %j against %j", (metric, truth, markdown, f1) => {
  expect(scorePages(metric, [{ truth, markdown }])).toBeCloseTo(f1);
});
