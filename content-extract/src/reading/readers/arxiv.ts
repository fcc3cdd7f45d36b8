import { Failure } from "../../../../shared/failure.ts";
import type { Content } from "../../formats/content.ts";
import type { Reader } from "./reader.ts";

/** ar5iv answers 200 for a paper that it could not convert, and both mirrors may redirect to the abstract. */
function accept(url: string, content: Content): Content {
  if (url.includes("/abs/") || content.markdown.includes("Conversion to HTML had a Fatal error")) {
    throw new Failure("gone", "The paper has no HTML version");
  }
  const note = `The PDF could not be read. This is the paper's HTML version: ${url}`;
  return { ...content, notes: [note, ...(content.notes ?? [])] };
}

export const reader: Reader = {
  id: "arxiv",
  examples: ["https://arxiv.org/pdf/2401.00001v2.pdf", "https://export.arxiv.org/pdf/hep-th/9901001"],
  locate({ protocol, pathname }) {
    const id = /^\/pdf\/(.+?)(?:\.pdf)?$/.exec(pathname)?.[1];
    const urls = ["arxiv.org", "ar5iv.labs.arxiv.org"].map((host) => new URL(`${protocol}//${host}/html/${id}`));
    return id ? { kind: "page", route: { mirrors: { urls, accept } } } : undefined;
  },
};
