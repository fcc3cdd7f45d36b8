import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, onTestFinished, test } from "vitest";
import { installedNpm, userWithProject, widget } from "../../search-layer/test/docs/samples.ts";
import * as library from "../index.ts";
import { mcpClient, mcpOverHttp } from "./world.ts";

const twoProjects = () =>
  userWithProject({ ...installedNpm(widget("1.0.0")), ...installedNpm(widget("2.0.0"), "other/node_modules/widget") });
const ASKED = { package: "widget", query: "retries" };

test("over stdio the project is the working folder, and another needs --allow-local-files", async () => {
  const { env } = twoProjects();
  const [plain, allowed] = await Promise.all([mcpClient(env), mcpClient(env, "--allow-local-files", "other")]);
  expect((await plain.call("docs", ASKED)).text).toMatch(/^npm:widget 1\.0\.0.*retriesOf1/s);
  for (const [tool, input] of Object.entries({ docs: ASKED, releases: { repo: "npm:widget" } }))
    expect((await plain.call(tool, { ...input, project: "other" })).data.failure.kind).toBe("forbidden");
  expect((await allowed.call("docs", { ...ASKED, project: "other" })).text).toContain("retriesOf2");
});

test("over HTTP it is not offered, and no other tool reads a project", async () => {
  const { url, token, stop } = await mcpOverHttp({}, "--profile", "full");
  onTestFinished(stop);
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit }));
  onTestFinished(() => client.close());
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("docs");
  const calls = {
    releases: { repo: "npm:widget" },
    thread: { url: "https://github.com/acme/app/issues/7", have: "npm:widget" },
  };
  for (const [name, input] of Object.entries(calls))
    expect((await client.callTool({ name, arguments: input })).structuredContent).toMatchObject({
      failure: { kind: "forbidden" },
    });
});

test("the library answers with the package and the shape for several documents", async () => {
  const { env, home } = twoProjects();
  expect(await library.docs({ ...ASKED, project: `${home}/other` }, { env })).toMatchObject({
    package: { ecosystem: "npm", name: "widget", version: "2.0.0", version_from: "installed" },
    status: "ok",
    results: [{ passages: [{ text: expect.stringContaining("retriesOf2") }] }],
  });
});
