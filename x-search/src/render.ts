import { inline, lines, paragraphs, quoted, renderFailure } from "../../shared/output/markdown.ts";
import { type SpellCall, toJson } from "../../shared/output/view.ts";
import type { ReportPart } from "./part.ts";
import type { Post } from "./posts.ts";

const CHECKS = {
  read: undefined,
  not_found: "NOT FOUND on X: deleted, or made up",
  protected: "protected, so its words are unknown",
  unchecked: "unchecked",
};

function citedLines(url: string, post: Post | undefined): string {
  if (!post) return `- ${inline(url)} · not a post`;
  const facts = [
    post.author && `@${post.author}`,
    post.posted_at ? `${post.posted_at.slice(0, 16).replace("T", " ")} UTC` : "before November 2010",
    post.outside_window && "OUTSIDE the asked dates",
    post.outside_handles && "OUTSIDE the asked accounts",
    post.in_future && "in the FUTURE: not a real post",
    post.text_cut && "only its start",
    CHECKS[post.check ?? "unchecked"],
  ];
  return lines(
    `- ${[inline(url), ...facts].filter(Boolean).join(" · ")}`,
    post.text && quoted(inline(post.text), "  "),
  );
}

function omissions({ omitted, next }: ReportPart, spell: SpellCall): string | undefined {
  if (!omitted) return undefined;
  const parts = [
    omitted.chars > 0 && `${omitted.chars} characters`,
    omitted.citations > 0 && `${omitted.citations} citations`,
    omitted.raw_response && "the raw response",
  ];
  return `Left out: ${parts.filter(Boolean).join(", ")}.${next ? ` The rest, free: ${spell(next)}` : ""}`;
}

export function renderReport(part: ReportPart, spell: SpellCall): string {
  const status = [
    `X search: ${part.status}`,
    part.citations_count === 0 ? "no post cited" : `${part.citations_count} cited`,
    part.model && inline(part.model, 40),
    part.cost_usd !== null && `$${part.cost_usd.toFixed(4)}`,
  ];
  const cited = part.citations.map((url) =>
    citedLines(
      url,
      part.posts.find((post) => post.url === url),
    ),
  );
  return paragraphs(
    lines(
      part.warning,
      status.filter(Boolean).join(" · "),
      part.failure && renderFailure(part.failure),
      omissions(part, spell),
    ),
    part.answer && quoted(part.answer),
    cited.length > 0 && lines("Cited (times are from the post ids; authors and quoted words are from X):", ...cited),
    part.unverified.length > 0 &&
      lines("Unverified (only in the model's text):", ...part.unverified.map((url) => `- ${inline(url)}`)),
    part.raw_response !== undefined && `Raw response: ${toJson(part.raw_response)}`,
  );
}
