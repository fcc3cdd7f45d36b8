export { extract } from "./extract/operation.ts";
export { type Document, extractDocument, loadHtmlToMarkdown, type ReadOptions, readDocument } from "./library.ts";
