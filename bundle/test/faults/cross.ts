import { createHash } from "node:crypto";
import pLimit from "p-limit";
import { test } from "vitest";
import { seeded } from "../../../shared/test/properties.ts";
import { FAULTS, type Fault, IS_WHOLE_CROSS, type Pick, ROUNDS } from "./faults.ts";
import { brokenPromises, untruths } from "./promises.ts";
import { type Conditions, runTrial, type Subject, type Trial, type View } from "./trial.ts";

const VIEWS: readonly View[] = [
  { format: "json" },
  { format: "json", budget: 1000 },
  { format: "markdown" },
  { format: "markdown", budget: 1000 },
];
/** For all subjects together: they share one thread, and a trial that queues for it would seem to overrun. */
const inTurn = pLimit(8);
/** Never reached: a fault that ends by itself must not race the deadline on a busy machine. */
const AMPLE_SECONDS = 150;
/** The faults that may last until the deadline. A job in an unknown state is waited for, so a blemish is one. */
const BRIEF_SECONDS: Partial<Record<Fault["sort"], number>> = { stall: 3, blemish: 6 };

/** Choices depend on the seed and on `name` alone, so one case is the same whichever others run. */
function picker(name: string): Pick {
  let turn = 0;
  return (choices) => {
    const hash = createHash("sha256").update(`${seeded().seed} ${name} ${turn++}`).digest();
    return choices[hash.readUInt32BE() % choices.length] as (typeof choices)[number];
  };
}

function isNoticeable({ name, sort }: Fault, { freeForm, optional, blindTo }: Subject, request: string): boolean {
  if (name === blindTo) return false;
  if (sort === "shape") return !freeForm?.test(request);
  return sort === "absence" ? !optional?.test(request) : sort !== "blemish";
}

/** What went wrong when `fault` met `target` and its repeats, or every request if there is no target. */
async function complaintsOf(subject: Subject, healthy: Trial, fault: Fault, target?: string): Promise<string[]> {
  const name = `${fault.name} on ${target?.slice(0, 80) ?? "every request"}`;
  const pick = picker(`${subject.name} ${name}`);
  // An upload that is answered 200 and dropped leaves a job waiting for its file, which no client can notice.
  const brief = BRIEF_SECONDS[fault.sort === "shape" && target?.startsWith("PUT ") ? "blemish" : fault.sort];
  const struck: string[] = [];
  const conditions: Conditions = {
    view: pick(VIEWS),
    timeout: Math.max(brief ?? AMPLE_SECONDS, subject.leastTimeout ?? 0),
    intercept(request, handler) {
      if (target && request !== target) return handler;
      struck.push(request);
      return fault.inject(handler, picker(`${subject.name} ${name} ${request}`));
    },
  };
  // A stall only waits, so it needs no turn.
  const trial = await (fault.sort === "stall" ? runTrial(subject, conditions) : inTurn(runTrial, subject, conditions));
  const complaints = brokenPromises(subject, conditions, trial);
  if (!brief && trial.secondsLate >= 0) complaints.push("notices the fault before its deadline");
  if (struck.length === 0 && !brief) complaints.push("meets the fault");
  if (struck.every((request) => isNoticeable(fault, subject, request))) {
    complaints.push(...untruths(subject, trial, healthy, { fault, outage: !target }));
  }
  const printed = trial.stdout.replace(/\s+/g, " ").slice(0, 400);
  return complaints.map((promise) => `NOT "${promise}": ${name}, ${JSON.stringify(conditions.view)}: ${printed}`);
}

/** The short run tries one fault of each sort. */
function faultsFor({ name }: Subject): readonly Fault[] {
  if (IS_WHOLE_CROSS) return FAULTS;
  const pick = picker(name);
  return [...new Set(FAULTS.map(({ sort }) => sort))].map((sort) =>
    pick(FAULTS.filter((fault) => fault.sort === sort)),
  );
}

/** One test a subject: each fault on every request, and where there are several, on a seeded one alone. */
export function crossWithFaults(subjects: readonly Subject[]): void {
  for (const subject of subjects) {
    test.concurrent(subject.name, { timeout: 900_000 * ROUNDS }, async ({ expect }) => {
      const calm: Conditions = { view: { format: "json" }, timeout: AMPLE_SECONDS };
      const healthy = await inTurn(() => runTrial(subject, calm));
      expect([healthy.code, brokenPromises(subject, calm, healthy)], healthy.stdout).toEqual([0, []]);
      expect(subject.evidence(healthy.result), healthy.stdout).toBeTruthy();

      const requests = [...new Set(healthy.requests)].sort();
      const cases = faultsFor(subject).flatMap((fault) => {
        const pick = picker(`${subject.name} ${fault.name}`);
        const alone = Array.from({ length: requests.length > 1 ? ROUNDS : 0 }, () => pick(requests));
        const targets = [undefined, ...new Set(alone)];
        return (IS_WHOLE_CROSS ? targets : [pick(targets)]).map((target) => ({ fault, target }));
      });
      const complain = ({ fault, target }: (typeof cases)[number]) => complaintsOf(subject, healthy, fault, target);
      const complaints = (await Promise.all(cases.map(complain))).flat();
      expect(complaints.length, complaints.join("\n")).toBe(0);
    });
  }
}
