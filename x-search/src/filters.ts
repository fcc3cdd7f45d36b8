import { Failure } from "../../shared/failure.ts";
import { inline } from "../../shared/output/markdown.ts";
import { parseWebUrl } from "../../shared/text/canonical-url.ts";
import { dayOf } from "../../shared/text/dates.ts";
import { isOnX } from "../../shared/vendors/x-post.ts";

export const MOST_HANDLES = 20;
/** Paths on x.com that look like a profile and are none. */
const NOT_PROFILES = new Set(["i", "home", "search", "explore", "hashtag", "intent", "share", "settings", "messages"]);

/** Days in UTC as YYYY-MM-DD, both inclusive. */
export interface DayWindow {
  from?: string;
  to?: string;
}

export interface Filters extends DayWindow {
  allowed?: string[];
  excluded?: string[];
}

/** Checks what xAI would refuse, or worse, would bill for and silently not apply. */
export function checkFilters(typed: Filters): Filters {
  const allowed = handlesOf(typed.allowed, "--allowed-x-handles");
  const excluded = handlesOf(typed.excluded, "--excluded-x-handles");
  if (allowed && excluded) {
    throw new Failure("usage", "--allowed-x-handles and --excluded-x-handles cannot be used together", {
      hint: "Keep one of them.",
    });
  }
  const from = realDay(typed.from, "--from-date");
  const to = realDay(typed.to, "--to-date");
  if (from && to && from > to) {
    throw new Failure("usage", `--from-date ${from} is after --to-date ${to}`, { hint: "Swap them." });
  }
  return { allowed, excluded, from, to };
}

function handlesOf(typed: readonly string[] = [], flag: string): string[] | undefined {
  const handles = new Map<string, string>();
  for (const word of typed
    .flatMap((item) => item.trim().split(/[,，、]|(?<![,，、\s])\s{1,8}(?=@)/))
    .map((item) => item.trim())) {
    const handle = profileOf(word) ?? word.replace(/^[@＠]/, "");
    if (!/^\w{1,15}$/.test(handle)) {
      throw new Failure("usage", `${flag}: "${inline(word, 60)}" is not an X handle`, {
        hint: "Give names (at most 15 letters, digits or _), @names or profile URLs, parted by commas.",
      });
    }
    if (!handles.has(handle.toLowerCase())) handles.set(handle.toLowerCase(), handle);
  }
  if (handles.size > MOST_HANDLES) {
    throw new Failure("usage", `${flag} takes at most ${MOST_HANDLES} handles (got ${handles.size})`, {
      hint: "Split them over several calls.",
    });
  }
  return handles.size > 0 ? [...handles.values()] : undefined;
}

function profileOf(word: string): string | undefined {
  const url = parseWebUrl(word.includes("://") ? word : `https://${word}`);
  const name = url && isOnX(url.href) ? url.pathname.split("/")[1]?.replace(/^@/, "") : undefined;
  return name && !NOT_PROFILES.has(name.toLowerCase()) ? name : undefined;
}

function realDay(typed: string | undefined, flag: string): string | undefined {
  if (typed === undefined) return undefined;
  const day = typed.trim();
  const ms = /^[12]\d{3}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
  // Date.parse rolls 30 February over into March.
  if (!Number.isNaN(ms) && dayOf(ms) === day) return day;
  throw new Failure("usage", `${flag} must be a real date, as YYYY-MM-DD (got "${inline(typed, 40)}")`, {
    hint: "Write it like 2026-03-04. Both dates are inclusive, in UTC.",
  });
}
