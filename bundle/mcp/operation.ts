import { realpathSync, statSync } from "node:fs";
import * as z from "zod/mini";
import { flag, integer } from "../../shared/cli/flags.ts";
import { userPath } from "../../shared/cli/user-file.ts";
import type { Context } from "../../shared/context.ts";
import { Failure } from "../../shared/failure.ts";
import { defineOperation } from "../../shared/operation.ts";
import { STRUCTURED } from "./clients.ts";

function realFolder(ctx: Context, typed: string): string {
  const path = userPath(ctx, typed);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return realpathSync.native(path);
  throw new Failure("usage", `--allow-local-files takes folders, and ${path} is not one`, { hint: "Check the path." });
}

export const mcp = defineOperation({
  name: "mcp",
  summary: "Serve the commands as MCP tools, over stdio or HTTP",
  effect: "read",
  // A broken search.json is reported by each call, where the agent can see it.
  mendsConfig: true,
  ownsStdout: true,
  positionals: [],
  examples: ["", "--profile full --allow-local-files ~/Documents", "--http 8931"],
  input: z.strictObject({
    profile: flag(
      z._default(z.enum(["default", "full"]), "default"),
      "The main tools, or every tool and its familiar names",
    ),
    allow_local_files: flag(
      z._default(z.union([z.boolean(), z.array(z.string().check(z.minLength(1)))]), false),
      "Let tools read and write files: in the folders that follow, or with none, anywhere",
      { value: "FOLDER", list: "spaced" },
    ),
    structured: flag(
      z._default(z.enum(STRUCTURED), "auto"),
      "Send JSON beside the Markdown; auto: except to clients that would show only the JSON",
    ),
    http: flag(z.optional(integer(0, 65_535)), "Serve streamable HTTP on this port, behind a bearer token", {
      value: "PORT",
    }),
    bind: flag(
      z.optional(z.string().check(z.minLength(1))),
      "With --http: the address to listen on (default 127.0.0.1)",
      { value: "ADDRESS" },
    ),
    names: flag(z.optional(z.array(z.string())), "With --http: other names to accept in Host and Origin", {
      list: "comma",
      value: "NAME",
    }),
  }),
  output: z.object({}),
  async run({ profile, allow_local_files: allowed, structured, http: port, bind, names }, caller) {
    const localFiles = allowed !== false;
    if (port === undefined && (bind || names)) throw new Failure("usage", "--bind and --names need --http");
    if (port !== undefined && localFiles) {
      throw new Failure("usage", "An HTTP server offers no local files", { hint: "Leave out --allow-local-files." });
    }
    const localFolders = Array.isArray(allowed) ? allowed.map((folder) => realFolder(caller, folder)) : undefined;
    const ctx = { ...caller, localFiles, localFolders, stdin: undefined };
    const offer = { profile, structured };
    if (port === undefined) await (await import("./stdio.ts")).serveOnStdio(ctx, offer);
    else
      await (await import("./http.ts")).serveOnHttp(ctx, offer, {
        port,
        address: bind ?? "127.0.0.1",
        names: names ?? [],
      });
    return {};
  },
  render: () => "",
});
