import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { fake, sandbox, scratchFolder } from "../../shared/test/harness.ts";
import { mcpClient, mcpOverHttp, world } from "./world.ts";

const { NODE24 = "", AGENT_MODULES = "" } = process.env;
if (!NODE24 || !AGENT_MODULES) throw new Error("Run `source .ci/install-programs` first");

// The others need resources, prompts, logging, sessions, or the suite's own sample tools.
test.each(["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])(
  "the conformance suite's %s passes over HTTP",
  async (scenario) => {
    const server = await mcpOverHttp({}, "--profile", "full");
    onTestFinished(server.stop);
    // The suite cannot send a token, so this adds one, and passes every other header on as it is.
    const withToken = await fake({
      "*": ({ method, headers, bytes }, response) => {
        request(server.url, { method, headers: { ...headers, authorization: `Bearer ${server.token}` } }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)),
        )
          .once("error", () => response.destroy())
          .end(bytes);
      },
    });
    const cwd = scratchFolder();
    const suite = join(AGENT_MODULES, "@modelcontextprotocol/conformance/dist/index.js");
    const args = ["server", "--url", `${withToken.url}/mcp`, "--scenario", scenario, "--output-dir", cwd];
    await promisify(execFile)(NODE24, [suite, ...args], { cwd, env: { HOME: cwd } });
    const checks = readdirSync(cwd).flatMap((run) => JSON.parse(readFileSync(join(cwd, run, "checks.json"), "utf8")));
    expect([...new Set(checks.map(({ status }) => status))]).toEqual(["SUCCESS"]);
  },
);

test("a screenshot comes as an image", async () => {
  const { env, urls } = await world();
  const { client } = await mcpClient({ ...sandbox(env), PATH: process.env.PATH, SEARCH_SKILLS_BROWSER: "" });
  const input = { action: "screenshot", target: urls.article };
  const { content, structuredContent }: any = await client.callTool({ name: "browser", arguments: input });
  expect(content).toMatchObject([{ type: "text" }, { type: "image", mimeType: "image/png" }]);
  expect(content[1].data).toBe(readFileSync(structuredContent.file.path, "base64"));
});
