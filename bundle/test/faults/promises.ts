import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { FailureInfo } from "../../../shared/failure.ts";
import { parseJson } from "../../../shared/net/api-reply.ts";
import { DEFAULT_MARKDOWN_BUDGET } from "../../../shared/output/view.ts";
import { weigh } from "../../../shared/text/weight.ts";
import type { Fault } from "./faults.ts";
import { type Conditions, SECRETS, type Subject, type Trial } from "./trial.ts";

/** Past its deadline a command may wait this long to wind up, and work for longer only because trials share a process. */
const SLACK_SECONDS = { waiting: 1.5, working: 15 };

const Outcome = z.object({ failure: FailureInfo });
const Failed = z.extend(Outcome, { ok: z.literal(false), error: z.string() });

const broken = (promises: Record<string, boolean>): string[] => Object.keys(promises).filter((name) => !promises[name]);

/** The promises that hold whatever a server does, and that this trial broke. */
export function brokenPromises(subject: Subject, { view, timeout }: Conditions, trial: Trial): string[] {
  const { code, stdout, stderr, stored, result } = trial;
  const budget = view.budget ?? (view.format === "markdown" ? DEFAULT_MARKDOWN_BUDGET : Number.POSITIVE_INFINITY);
  const schema = result ? subject.operation.output : Failed;
  const failed = !result || result.failure !== undefined;
  const everything = stdout + stderr + stored + JSON.stringify(result);
  const waits = [...everything.matchAll(/answer within ([\d.]+) s/g)].map(([, seconds]) => Number(seconds));
  return broken({
    "ends by its deadline": trial.secondsIdleLate < SLACK_SECONDS.waiting && trial.secondsLate < SLACK_SECONDS.working,
    "names no wait beyond its deadline": waits.every((seconds) => seconds <= timeout + 1),
    "prints valid output": view.format === "json" ? schema.safeParse(parseJson(stdout)).success : stdout.trim() !== "",
    "keeps its budget": weigh(stdout) <= budget,
    "fits without the last-resort cut": !/cut_to_budget|\[Cut at the budget/.test(stdout),
    "exits 1 on a failure, and 0 otherwise": code === (failed ? 1 : 0),
    "says that it failed": !failed || /failure|failed|unavailable/i.test(stdout),
    "has no internal failure": !/"kind": ?"internal"|is a bug in search-skills|\n {4}at /.test(everything),
    "shows and stores no key": !SECRETS.some((secret) => everything.includes(secret)),
    "prints no stray value": !/\[object Object\]|\bNaN\b|Invalid Date|\bundefined\b/.test(stdout),
  });
}

/** The same for a trial whose fault could be noticed. In an `outage` no request was answered. */
export function untruths(
  subject: Subject,
  trial: Trial,
  healthy: Trial,
  { fault, outage }: { fault: Fault; outage: boolean },
): string[] {
  if (trial.code !== 0) {
    const isPassing = fault.sort === "stall" || fault.sort === "refusal";
    const saysGone =
      /^Failed \(gone\)/m.test(trial.stdout) ||
      Outcome.safeParse(parseJson(trial.stdout)).data?.failure.kind === "gone";
    return broken({ "does not take a passing fault for absence": !(isPassing && saysGone) });
  }
  if (outage) return ["fails when nothing answered"];
  if (isDeepStrictEqual(subject.evidence(trial.result), subject.evidence(healthy.result))) return [];
  const usual = subject.admissions(healthy.result);
  const admissions = subject.admissions(trial.result).filter((words) => !usual.includes(words));
  const shown = trial.stdout.toLowerCase();
  return broken({ "says what it lacks": admissions.some((words) => shown.includes(words.toLowerCase().slice(0, 20))) });
}
