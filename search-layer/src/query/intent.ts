export const INTENTS = ["factual", "status", "comparison", "tutorial", "exploratory", "news", "resource"] as const;
export type Intent = (typeof INTENTS)[number];

const RULES: readonly (readonly [Intent, RegExp])[] = [
  ["tutorial", /^how to|如何|教程|tutorial/i],
  ["resource", /official|docs|download|官网|文档/i],
  ["news", /news|this week|新闻|本周/i],
  ["status", /latest|最新|进展/i],
  ["comparison", /\bvs\b|区别|对比/i],
  ["factual", /^what is|是什么|什么是/i],
];

export function classifyIntent(query: string): { intent: Intent } {
  return { intent: RULES.find(([, cue]) => cue.test(query))?.[0] ?? "exploratory" };
}

/** Whether the right answer depends on today's date. */
export function isTimeSensitive(query: string): boolean {
  return ["news", "status"].includes(classifyIntent(query).intent);
}
