import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { fake, scratchFolder } from "../../../shared/test/harness.ts";

const { AGENT_MODULES = "" } = process.env;
if (!AGENT_MODULES) throw new Error("Run `source .ci/install-programs` first");

/** What the scripted model asks for in one turn. */
type Step = { skill: string } | { shell: string } | { tool: string; input: object };

interface Setup {
  /** The sandbox's settings, for the MCP server and for commands. */
  env: Record<string, string>;
  /** The loopback servers that the host may reach. */
  urls: string[];
  /** Registers this HTTP endpoint instead of the stdio server. */
  http?: { url: string; token: string };
  /** Registers the stdio server in Codex with this line, in place of the values of `env`. */
  envVars?: string;
}

const STDIO = { command: process.execPath, args: [join(INSTALL_ROOT, "run.mjs"), "mcp"] };

/** Runs a host with no variable but those given, where it can reach nothing but `urls`. */
async function isolated(script: string, args: string[], env, urls: string[]) {
  const folder = scratchFolder();
  const ports = [...new Set(urls.map((url) => new URL(url).port))];
  for (const port of ports) {
    const relay = createServer((socket) => pipeline(socket, connect(Number(port), "127.0.0.1"), socket, () => {}));
    relay.listen(join(folder, `${port}.sock`));
    onTestFinished(() => void relay.close());
  }
  const inside = [join(INSTALL_ROOT, "bundle/test/agents/inside.cjs"), folder, ports.join(",")];
  const command = [process.execPath, ...inside, process.execPath, join(AGENT_MODULES, script), ...args];
  const PATH = `${dirname(process.execPath)}:/usr/sbin:/usr/bin:/sbin:/bin`;
  // As the first process of its own PID namespace, it takes everything that the host started with it.
  const namespaces = ["--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"];
  const options = { env: { ...env, PATH }, cwd: env.HOME, timeout: 240_000, killSignal: "SIGKILL" } as const;
  return promisify(execFile)("unshare", [...namespaces, ...command], options);
}

/** `claude plugin ARGS`, with no network. */
export function claudePlugin(HOME: string, ...args: string[]) {
  const env = { HOME, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
  return isolated("@anthropic-ai/claude-code/cli-wrapper.cjs", ["plugin", ...args], env, []);
}

function stream(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

/** Each gives the model's first and last requests, and what the model was shown for each step, as content blocks. */
export async function claudeCode(steps: Step[], { env, urls, http }: Setup) {
  const requests: any[] = [];
  const resultsIn = ({ messages }) =>
    messages.flatMap(({ content }) => content).filter(({ type }) => type === "tool_result");
  const callOf = (step) => {
    if (step.skill) return ["Skill", { skill: step.skill }];
    return step.shell ? ["Bash", { command: step.shell }] : [`mcp__web__${step.tool}`, step.input];
  };
  const model = await fake({
    "POST /v1/messages": ({ json: request }, response) => {
      const turn = resultsIn(request).length;
      const isAgent = request.tools?.length > 0;
      if (isAgent) requests.push(request);
      const [name, input] = isAgent && steps[turn] ? callOf(steps[turn]) : [];
      const usage = { input_tokens: 1, output_tokens: 1 };
      const [content_block, delta] = name
        ? [
            { type: "tool_use", id: `toolu_${turn}`, name, input: {} },
            { type: "input_json_delta", partial_json: JSON.stringify(input) },
          ]
        : [
            { type: "text", text: "" },
            { type: "text_delta", text: "Done." },
          ];
      stream(response, [
        {
          type: "message_start",
          message: { id: `msg_${turn}`, type: "message", role: "assistant", model: request.model, content: [], usage },
        },
        { type: "content_block_start", index: 0, content_block },
        { type: "content_block_delta", index: 0, delta },
        { type: "content_block_stop", index: 0 },
        { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
        { type: "message_stop" },
      ]);
    },
  });
  const web = http
    ? { type: "http", url: http.url, headers: { Authorization: `Bearer ${http.token}` } }
    : { ...STDIO, env };
  const own = {
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "scripted",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    ENABLE_TOOL_SEARCH: "false",
  };
  const args = [
    "-p",
    "Go.",
    "--allowedTools",
    "Skill,Bash(node *),mcp__web",
    "--mcp-config",
    JSON.stringify({ mcpServers: { web } }),
  ];
  await isolated("@anthropic-ai/claude-code/cli-wrapper.cjs", args, { ...env, ...own }, [model.url, ...urls]);
  return {
    first: requests[0],
    last: requests.at(-1),
    shown: resultsIn(requests.at(-1)).map(({ content }) => blocksOf(content)),
  };
}

export async function codex(steps: Step[], { env, urls, http, envVars }: Setup) {
  const requests: any[] = [];
  const resultsIn = ({ input }) => input.filter(({ type }) => type === "function_call_output");
  const callOf = (step) => {
    if (step.tool) return { namespace: "mcp__web", name: step.tool, arguments: JSON.stringify(step.input) };
    // Codex has no tool for skills: the model opens the file that the listing names.
    const cmd = step.skill ? `cat "$HOME/.agents/skills/${step.skill}/SKILL.md"` : step.shell;
    return { name: "exec_command", arguments: JSON.stringify({ cmd, login: false, yield_time_ms: 30_000 }) };
  };
  const model = await fake({
    "POST /v1/responses": ({ json: request }, response) => {
      requests.push(request);
      const turn = resultsIn(request).length;
      const item = steps[turn]
        ? { type: "function_call", call_id: `call_${turn}`, ...callOf(steps[turn]) }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };
      stream(response, [
        { type: "response.created", response: { id: `resp_${turn}` } },
        { type: "response.output_item.done", item },
        { type: "response.completed", response: { id: `resp_${turn}` } },
      ]);
    },
  });
  const table = (name, fields) =>
    `[${name}]\n${Object.entries(fields)
      .map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`)
      .join("")}`;
  const patient = { required: true, startup_timeout_sec: 120, default_tools_approval_mode: "approve" };
  const config = [
    'model_provider = "loop"\nmodel = "scripted"\nsandbox_mode = "danger-full-access"\n',
    table("model_providers.loop", { name: "loop", base_url: `${model.url}/v1`, wire_api: "responses" }),
    table("mcp_servers.web", { ...patient, ...(http ? { url: http.url, bearer_token_env_var: "WEB_TOKEN" } : STDIO) }),
    http ? "" : (envVars ?? table("mcp_servers.web.env", env)),
  ];
  mkdirSync(join(env.HOME, ".codex"), { recursive: true });
  writeFileSync(join(env.HOME, ".codex/config.toml"), config.join(""));
  const args = ["exec", "--skip-git-repo-check", "Go."];
  await isolated("@openai/codex/bin/codex.js", args, { ...env, WEB_TOKEN: http?.token }, [model.url, ...urls]);
  return {
    first: requests[0],
    last: requests.at(-1),
    shown: resultsIn(requests.at(-1)).map(({ output }) => blocksOf(output)),
  };
}

function blocksOf(content): any[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}
