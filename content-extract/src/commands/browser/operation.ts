import { defineOperation } from "../../../../shared/operation.ts";
import { BrowserInput } from "./input.ts";
import { BrowserOutput, renderBrowser } from "./output.ts";

export const browser = defineOperation({
  name: "browser",
  summary: "Read, photograph or operate a page in the user's Chrome, Edge or Chromium",
  effect: "write",
  input: BrowserInput,
  positionals: ["action", "target", "text"],
  examples: [
    "read https://example.org/app",
    "screenshot https://example.org --full-page --output page.png",
    'search "bun 2 release notes" --engine bing',
    "open https://example.org/form --session work",
    'type e5 "hello" --submit --session work',
    "click e7 --session work",
    "network /api/ --bodies --session work",
    "close --session work",
    "open https://example.org/login --session work --headed --profile mine",
  ],
  output: BrowserOutput,
  run: async (input, ctx, view) => (await import("./run.ts")).runBrowser(input, ctx, view),
  render: renderBrowser,
});
