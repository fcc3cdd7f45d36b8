export { answer } from "./answer/answer.ts";
export { sources } from "./answer/sources.ts";
export { plan } from "./plan/plan.ts";
export { search } from "./search/search.ts";
export { thread } from "./thread/operation.ts";
