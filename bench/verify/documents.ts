import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import * as z from "zod/mini";
import { CORPUS, readCorpus } from "../corpus.ts";

export interface Served {
  set: string;
  bytes: Buffer;
  type: string;
}

const Entry = z.object({ markdown: z.optional(z.string()), pdf: z.optional(z.string()) });

/** Real documents, as a server would send them: papers, policies, company reports, Chinese pages and manuals. */
export function readDocuments(): Record<string, Served[]> {
  const evidence = (set: string): Served[] =>
    readCorpus(`evidence/${set}/documents.jsonl.gz`, Entry).map(({ markdown, pdf = "" }) =>
      markdown === undefined
        ? { set, bytes: readFileSync(join(CORPUS, "evidence", set, pdf)), type: "application/pdf" }
        : { set, bytes: Buffer.from(markdown), type: "text/markdown; charset=utf-8" },
    );
  const pages = join(CORPUS, "manuals", "pages");
  return {
    papers: evidence("papers"),
    policies: evidence("policies"),
    filings: evidence("filings"),
    zh: evidence("zh"),
    manuals: readdirSync(pages)
      .sort()
      .map((name) => ({ set: "manuals", bytes: gunzipSync(readFileSync(join(pages, name))), type: "text/html" })),
  };
}
