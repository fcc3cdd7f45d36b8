import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { EventLoopUtilization } from "node:perf_hooks";
import { SERVICE_IDS } from "../../../shared/config/services.ts";
import { REDDIT_APP } from "../../../shared/test/fakes/reddit.ts";
import { type Call, type Handler, type Routes, startFake, status } from "../../../shared/test/fakes/server.ts";
import { cli } from "../../../shared/test/harness.ts";

export const KEY = "secret-key-0123456789";
const REDDIT_LOGIN = btoa(`${REDDIT_APP.REDDIT_CLIENT_ID}:${REDDIT_APP.REDDIT_CLIENT_SECRET}`);
export const SECRETS = [KEY, REDDIT_APP.REDDIT_CLIENT_SECRET, REDDIT_LOGIN];

/** One way to run one command, and the healthy services that it needs. */
export interface Subject {
  name: string;
  operation: any;
  /** ORIGIN stands for the fake's origin. */
  argv: string[];
  routes(): Routes;
  env?: Record<string, string | undefined>;
  /** Files in the working directory. */
  files?: Record<string, string>;
  /** What the result holds, whatever the budget: it may differ from a healthy run's only if the result says so. */
  evidence(output: any): unknown;
  /** The words in which the result says that it lacks something. Markdown must show one of them. */
  admissions(output: any): string[];
  /** Requests for a web page or a file, which may have any body, or no body that matters. */
  freeForm?: RegExp;
  /** Requests for something that need not exist. */
  optional?: RegExp;
  /** The name of a fault that nothing in the reply gives away. */
  blindTo?: string;
  /** The shortest --timeout that the command takes, if that is more than a moment. */
  leastTimeout?: number;
  /** How many steps each get the whole --timeout, as the readers of a ladder do. */
  stages?: number;
}

export interface View {
  format: "json" | "markdown";
  budget?: number;
}

export interface Conditions {
  view: View;
  timeout: number;
  /** Answers in place of the healthy handler. */
  intercept?: (request: string, healthy: Handler) => Handler;
}

/** The same for every repeat of a request, and on every port. */
function requestOf({ method, path, query, origin }: Call): string {
  return `${method} ${path}?${query}`.replaceAll(encodeURIComponent(origin), "").replace(/\?$/, "");
}

function intercepted(routes: Routes, { intercept }: Conditions): Routes {
  const wrap =
    (healthy: Handler): Handler =>
    (call, response) =>
      (intercept?.(requestOf(call), healthy) ?? healthy)(call, response);
  const all = Object.entries({ "*": status(404), ...routes });
  return Object.fromEntries(all.map(([route, script]) => [route, [script].flat().map(wrap)]));
}

/** Every service is set up, has a key, and lives at `origin`. A reranker would join every subject, so it is not. */
function settingsFor(origin: string): Record<string, string> {
  const settings = SERVICE_IDS.filter((id) => id !== "rerank")
    .map((id) => id.toUpperCase())
    .flatMap((name) => [
      [`${name}_API_URL`, origin],
      [`${name}_API_KEY`, KEY],
      [`${name}_ENABLED`, "true"],
    ]);
  return { ...Object.fromEntries(settings), ...REDDIT_APP };
}

async function everythingIn(folder: string): Promise<string> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return (await Promise.all(paths.map(async (path) => `${path}\n${await readFile(path, "latin1")}`))).join("\n");
}

/** Runs the command for a new user, against a server of its own. */
export async function runTrial(subject: Subject, conditions: Conditions) {
  const { view, timeout } = conditions;
  const server = await startFake(intercepted(subject.routes(), conditions));
  const home = await mkdtemp(join(tmpdir(), "search-skills-faults-"));
  try {
    for (const [name, content] of Object.entries(subject.files ?? {})) await writeFile(join(home, name), content);
    const flags = [
      `--timeout=${timeout}`,
      `--format=${view.format}`,
      ...(view.budget ? [`--budget=${view.budget}`] : []),
    ];
    const argv = [...subject.argv.map((word) => word.replace("ORIGIN", server.url)), ...flags, "--verbose"];
    // Markdown is judged against the result that it was made from.
    let result: any;
    const run = async (...args: unknown[]) => (result = await subject.operation.run(...args));
    const started = Date.now();
    let atDeadline: EventLoopUtilization | undefined;
    const allowed = timeout * (subject.stages ?? 1);
    const deadline = setTimeout(() => (atDeadline = performance.eventLoopUtilization()), allowed * 1000);
    const env = { ...settingsFor(server.url), ...subject.env, HOME: home };
    // Deadlines are judged with the grace that users have.
    const { code, stdout, stderr } = await cli({ ...subject.operation, run }, argv, env, { waits: { backoff: 5 } });
    clearTimeout(deadline);
    return {
      code,
      stdout,
      stderr,
      secondsLate: (Date.now() - started) / 1000 - allowed,
      /** The part of that spent waiting, which a busy machine does not lengthen. */
      secondsIdleLate: atDeadline ? performance.eventLoopUtilization(atDeadline).idle / 1000 : 0,
      /** Undefined when the command threw its failure. */
      result: result && JSON.parse(JSON.stringify(result).replaceAll(server.url, "ORIGIN")),
      requests: server.calls.map(requestOf),
      stored: await everythingIn(home),
    };
  } finally {
    await server.close();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

export type Trial = Awaited<ReturnType<typeof runTrial>>;
