import { onDomain } from "../../../shared/text/canonical-url.ts";
import type { Paper } from "./hit.ts";

const DOI = /\b10\.\d{4,9}\/[^\s?#]+/;
const ARXIV_ID = /\d{4}\.\d{4,5}|[a-z-]{2,20}(?:\.[a-z]{2})?\/\d{7}/;
const ARXIV_DOI = "10.48550/arxiv.";
const PUBLISHERS = `aclanthology.org biorxiv.org dl.acm.org ieeexplore.ieee.org jmlr.org link.springer.com medrxiv.org
  ncbi.nlm.nih.gov openaccess.thecvf.com openreview.net papers.nips.cc proceedings.mlr.press proceedings.neurips.cc
  sciencedirect.com semanticscholar.org ssrn.com cnki.net`.split(/\s+/);

/** The identifier that a paper's canonical URL spells out, if any. */
export function paperOf(key: string): Paper | undefined {
  const arxiv_id = key.startsWith("https://arxiv.org/abs/") ? ARXIV_ID.exec(key.slice(22))?.[0] : undefined;
  if (arxiv_id) return { arxiv_id };
  const doi = DOI.exec(key.replace(/%2f/gi, "/"))?.[0].replace(/(?:\.pdf|\/(?:full|abstract|pdf))$/, "");
  return doi ? { doi } : undefined;
}

/** Keys that are equal for the records of one paper, however its identifiers are written. */
export function paperKeys(...papers: (Paper | undefined)[]): string[] {
  return papers.flatMap((paper) => {
    const doi = DOI.exec(paper?.doi?.toLowerCase() ?? "")?.[0];
    const arxivId = ARXIV_ID.exec(paper?.arxiv_id?.toLowerCase() ?? "")?.[0];
    return [doi, arxivId && ARXIV_DOI + arxivId].filter((key) => key !== undefined);
  });
}

export function isPaper({ host, paper }: { host: string; paper?: Paper }): boolean {
  return paper !== undefined || PUBLISHERS.some((publisher) => onDomain(host, publisher));
}
