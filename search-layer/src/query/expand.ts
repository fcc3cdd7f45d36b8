import { languageOf } from "../../../shared/text/language.ts";
import { withAliases } from "./aliases.ts";
import type { Intent } from "./intent.ts";
import { comparisonOf } from "./sides.ts";

/** Each sub-query is a paid request to every source. */
const MOST_QUERIES = 5;
const LONGEST_EXPANDED = 200;

/** What else is worth asking about a subject, in English and in Chinese. */
const ANGLES: Record<Intent, { en: readonly string[]; zh: readonly string[] }> = {
  factual: { en: ["explained"], zh: ["详解"] },
  status: { en: ["latest release", "roadmap"], zh: ["最新进展", "更新日志"] },
  comparison: { en: ["pros and cons", "review"], zh: ["优缺点", "评测"] },
  tutorial: { en: ["tutorial", "example"], zh: ["教程", "示例"] },
  exploratory: { en: ["overview", "use cases"], zh: ["概述", "应用场景"] },
  news: { en: ["latest news", "announcement"], zh: ["最新消息", "官方公告"] },
  resource: { en: ["official site", "official documentation"], zh: ["官网", "官方文档"] },
};

/** The words that carry a query's intent and not its subject. In its middle they are subject: "static site generator". */
const FRAMING =
  /^(?:how (?:to|do i|can i)|what(?: is|'s| are)(?: an?| the)?(?: new in)?|define:?|latest|newest|official) |(?: (?:(?:latest|newest)(?: release| version| news)?|(?<!hacker )news|official(?: site)?|website|docs|documentation|tutorial|overview)){1,3}[?？]?$|^(?:什么是|如何|怎么|怎样)|是什么(?:意思)?|最新(?:版本|消息|进展)?|官网|官方文档|教程|[?？]/gi;

/** The query itself, then its spelling with aliases, then sub-queries that suit the intent; five at most. */
export function expandQuery(query: string, intent: Intent | "none"): string[] {
  const typed = query.replace(/\s+/g, " ").trim();
  if (typed === "" || typed.length > LONGEST_EXPANDED) return [query];
  const spelled = withAliases(typed);
  const language = languageOf(typed) === "zh" ? "zh" : "en";
  const compared = intent === "comparison" ? comparisonOf(spelled) : undefined;
  const subject = spelled.replace(FRAMING, " ").replace(/\s+/g, " ").trim() || spelled;
  const angles = intent === "none" ? [] : ANGLES[intent][language];
  const more = compared
    ? compared.names.map((name) => `${name} ${compared.aspect || angles[0]}`)
    : angles.map((angle) => `${subject} ${angle}`);
  const seen = new Set([typed.toLowerCase()]);
  const fresh = [spelled, ...more].filter((text) => !seen.has(text.toLowerCase()) && seen.add(text.toLowerCase()));
  return [query, ...fresh].slice(0, MOST_QUERIES);
}
