import { closingFence } from "../markdown/write.ts";
import { isRecord } from "../text/saved-json.ts";
import { clip, endWithin, weigh } from "../text/weight.ts";
import { fullest } from "./fit.ts";
import { type OutputFormat, toJson } from "./view.ts";

const HINT = "Raise the budget to see it.";
/** Cut, these would mislead or stop working. */
const WHOLE_FIELDS = new Set(["next", "next_call", "status", "kind", "document_id", "session_id"]);

/** Keeps the budget's promise for output that an operation did not fit by itself. It stays well-formed, and says so. */
export function cutToBudget(text: string, format: OutputFormat, budget: number): string {
  if (endWithin(text, budget) === text.length) return text;
  const weight = weigh(text);
  return format === "json" ? cutJson(JSON.parse(text), weight, budget) : cutMarkdown(text, weight, budget);
}

function cutMarkdown(text: string, weight: number, budget: number): string {
  const note = `\n[Cut at the budget: the whole weighs ${weight}. ${HINT}]\n`;
  const build = (room: number): string => {
    const end = endWithin(text, room);
    const lineEnd = text.lastIndexOf("\n", end);
    const kept = text.slice(0, lineEnd > end / 2 ? lineEnd : end);
    return `${kept}${closingFence(kept)}\n${note}`;
  };
  return fullest({ fits: (cut) => weigh(cut) <= budget }, 0, budget, build);
}

function cutJson(value: unknown, weight: number, budget: number): string {
  const build = (level: number): string => {
    const shrunk = shrink(value, level);
    return `${toJson({ ...(isRecord(shrunk) ? shrunk : { value: shrunk }), cut_to_budget: { whole_weight: weight, hint: HINT } })}\n`;
  };
  const text = fullest({ fits: (cut) => weigh(cut) <= budget }, 0, budget, build);
  if (weigh(text) <= budget) return text;
  const failure = isRecord(value) ? shrink(value.failure, 100) : undefined;
  return `${toJson({ failure, cut_to_budget: { whole_weight: weight, hint: HINT } })}\n`;
}

/** Texts weigh at most `level` beyond a short start, and lists keep one item for every 40 of it. */
function shrink(value: unknown, level: number): unknown {
  if (typeof value === "string") return /^https?:\/\/\S{1,300}$/.test(value) ? value : clip(value, 60 + level);
  if (Array.isArray(value)) return value.slice(0, Math.ceil(level / 40)).map((item) => shrink(item, level));
  if (!isRecord(value)) return value;
  const fields = Object.entries(value).map(([name, field]) => [
    name,
    WHOLE_FIELDS.has(name) ? field : shrink(field, level),
  ]);
  return Object.fromEntries(fields);
}
