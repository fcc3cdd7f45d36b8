import { inline, lines, paragraphs, quoted, renderFailure } from "../../shared/output/markdown.ts";
import { type SpellCall, toJson } from "../../shared/output/view.ts";
import type { ReportPart } from "./part.ts";
import type { Post } from "./posts.ts";

function noteOn(post: Post | undefined): string {
  if (!post) return "not a post";
  const time = post.posted_at ? `${post.posted_at.slice(0, 16).replace("T", " ")} UTC` : "before November 2010";
  const flags = [post.outside_window && "OUTSIDE the asked dates", post.in_future && "in the FUTURE: not a real post"];
  return [time, ...flags].filter(Boolean).join(" · ");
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
  const cited = part.citations.map(
    (url) => `- ${inline(url)} · ${noteOn(part.posts.find((post) => post.url === url))}`,
  );
  return paragraphs(
    lines(
      part.warning,
      status.filter(Boolean).join(" · "),
      part.failure && renderFailure(part.failure),
      omissions(part, spell),
    ),
    part.answer && quoted(part.answer),
    cited.length > 0 && lines("Cited (times are from the post ids; wording and authors are the model's):", ...cited),
    part.unverified.length > 0 &&
      lines("Unverified (only in the model's text):", ...part.unverified.map((url) => `- ${inline(url)}`)),
    part.raw_response !== undefined && `Raw response: ${toJson(part.raw_response)}`,
  );
}
