export { listModels } from "../../shared/vendors/xai/endpoint.ts";
export { askX, type XQuestion } from "./ask.ts";
export { checkPosts } from "./check.ts";
export { type Post, postsOf } from "./posts.ts";
export { xSearch } from "./x-search.ts";
