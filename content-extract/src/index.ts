export { type FoundBrowser, findBrowser } from "./browser/find.ts";
export { loadBrowserSearch } from "./browser/search/load.ts";
export { type Collection, generatedItem, type Item } from "./collections/collection.ts";
export { browser } from "./commands/browser/operation.ts";
export type { CollectionQuestion } from "./commands/extract/ask-collection.ts";
export { extract } from "./commands/extract/operation.ts";
export { Batch } from "./commands/extract/output.ts";
export type { Pile, PileQuestion } from "./commands/extract/pile.ts";
export { renderBatch } from "./commands/extract/render.ts";
export { map } from "./commands/map/operation.ts";
export { verify } from "./commands/verify/operation.ts";
export { reportOnOcr } from "./formats/ocr/report.ts";
export {
  answerTogether,
  askCollection,
  type Document,
  extractDocument,
  holdsPrivate,
  incompleteOf,
  quote,
  type ReadOptions,
  readDocument,
  recallDocument,
} from "./library.ts";
export { parseAddress } from "./reading/address.ts";
export type { Spot } from "./reading/quote/leads.ts";
export type { Steering } from "./reading/quote/quote.ts";
export { readDraft, threadAt } from "./reading/read-thread.ts";
export type { Draft, DraftRef, ThreadOptions } from "./reading/readers/draft.ts";
export type { Changelog } from "./reading/readers/github/changelog.ts";
export type { Release } from "./reading/readers/github/releases.ts";
export { FORUMS } from "./reading/readers/registry.ts";
export * from "./reading/readers/repo-address.ts";
export type { Shipment } from "./reading/readers/shipment.ts";
export { findShipment, type History, openHistory, openTags } from "./reading/repositories.ts";
