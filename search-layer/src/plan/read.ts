import type * as z from "zod/mini";
import { readUserFile } from "../../../shared/cli/user-file.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { firstFenced } from "../../../shared/markdown/pasted.ts";
import { formatBytes } from "../../../shared/net/reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { decode } from "../../../shared/text/decode.ts";
import { isRecord, parseSavedJson } from "../../../shared/text/saved-json.ts";
import { closest } from "../../../shared/text/suggest.ts";
import { SOURCES } from "../providers/registry.ts";
import { PLAN_VERSION, Plan, SubQuery } from "./format.ts";

export const MOST_BYTES = 100_000;

function invalid(cause: string, hint = "Mend that field."): Failure {
  return new Failure("usage", `The plan is invalid: ${cause}`, { hint });
}

/** A plan from an object, inline JSON, a file or "-", with its sub-queries in order. */
export async function readPlan(ctx: Context, given: string | Record<string, unknown>): Promise<Plan> {
  const value = typeof given === "string" ? await loadJson(ctx, given.trim()) : given;
  if (!isRecord(value)) throw invalid("it must be a JSON object", "Pass the whole plan.");
  const fields = tidy(value, Object.keys(Plan.shape));
  if (Array.isArray(fields.sub_queries)) fields.sub_queries = fields.sub_queries.map(tidySubQuery);
  const parsed = Plan.safeParse(fields, { reportInput: true });
  if (!parsed.success) throw invalid(parsed.error.issues.slice(0, 2).map(describe).join("; "));

  const { sub_queries, order = [] } = parsed.data;
  checkSources(sub_queries.flatMap(({ sources = [] }) => sources));
  const place = ({ id }: SubQuery): number => (id && order.includes(id) ? order.indexOf(id) : order.length);
  return { ...parsed.data, sub_queries: sub_queries.toSorted((a, b) => place(a) - place(b)) };
}

async function loadJson(ctx: Context, given: string): Promise<unknown> {
  const isInline = given === "" || /^[{[`]|\n/.test(given);
  if (given.length > MOST_BYTES) throw invalid(`it is larger than ${formatBytes(MOST_BYTES)}`, "Shorten it.");
  const text = isInline ? given : decode(await readUserFile(ctx, given, MOST_BYTES)).text;
  // Agents pass a plan back as they were shown it, in a Markdown fence.
  const json = firstFenced(text) ?? text;
  return parseSavedJson(json, isInline || given === "-" ? "The plan" : given, "usage");
}

/** Null means absent, and `subQueries` means `sub_queries`. Notes of the agent's own are let through, typos are not. */
function tidy(record: Record<string, unknown>, known: readonly string[]): Record<string, unknown> {
  const letters = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");
  const entries = Object.entries(record).map(([typed, value]): [string, unknown] => {
    const name = known.find((field) => letters(field) === letters(typed));
    const meant = name ? undefined : closest(typed, known);
    if (meant && !(meant in record)) throw invalid(`unknown field "${inline(typed, 40)}"`, `Did you mean "${meant}"?`);
    return [name ?? typed, value ?? undefined];
  });
  return Object.fromEntries(entries);
}

function tidySubQuery(entry: unknown): unknown {
  if (typeof entry === "string") return { query: entry };
  if (!isRecord(entry)) return entry;
  const fields = tidy(entry, Object.keys(SubQuery.shape));
  return typeof fields.sources === "string" ? { ...fields, sources: fields.sources.split(",") } : fields;
}

function describe(issue: z.core.$ZodIssue): string {
  const place = issue.path.join(".");
  if (issue.input === undefined) return `${place} is missing`;
  if (place === "version") return `it has version ${inline(String(issue.input), 20)}, and we read ${PLAN_VERSION}`;
  if (issue.code === "invalid_value") return `${place} must be one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type") return `${place} must be of type ${issue.expected}`;
  if (issue.code === "too_big") return `${place} is over its limit of ${issue.maximum}`;
  if (issue.code === "too_small")
    return `${place} must ${issue.origin === "number" ? "be at least 1" : "not be empty"}`;
  return `${place} is not valid`;
}

function checkSources(names: readonly string[]): void {
  const known = SOURCES.map(({ id }) => id);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const meant = closest(unknown, known);
  throw invalid(
    `there is no source "${inline(unknown, 40)}"`,
    meant ? `Did you mean ${meant}?` : "`search --help` lists the sources.",
  );
}

/** A plan is bound to its query, apart from spacing, width and case. */
export function mismatchOf(plan: Plan, query: string): string | undefined {
  const plain = (text: string): string => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  return plain(plan.query) === plain(query) ? undefined : `The plan is for another query: "${inline(plan.query, 80)}"`;
}
