export { type FoundBrowser, findBrowser } from "./browser/find.ts";
export { browser } from "./browser/operation.ts";
export { loadBrowserSearch } from "./browser/search/load.ts";
export { extract } from "./extract/operation.ts";
export { type Document, extractDocument, loadHtmlToMarkdown, type ReadOptions, readDocument } from "./library.ts";
export { map } from "./map/operation.ts";
