export type { TextLink as Link } from "../../../shared/thread.ts";
export * from "../../../shared/thread.ts";
