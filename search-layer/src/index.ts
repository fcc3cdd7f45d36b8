export { answer } from "./answer/answer.ts";
export { sources } from "./answer/sources.ts";
export { plan } from "./plan/plan.ts";
export { SOURCES } from "./providers/registry.ts";
export { classifyIntent, type Intent } from "./query/intent.ts";
export type { Hit, Result } from "./rank/hit.ts";
export { mergeResults } from "./rank/merge.ts";
export { search } from "./search/search.ts";
export { thread } from "./thread/operation.ts";
