import { defineOperation } from "../../../shared/operation.ts";
import { renderDocs } from "./render.ts";
import { DocsInput, DocsOutput } from "./shapes.ts";

export const docs = defineOperation({
  name: "docs",
  summary: "Answer from an npm or PyPI package's own documentation, at the version that the project uses",
  effect: "read",
  input: DocsInput,
  positionals: ["package"],
  examples: [
    'fastify --query "real client address behind a load balancer"',
    'pypi:pandas --query "skip lines with too many fields" --project ~/app',
    "npm:zod@3.23.8 --grep discriminatedUnion",
    "pypi:httpx",
  ],
  output: DocsOutput,
  run: async (input, ctx, view) => (await import("./run.ts")).runDocs(input, ctx, view),
  render: renderDocs,
});
