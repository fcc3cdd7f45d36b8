import { test } from "vitest";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { examplesOf, expectExamplesToAnswer } from "./skill-examples.ts";

test("the browser examples in content-extract/SKILL.md run", async () => {
  const examples = examplesOf("content-extract").filter(([command]) => command === "browser");
  await expectExamplesToAnswer("content-extract", examples, { SEARCH_SKILLS_BROWSER: "" }, INSTALL_ROOT);
});
