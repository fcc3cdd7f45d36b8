import { inline, lines, paragraphs, quoted, renderFailure } from "../../shared/output/markdown.ts";
import { type SpellCall, toJson } from "../../shared/output/view.ts";
import type { Page } from "./page.ts";
import type { Post } from "./posts.ts";

function noteOn(post: Post | undefined): string {
  if (!post) return "not a post";
  const time = post.posted_at ? `${post.posted_at.slice(0, 16).replace("T", " ")} UTC` : "before November 2010";
  const flags = [post.outside_window && "OUTSIDE the asked dates", post.in_future && "in the FUTURE: not a real post"];
  return [time, ...flags].filter(Boolean).join(" · ");
}

function omissions({ omitted, next }: Page, spell: SpellCall): string | undefined {
  if (!omitted) return undefined;
  const parts = [
    omitted.chars > 0 && `${omitted.chars} characters`,
    omitted.citations > 0 && `${omitted.citations} citations`,
    omitted.raw_response && "the raw response",
  ];
  return `Left out: ${parts.filter(Boolean).join(", ")}.${next ? ` The rest, free: ${spell(next)}` : ""}`;
}

export function renderPage(page: Page, spell: SpellCall): string {
  const status = [
    `X search: ${page.status}`,
    page.citations_count === 0 ? "no post cited" : `${page.citations_count} cited`,
    page.model && inline(page.model, 40),
    page.cost_usd !== null && `$${page.cost_usd.toFixed(4)}`,
  ];
  const cited = page.citations.map(
    (url) => `- ${inline(url)} · ${noteOn(page.posts.find((post) => post.url === url))}`,
  );
  return paragraphs(
    lines(
      page.warning,
      status.filter(Boolean).join(" · "),
      page.failure && renderFailure(page.failure),
      omissions(page, spell),
    ),
    page.answer && quoted(page.answer),
    cited.length > 0 && lines("Cited (times are from the post ids; wording and authors are the model's):", ...cited),
    page.unverified.length > 0 &&
      lines("Unverified (only in the model's text):", ...page.unverified.map((url) => `- ${inline(url)}`)),
    page.raw_response !== undefined && `Raw response: ${toJson(page.raw_response)}`,
  );
}
