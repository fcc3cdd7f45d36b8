export { search } from "./search/search.ts";
export { answer } from "./answer/answer.ts";
export { sources } from "./answer/sources.ts";
export { plan } from "./plan/plan.ts";
