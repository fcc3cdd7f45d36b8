#!/usr/bin/env node
// `require`, because importing a CommonJS file makes Node load a parser for its exports first.
import { createRequire } from "node:module";

createRequire(import.meta.url)("./bundle/launcher/launch.cjs").launch();
