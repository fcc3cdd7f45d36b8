import { CHINESE } from "./chinese-cues.ts";
import type { Cues } from "./cues.ts";
import { ENGLISH } from "./english-cues.ts";

export const INTENTS = ["factual", "status", "comparison", "tutorial", "exploratory", "news", "resource"] as const;
export type Intent = (typeof INTENTS)[number];

const FAINT = ["comparison", "tutorial", "resource", "news", "status", "factual"] as const;
/** The first rule that fits decides. */
const RULES: readonly (readonly [Intent, (cues: Cues) => RegExp])[] = [
  ["tutorial", (cues) => cues.howTo],
  ["factual", (cues) => cues.definition],
  ["tutorial", (cues) => cues.task],
  ["resource", (cues) => cues.resource],
  ["news", (cues) => cues.news],
  // "Bun vs Deno latest benchmarks" wants the comparison, and recent pages only as a preference.
  ["comparison", (cues) => cues.comparison],
  ["status", (cues) => cues.status],
  ["tutorial", (cues) => cues.tutorial],
  ["exploratory", (cues) => cues.survey],
  ["factual", (cues) => cues.factual],
  ...FAINT.map((intent) => [intent, (cues: Cues) => cues.faint[intent]] as const),
];
/** Intent shows in a query's first sentence or so, and the bound keeps every pattern's cost constant. */
const LONGEST_READ = 300;

/**
 * Each cue runs once, on a few words, so its cost is V8's time to compile it. Anchoring it and putting word boundaries
 * in look-aheads changes no match and halves that time.
 */
function occursIn(text: string, cue: RegExp): boolean {
  return new RegExp(`^.*?(?:${cue.source.replaceAll("\\b", "(?=\\b)")})`).test(text);
}

/** Returns a test of whether the query holds a cue, in English or, where it has Chinese, in either language. */
function readQuery(query: string): (cueOf: (cues: Cues) => RegExp) => boolean {
  const plain = query.slice(0, LONGEST_READ).normalize("NFKC").toLowerCase().replaceAll("’", "'");
  const languages = /[\u4e00-\u9fff]/.test(plain) ? [CHINESE, ENGLISH] : [ENGLISH];
  const words = plain.replace(/[\s"“”?!。]+/g, " ").trim();
  const text = languages.reduce(
    (rest, { terms }) => (occursIn(rest, terms) ? rest.replace(new RegExp(terms, "g"), "_") : rest),
    words,
  );
  return (cueOf) => languages.some((cues) => occursIn(text, cueOf(cues)));
}

/** What kind of answer a query wants; "exploratory" when nothing in it says. */
export function classifyIntent(query: string): { intent: Intent } {
  const holds = readQuery(query);
  return { intent: RULES.find(([, cueOf]) => holds(cueOf))?.[0] ?? "exploratory" };
}

/** Whether the right answer depends on today's date. */
export function isTimeSensitive(query: string): boolean {
  const holds = readQuery(query);
  return holds((cues) => cues.news) || holds((cues) => cues.status) || holds((cues) => cues.present);
}
