#!/usr/bin/env node
import { createRequire } from "node:module";

// A model reads this, so the default format is Markdown, which has a budget.
Reflect.set(globalThis, Symbol.for("search-skills.skill"), true);

const require = createRequire(import.meta.url);
const launcher = new URL("../bundle/launcher/launch.cjs", import.meta.url);
if (require("node:fs").existsSync(launcher)) require("../bundle/launcher/launch.cjs").launch();
else {
  console.error(
    "This skill was copied without the rest of search-skills. Install its self-contained zip from the project's releases instead, or clone the repository and run `node run.mjs install` in it.",
  );
  process.exitCode = 2;
}
