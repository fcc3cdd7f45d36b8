import * as z from "zod/mini";
import { flag } from "../../../shared/cli/flags.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import type { Plan } from "./format.ts";

/** Input fields of every command that takes a plan. */
export const planInput = {
  plan: flag(
    z.optional(z.union([z.string(), z.record(z.string(), z.unknown())])),
    "A plan from `plan` for this query: JSON, a file, or - for stdin",
    { value: "PLAN" },
  ),
  planning_mode: flag(
    z._default(z.enum(["auto", "require", "ignore"]), "auto"),
    "auto warns of an invalid plan, require refuses it, ignore skips any plan",
  ),
};

const PlanningStatus = z.enum(["not_provided", "applied", "ignored", "invalid", "query_mismatch"]);
type PlanningStatus = z.infer<typeof PlanningStatus>;

/** Output fields of those commands. */
export const planOutput = { planning_applied: z.boolean(), planning_status: PlanningStatus };

export interface Planning {
  /** Present when it applies. Its sub-queries are in order, and their sources exist. */
  plan?: Plan;
  fields: { planning_applied: boolean; planning_status: PlanningStatus };
  /** Why a plan that was given does not apply. */
  warning?: string;
}

/** Reads the caller's plan for this query. In `require` mode, anything but a valid one is a usage Failure. */
export async function applyPlan(
  ctx: Context,
  { plan: given, planning_mode: mode }: z.output<z.ZodMiniObject<typeof planInput>>,
  query: string,
): Promise<Planning> {
  const without = (planning_status: PlanningStatus, warning?: string): Planning => ({
    fields: { planning_applied: false, planning_status },
    warning,
  });
  const refuse = (status: PlanningStatus, cause: string, advice = ""): Planning => {
    const hint = `${advice} Run \`plan\` with this query, and pass what it prints with --plan.`.trim();
    if (mode === "require") throw new Failure("usage", cause, { hint });
    return without(status, `${cause}. The plan was ignored. ${advice}`.trim());
  };
  if (given === undefined) {
    return mode === "require" ? refuse("invalid", "--planning-mode require needs --plan") : without("not_provided");
  }
  if (mode === "ignore") return without("ignored");

  const { readPlan, mismatchOf } = await import("./read.ts");
  const plan = await readPlan(ctx, given).catch((error: unknown) => {
    if (error instanceof Failure && !ctx.signal.aborted) return error;
    throw error;
  });
  if (plan instanceof Failure) return refuse("invalid", plan.message, plan.hint);
  const mismatch = mismatchOf(plan, query);
  if (mismatch) return refuse("query_mismatch", mismatch);
  return { plan, fields: { planning_applied: true, planning_status: "applied" } };
}
