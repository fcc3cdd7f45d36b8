import { expect, test } from "vitest";
import { headingsOf, pathFinder } from "../../text/outline.ts";

function pathsOf(...lines) {
  const headings = headingsOf(lines.join("\n\ntext\n\n"));
  return headings.map(({ offset }) =>
    pathFinder(headings)(offset)
      .map(({ title }) => title)
      .join(" > "),
  );
}

test("a changelog's notes stand under their version, however it marks them", () => {
  const lines = [
    "# Changes",
    "## v2.1.0 - May 2, 2031",
    "## Breaking",
    "# [2.0.0](https://a.example) (2030-01-31)",
    "### Fixes",
    "## 1.9.1",
    "## Breaking",
    "## Licence",
  ];
  expect(pathsOf(...lines)).toEqual([
    "Changes",
    "Changes > v2.1.0 - May 2, 2031",
    "Changes > v2.1.0 - May 2, 2031 > Breaking",
    "Changes > 2.0.0 (2030-01-31)",
    "Changes > 2.0.0 (2030-01-31) > Fixes",
    "Changes > 1.9.1",
    "Changes > 1.9.1 > Breaking",
    "Changes > Licence",
  ]);
});

test("numbered sections are no versions", () => {
  expect(pathsOf("## 1.1.1 Scope", "## 1.1.2 Terms", "## Notes", "## 1.1.3 Parts").at(2)).toBe("Notes");
});
