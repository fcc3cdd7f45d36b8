import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { userWith } from "../../content-extract/test/collections/folders.ts";
import { cli } from "../../shared/test/harness.ts";
import { mcp } from "../mcp/operation.ts";
import { mcpClient } from "./world.ts";

test("--allow-local-files with folders opens those alone, to files and to the history", async () => {
  const { env, ask, path } = userWith({ "open/a.md": "A walrus.", "open-not/b.md": "A secret walrus." });
  symlinkSync(path("open-not"), path("open/link"), "dir");
  await ask(["--file", "open-not"]);
  const { call } = await mcpClient(env, "--allow-local-files", "open");
  for (const input of [{ file: "open" }, { history: true }])
    expect((await call("fetch", { ...input, grep: "walrus" })).data).toMatchObject({ match_count: 1, count: 1 });
  for (const file of [
    "open-not",
    "open/../open-not/b.md",
    "open/link/b.md",
    "open/link",
    "*/b.md",
    ["open", "open-not"],
  ])
    expect((await call("fetch", { file })).data.failure.kind).toBe("forbidden");
  expect((await cli(mcp, ["--allow-local-files=missing"], env)).code).toBe(2);
});
