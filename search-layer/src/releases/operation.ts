import { defineOperation } from "../../../shared/operation.ts";
import { renderReleases } from "./render.ts";
import { ReleasesInput, ReleasesOutput } from "./shapes.ts";

export const releases = defineOperation({
  name: "releases",
  summary: "Tell what changed between two versions of a GitHub project, breaking changes and security fixes first",
  effect: "read",
  input: ReleasesInput,
  positionals: ["repo"],
  examples: [
    "acme/app --from 1.7.2",
    "npm:axios",
    'acme/app --from 1.7.2 --to 2.0.0 --query "SSRF"',
    "acme/app --from 1.7.2 --package npm:app",
  ],
  output: ReleasesOutput,
  run: async (input, ctx, view) => (await import("./parts.ts")).runReleases(input, ctx, view),
  render: renderReleases,
});
