import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { INSTALL_ROOT } from "../../shared/install-root.ts";

export const LAUNCHER = join(INSTALL_ROOT, "run.mjs");
export const PROBE = join(INSTALL_ROOT, "bench", "speed", "probe.cjs");

export type Env = Record<string, string>;

export interface Bench {
  /** How often a quick command is timed. */
  runs: number;
  /** The same for one that takes seconds. */
  longRuns: number;
  /** Removed when the benchmark ends. */
  scratch: string;
}

export interface Command {
  /** Node itself, unless another is named. */
  program?: string;
  args: string[];
  /** Called for each run. It is the whole environment: variables such as NODE_EXTRA_CA_CERTS slow Node's start. */
  env: () => Env;
  /** What its output must hold, so that a quick failure is never timed. */
  prints: string[];
}

/** Medians. CPU time and memory are NaN for a program other than Node. */
export interface Cost {
  wallMs: number;
  cpuMs: number;
  peakMb: number;
}

const Usage = z.object({ cpuMs: z.number(), peakMb: z.number(), residentMb: z.number(), liveMb: z.number() });
export type Usage = z.output<typeof Usage>;

export const BARE_NODE: Command = { args: ["-e", "0"], env: () => ({}), prints: [] };

/** The environment of a user with nothing cached, who can reach loopback alone. */
export function newUser({ scratch }: Bench, services: Env = {}): Env & { HOME: string } {
  const home = mkdtempSync(join(scratch, "user-"));
  return {
    HOME: home,
    USERPROFILE: home,
    SEARCH_SKILLS_HOME: join(home, "state"),
    SEARCH_SKILLS_OFFLINE: "1",
    SEARCH_SKILLS_ALLOW_HOSTS: "127.0.0.1",
    SEARCH_SKILLS_BROWSER: "off",
    ...services,
  };
}

export function readUsage(path: string): Usage {
  return Usage.parse(JSON.parse(readFileSync(path, "utf8")));
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const at = (index: number): number => sorted[index] ?? Number.NaN;
  return (at((sorted.length - 1) >> 1) + at(sorted.length >> 1)) / 2;
}

/** Throws unless it exits with 0 and prints what it should. */
export async function runOnce(command: Command): Promise<{ wallMs: number; stdout: string }> {
  const { program = process.execPath, args, prints } = command;
  const env = command.env();
  const [output, errors]: [Buffer[], Buffer[]] = [[], []];
  const started = performance.now();
  const child = spawn(program, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  child.stdout.on("data", (chunk) => output.push(chunk));
  child.stderr.on("data", (chunk) => errors.push(chunk));
  const [code] = await once(child, "close");
  const wallMs = performance.now() - started;
  const stdout = Buffer.concat(output).toString();
  const missing = prints.find((text) => !stdout.includes(text));
  if (code === 0 && missing === undefined) return { wallMs, stdout };
  const fault = code === 0 ? `did not print ${missing}` : `exited with ${code}`;
  throw new Error(`${args.join(" ")} ${fault}\n${stdout.slice(0, 2000)}${Buffer.concat(errors)}`);
}

/** Wall time comes from a run of its own, since the probe would add to it. */
async function sample(bench: Bench, command: Command): Promise<Cost> {
  const { wallMs } = await runOnce(command);
  if (command.program) return { wallMs, cpuMs: Number.NaN, peakMb: Number.NaN };
  const report = join(bench.scratch, "usage.json");
  await runOnce({
    ...command,
    args: ["--require", PROBE, ...command.args],
    env: () => ({ ...command.env(), SPEED_REPORT: report }),
  });
  return { ...readUsage(report), wallMs };
}

/** Runs the commands in turn, so that a change in the machine's load falls on all alike. Returns each one's cost. */
export async function measure(
  bench: Bench,
  commands: readonly Command[],
  runs = bench.runs,
): Promise<(command: Command) => Cost> {
  // The first run builds the bundle and its code cache.
  for (const command of commands) await runOnce(command);
  const samples = new Map(commands.map((command): [Command, Cost[]] => [command, []]));
  for (let run = 0; run < runs; run++) {
    for (const [command, costs] of samples) costs.push(await sample(bench, command));
  }
  return (command) => {
    const of = (part: keyof Cost): number => median(samples.get(command)?.map((cost) => cost[part]) ?? []);
    return { wallMs: of("wallMs"), cpuMs: of("cpuMs"), peakMb: of("peakMb") };
  };
}
