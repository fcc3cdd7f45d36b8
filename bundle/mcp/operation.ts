import * as z from "zod/mini";
import { flag } from "../../shared/cli/flags.ts";
import { defineOperation } from "../../shared/operation.ts";

export const mcp = defineOperation({
  name: "mcp",
  summary: "Serve the commands as MCP tools, over stdio",
  effect: "read",
  // A broken search.json is reported by each call, where the agent can see it.
  mendsConfig: true,
  ownsStdout: true,
  positionals: [],
  examples: ["", "--profile full --allow-local-files"],
  input: z.strictObject({
    profile: flag(
      z._default(z.enum(["default", "full"]), "default"),
      "Seven tools, or every tool and its familiar names",
    ),
    allow_local_files: flag(z._default(z.boolean(), false), "Let tools read and write the files that a call names"),
  }),
  output: z.object({}),
  async run({ profile, allow_local_files }, ctx) {
    const { serve } = await import("./server.ts");
    await serve({ ...ctx, localFiles: allow_local_files, stdin: undefined }, profile);
    return {};
  },
  render: () => "",
});
