import { FORUMS } from "../../../content-extract/src/index.ts";
import { defineOperation } from "../../../shared/operation.ts";
import { ThreadInput } from "./input.ts";
import { ThreadOutput } from "./output.ts";
import { renderThread } from "./render.ts";

export const thread = defineOperation({
  name: "thread",
  summary: `Read a whole ${FORUMS.slice(0, -1).join(", ")} or ${FORUMS.at(-1)} thread, or follow it to the fix`,
  effect: "read",
  input: ThreadInput,
  positionals: ["url"],
  examples: [
    "https://github.com/acme/app/issues/7 --follow",
    'https://github.com/acme/app/issues/7 --query "proxy timeout" --max-comments 20',
    '"https://news.ycombinator.com/item?id=8863" --format markdown',
    "https://github.com/acme/app/pull/9 --extract-refs-only",
  ],
  output: ThreadOutput,
  run: async (input, ctx, view) => (await import("./run.ts")).runThread(input, ctx, view),
  render: renderThread,
  failureFields: (_failure, { url, extract_refs_only: refsOnly }) => ({
    url: typeof url === "string" ? url.slice(0, 300).replace(/\/\/[^/]*@/, "//") : "",
    type: "unknown",
    refs: [],
    ...(refsOnly ? { ref_count: 0 } : { title: "", body: "", state: null, labels: [], comments: [], metadata: {} }),
  }),
});
