#!/usr/bin/env node
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const launcher = new URL("../bundle/launcher/launch.cjs", import.meta.url);
if (require("node:fs").existsSync(launcher)) require("../bundle/launcher/launch.cjs").launch();
else {
  console.error(
    "This skill was copied without the rest of search-skills. Get the whole repository, then run `npm ci && node run.mjs install` in it.",
  );
  process.exitCode = 2;
}
