import type { Intent } from "../query/intent.ts";

const SIGNALS = {
  compare: /\b(?:vs|versus|compar(?:e[ds]?|ing|isons?)|trade-?offs?)\b(?! code\b)|对比|区别|优劣|利弊/i,
  judge:
    /\b(?:should|worth|recommend(?:ed|s|ations?)?|evaluat(?:e|ing|ion)|adopt(?:ing|ion)?)\b|值不值得|要不要|推荐|评估|是否值得|关注/i,
  cause: /\b(?:why|reasons?|impacts?|root cause|what changed)\b|为什么|原因|影响|根因|变化/i,
};

const TRIGGERS: Partial<Record<Intent | "none", readonly (keyof typeof SIGNALS)[]>> = {
  comparison: ["compare", "judge"],
  exploratory: ["compare", "judge", "cause"],
  status: ["judge", "cause"],
  news: ["judge", "cause"],
};

/** Whether the queries ask for a comparison, a judgement or a cause, which a list of links does not give. */
export function callsForResearch(queries: readonly string[], intent: Intent | "none"): boolean {
  const text = queries.join(" ");
  const isBroadComparison = intent === "comparison" && queries.length >= 3;
  return isBroadComparison || (TRIGGERS[intent]?.some((signal) => SIGNALS[signal].test(text)) ?? false);
}
