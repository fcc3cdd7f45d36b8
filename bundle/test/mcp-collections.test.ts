import { symlinkSync } from "node:fs";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { userWith } from "../../content-extract/test/collections/folders.ts";
import { cli } from "../../shared/test/harness.ts";
import { mcp } from "../mcp/operation.ts";
import { mcpClient, mcpOverHttp } from "./world.ts";

test("--allow-local-files with folders opens those alone, to files and to the history", async () => {
  const { env, ask, path } = userWith({ "open/a.md": "A walrus.", "open-not/b.md": "A secret walrus." });
  symlinkSync(path("open-not"), path("open/link"), "dir");
  const [{ document_id }] = (await ask(["--file", "open-not"])).results;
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
  for (const input of [{ document_id }, { document_id: [document_id, "0"], grep: "walrus" }])
    expect((await call("fetch", input)).data.failure.kind).toBe("forbidden");
  expect((await cli(mcp, ["--allow-local-files=missing"], env)).code).toBe(2);
});

test("a folder's reading tells its progress, and the call that a timeout names goes on", async () => {
  const files = Object.fromEntries(Array.from({ length: 20 }, (_, at) => [`f/${at}.md`, `Walrus number ${at}.`]));
  const { call } = await mcpClient(userWith(files).env, "--allow-local-files", "f");
  const told = [];
  const onprogress = ({ message }) => told.push(message);
  const first = await call("fetch", { file: "f", grep: "walrus", timeout: 0.001 }, { onprogress });
  expect([first.data.status, told]).toEqual(["partial", expect.arrayContaining(["Read 0 of 20 documents"])]);
  const { timeout: _, ...again } = JSON.parse(/fetch (\{.*\})/.exec(first.text)[1]);
  expect((await call("fetch", again)).data).toMatchObject({ status: "ok", match_count: 20 });
});

test("a shared server neither lists nor answers the history", async () => {
  const server = await mcpOverHttp({}, "--profile", "full");
  onTestFinished(server.stop);
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${server.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(server.url), { requestInit }));
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  expect(tools.filter(({ inputSchema }) => "history" in inputSchema.properties)).toEqual([]);
  expect(await client.callTool({ name: "fetch", arguments: { history: true } })).toMatchObject({
    isError: true,
    structuredContent: { failure: { kind: "forbidden" } },
  });
});
