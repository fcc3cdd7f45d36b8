import type { Mention } from "./mentions.ts";

export type Relation = "duplicate" | "fixed_by" | "fixes" | "related";

const WINDOW = 90;
const FILLER = "(?:(?:the|this|upstream|pr|mr|pull request|merge request|issue|commit|bug):? ){0,2}";
const leadIn = (words: string): RegExp => new RegExp(`(?:${words})[:：]? ?${FILLER}[(<]?$`, "i");

/** What the words just before a reference make of it. The first that fits wins. */
const BEFORE: readonly (readonly [Relation, RegExp])[] = [
  [
    "duplicate",
    leadIn(
      "\\b(?:dup(?:e|licated?)?(?: of| to| with)?|duplicates|in favou?r of|superseded by|replaced by" +
        "|(?:tracked|tracking(?: this| it)?|continued?) (?:in|at|by|under)|moved to)|重复[于了的]?",
    ),
  ],
  [
    "fixed_by",
    leadIn(
      "\\b(?:(?:fixed|resolved|closed|addressed|solved|implemented|patched)(?: [\\w.]+){0,3} (?:by|in|via|with|through)" +
        "|fix (?:(?:is|was|has|landed|merged|shipped|up|available|here) ){0,3}(?:in|at|as|is|here))|(?:修复|解决)[于在见]",
    ),
  ],
  ["fixes", leadIn("\\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)|修复了?|解决了?")],
  [
    "related",
    leadIn(
      "\\b(?:relate[sd](?: to)?|see(?: also)?|similar to|same (?:\\w+ ){0,2}as|refs?|references?|cf\\.?|upstream" +
        "|blocked by|depends on|caused by|follow-?up (?:to|of)|reported (?:in|at))|相关|参[见考]|[详另]见",
    ),
  ],
];
const AFTER: readonly (readonly [Relation, RegExp])[] = [
  ["duplicate", /^ ?的?重复/],
  [
    "fixed_by",
    /^,? (?:(?:which|that|should|will|has) ){0,2}(?:fix(?:e[sd])?|resolve[sd]?|solve[sd]?) (?:this|it|the (?:issue|bug|problem))\b|^ ?[中里]?已?经?(?:修复|解决)/i,
  ],
];
const DENIAL =
  /(?:\b(?:not|never|no longer|unlike|supposedly|partially|partly)\b|n['’]t\b|[不没未非])[^.!?,;:—，。；：\n-]{0,32}(?:[:：] ?)?$/i;
/** A revert's title quotes that of the change it undoes. */
const REVERTED_TITLE = /\brevert:? ["“][^\n]*$/i;
const QUESTION = /^[^.!。\n]{0,30}[?？]/;

/** What a text says of the thing it mentions. A denial or a question says nothing. */
export function relationOf(prose: string, { start, end }: Mention): Relation | undefined {
  const before = prose
    .slice(Math.max(0, start - WINDOW), start)
    .replace(/[*_]/g, "")
    .replace(/[ \t]+/g, " ")
    .replace(/[:：]\s*\n[\s>-]{0,6}$/, ": ");
  const after = prose.slice(end, end + WINDOW);
  const [relation] = BEFORE.find(([, cue]) => cue.test(before)) ?? AFTER.find(([, cue]) => cue.test(after)) ?? [];
  if (!relation || DENIAL.test(before) || REVERTED_TITLE.test(before)) return undefined;
  return QUESTION.test(after) ? "related" : relation;
}
