import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { Env } from "../../../shared/config/config.ts";
import type { Context } from "../../../shared/context.ts";
import { abortFailure } from "../../../shared/deadline.ts";
import { codeOf, Failure, type FailureKind } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";

/** The user's own package manager. */
export interface Program {
  name: string;
  /** The ways to start it, tried in turn. */
  commands: readonly (readonly [string, ...string[]])[];
  /** What its complaints mean, the most telling first. */
  signs: readonly (readonly [sign: RegExp, kind: FailureKind, hint: string])[];
  /** The lines of its complaint that are worth showing. */
  telling: RegExp;
}

/** An empty folder of ours to run programs in, where no project's settings reach them. */
export interface Workbench {
  folder: string;
  /** Gives its standard output. `edit` changes the environment for this run. */
  run(program: Program, args: readonly string[], edit?: (env: Env) => Env): Promise<string>;
  /** The path of the file with this ending that a program left here. */
  fetched(ending: string): string;
}

/** Undefined if the program is not there. */
async function outputOf(
  ctx: Context,
  cwd: string,
  env: Env,
  program: Program,
  args: readonly string[],
): Promise<string | undefined> {
  // On Windows, npm is a batch file, which Node alone starts only through a shell.
  const { default: spawn } = await import("cross-spawn");
  for (const [command, ...first] of program.commands) {
    ctx.log.trace([command, ...first, ...args].join(" "));
    const child = spawn(command, [...first, ...args], { cwd, env, signal: ctx.signal, windowsHide: true });
    child.stdin?.destroy();
    try {
      const printed = [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : ""));
      const [[status], stdout = "", stderr = ""] = await Promise.all([once(child, "close"), ...printed]);
      if (status === 0) return stdout;
      // A version manager's shim exits with 127.
      if (status !== 127 && !/No module named pip/.test(stderr)) throw complaintOf(ctx, program, stdout, stderr);
    } catch (error) {
      if (ctx.signal.aborted) throw abortFailure(ctx.signal);
      if (!codeOf(error)) throw error;
    }
  }
  return undefined;
}

function complaintOf(ctx: Context, { name, signs, telling }: Program, stdout: string, stderr: string): Failure {
  const all = `${stdout}\n${stderr}`;
  const [, kind = "unavailable", hint = `Check that ${name} can fetch it outside the project.`] =
    signs.find(([sign]) => sign.test(all)) ?? [];
  const said = (all.match(telling)?.slice(0, 3) ?? [stderr]).map((line) => inline(line, 200)).join(" ");
  return new Failure(kind, `${name} failed: ${ctx.config.redactAll(said.replace(/\/\/[^/\s]*@/g, "//"))}`, { hint });
}

/** A registry on loopback could still point elsewhere, so offline the programs' proxy is a port of ours that hangs up. */
async function withEnvironment<T>(ctx: Context, work: (env: Env) => Promise<T>): Promise<T> {
  if (!ctx.config.offline) return work(ctx.env);
  const deadEnd = createServer((socket) => socket.destroy());
  await once(deadEnd.listen(0, "127.0.0.1"), "listening");
  const address = deadEnd.address();
  const proxy = `http://127.0.0.1:${typeof address === "object" && address?.port}`;
  const direct = "localhost,127.0.0.1,::1";
  const inherited = Object.entries(ctx.env).filter(([name]) => !/proxy$/i.test(name));
  try {
    return await work({
      ...Object.fromEntries(inherited),
      ...{ http_proxy: proxy, https_proxy: proxy, no_proxy: direct, PIP_RETRIES: "0" },
      ...{ npm_config_proxy: proxy, npm_config_https_proxy: proxy, npm_config_noproxy: direct },
      npm_config_fetch_retries: "0",
    });
  } finally {
    deadEnd.close();
  }
}

/** `wanted` names the package and its version. */
export async function withWorkbench<T>(
  ctx: Context,
  wanted: string,
  work: (bench: Workbench) => Promise<T>,
): Promise<T> {
  const parent = ctx.store.folder(join("caches", "package-work"));
  if (!parent) {
    throw new Failure("config", "There is no folder to fetch the package into", {
      hint: "Set SEARCH_SKILLS_HOME to a folder that can be written.",
    });
  }
  const folder = mkdtempSync(join(parent, "run-"));
  const fetched = (ending: string): string => {
    const file = readdirSync(folder).find((name) => name.endsWith(ending));
    if (file) return join(folder, file);
    throw new Failure("bad_reply", `The package manager left no ${ending} file`, { hint: "Check its settings." });
  };
  const runIn =
    (env: Env): Workbench["run"] =>
    async (program, args, edit) => {
      const output = await outputOf(ctx, folder, edit?.(env) ?? env, program, args);
      if (output !== undefined) return output;
      throw new Failure(
        "not_configured",
        `${wanted} is not installed, and there is no ${program.name} to fetch it with`,
        {
          hint: `Install the package in the project, or put ${program.name} on the PATH.`,
        },
      );
    };
  try {
    return await withEnvironment(ctx, (env) => work({ folder, fetched, run: runIn(env) }));
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** Whether an address lies under a registry's, whatever the scheme and login. */
export function isUnder(address: string, registry: string): boolean {
  if (!URL.canParse(address) || !URL.canParse(registry)) return false;
  const plain = (url: URL): string => `${url.host}${url.pathname.replace(/\/?$/, "/")}`;
  return plain(new URL(address)).startsWith(plain(new URL(registry)));
}
