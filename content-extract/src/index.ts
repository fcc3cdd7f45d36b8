export { parseAddress } from "./address.ts";
export { type FoundBrowser, findBrowser } from "./browser/find.ts";
export { browser } from "./browser/operation.ts";
export { loadBrowserSearch } from "./browser/search/load.ts";
export { extract } from "./extract/operation.ts";
export {
  type Document,
  extractDocument,
  holdsPrivate,
  quote,
  type ReadOptions,
  readDocument,
  recallDocument,
} from "./library.ts";
export { map } from "./map/operation.ts";
export { reportOnOcr } from "./ocr/report.ts";
export { readDraft, threadAt } from "./read-thread.ts";
export type { Draft, DraftRef, ThreadOptions } from "./readers/draft.ts";
export type { Changelog } from "./readers/github/changelog.ts";
export type { Release } from "./readers/github/releases.ts";
export { FORUMS } from "./readers/registry.ts";
export * from "./readers/repo-address.ts";
export type { Shipment } from "./readers/shipment.ts";
export { findShipment, type History, openHistory } from "./repositories.ts";
export { verify } from "./verify/operation.ts";
