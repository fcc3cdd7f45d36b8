import { inline, lines, paragraphs, quoted } from "../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../shared/output/view.ts";
import { renderPassages, type Told } from "../../../shared/passages/passage.ts";
import { hostOf } from "../../../shared/text/canonical-url.ts";
import type { Paper } from "../rank/hit.ts";
import type { PageRefs, Quote, Research, SearchOutput, SearchResult } from "./output.ts";
import { renderAccount } from "./render-account.ts";
import { localDay } from "./time-window.ts";

const MOST_AUTHORS = 3;
const MOST_REPOST_LINKS = 4;

const dotted = (...facts: (string | number | false | null | undefined)[]): string => facts.filter(Boolean).join(" · ");

function paperLine({ authors = [], year, venue, citations, doi, open_access_url }: Paper): string {
  const names = authors.slice(0, MOST_AUTHORS).join(", ") + (authors.length > MOST_AUTHORS ? " et al." : "");
  const facts = dotted(names, year, venue, citations && `cited ${citations}`, doi && `doi:${doi}`);
  const line = dotted(inline(facts, 400), open_access_url && `open access ${inline(open_access_url)}`);
  return line && `Paper: ${line}`;
}

function readingLine({ read, passages }: SearchResult): string | undefined {
  const label = read?.status === "partial" ? "Read in part" : "Not read";
  if (read?.failure) return `${label} (${read.failure.kind}): ${inline(read.failure.message, 200)}`;
  if (read?.verified === false) return "Read: the page exists but is off topic.";
  return passages?.length === 0 ? "Read: no passage matches the query." : undefined;
}

/** A page's passages by section, then a thread's comments. */
function renderQuotes(quotes: readonly Quote[], told: Told): string {
  const comments = quotes.flatMap(({ text, author, url }) =>
    url ? `By ${inline(author ?? "unknown", 60)}, ${inline(url)}\n${quoted(text)}` : [],
  );
  const passages = quotes.filter(({ url }) => !url);
  return paragraphs(...renderPassages(passages, { ...told, withOffset: false }), ...comments);
}

function repostLine(reposts: NonNullable<SearchResult["reposts"]>): string {
  const places = reposts.map(({ url }, index) => (index < MOST_REPOST_LINKS ? inline(url) : hostOf(url)));
  return `Also at: ${places.join(" ")}`;
}

function renderResult(result: SearchResult, label: string, showsQueries: boolean): string {
  const { title, url, published_at, flags = [], read, paper, explain, passages = [], snippet, reposts = [] } = result;
  const parts = Object.entries(explain ?? {}).map(([name, value]) => `${name} ${value}`);
  return lines(
    `### ${label} ${inline(title) || hostOf(url)}`,
    dotted(
      inline(url),
      published_at && `${localDay(published_at)}${read?.dated ? " (page's date)" : ""}`,
      `${inline(result.source)}${result.provenance === "cited" ? " (cited by a model)" : ""}`,
      read?.verified && "named by a model, verified by reading",
      showsQueries && result.query_indexes?.map((index) => `q${index + 1}`).join(" "),
      flags.join(", ").replaceAll("_", " "),
    ),
    paper && paperLine(paper),
    reposts.length > 0 && repostLine(reposts),
    explain && `Score ${result.score}: ${parts.join(", ")}`,
    readingLine(result),
    passages.length > 0 ? renderQuotes(passages, { title, address: url }) : snippet && quoted(inline(snippet)),
  );
}

/** A result that several queries found stands under the first, and is pointed to by the others. */
function renderResults({ results, groups, offset = 0, omitted }: SearchOutput): string {
  const numbered = results.map((result, index) => ({ result, number: offset + index + 1 }));
  const render = ({ result, number }: (typeof numbered)[number]): string => renderResult(result, `${number}.`, !groups);
  if (!groups) return paragraphs(...numbered.map(render));
  const isWhole = offset === 0 && !omitted?.results;
  const sections = groups.map(({ query, urls }, index) => {
    const found = numbered.filter(({ result }) => urls.includes(result.url));
    const own = found.filter(({ result }) => (result.query_indexes?.[0] ?? 0) === index);
    const above = found.filter((entry) => !own.includes(entry)).map(({ number }) => number);
    if (found.length === 0 && !isWhole) return undefined;
    return paragraphs(
      `## q${index + 1} "${inline(query, 200)}"`,
      found.length === 0 && "No results.",
      above.length > 0 && `Also found ${above.join(", ")} above.`,
      ...own.map(render),
    );
  });
  return paragraphs(...sections);
}

function renderResearch({ synthesis, supportingUrls }: Research): string {
  const links = supportingUrls.map(({ url, title }) => `- ${inline(url)} ${inline(title, 120)}`.trimEnd());
  return lines("## Research (written by Exa's model)", quoted(synthesis), links.length > 0 && `\n${lines(...links)}`);
}

function renderRefs({ source_url, refs, ref_count, error }: PageRefs): string {
  return lines(
    `## References in ${inline(source_url)} (${ref_count})`,
    error && `Not read${refs.length > 0 ? " in full" : ""}: ${inline(error, 200)}`,
    ...refs.map(({ type, url, context }) => `- [${type}] ${inline(url)}${context ? ` — ${inline(context, 200)}` : ""}`),
  );
}

export function renderSearch(output: SearchOutput, spell: SpellCall): string {
  const { answer, research, unverified = [], refs = [] } = output;
  const bare = refs.filter(({ ref_count, error }) => ref_count === 0 && !error);
  const hasProse = Boolean(answer ?? research);
  return paragraphs(
    renderAccount(output, spell),
    answer && lines("## Answer (written by a model)", quoted(answer)),
    research && renderResearch(research),
    hasProse && output.count > 0 && !output.groups && "## Results",
    renderResults(output),
    unverified.length > 0 && "## Unverified: a model named these and no search found them; they may not exist",
    ...unverified.map((result) => renderResult(result, "?", true)),
    ...refs.filter((page) => !bare.includes(page)).map(renderRefs),
    bare.length > 0 && `No references in: ${bare.map(({ source_url }) => inline(source_url)).join(" ")}`,
  );
}
