import type { Outcome } from "../../../shared/attempt.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { canonicalUrl, parseWebUrl } from "../../../shared/text/canonical-url.ts";
import type { GrokReply } from "../../../shared/vendors/xai/grok.ts";
import { shortfallOf } from "../../../shared/vendors/xai/model-reply.ts";
import type { Planning } from "../plan/apply.ts";
import type { AnswerSource, Session, UnnumberedSource } from "./session.ts";
import { type NamedLink, splitSources } from "./split.ts";

interface Extras {
  found: UnnumberedSource[];
  /** How many new sources to take from `found`. */
  wanted: number;
  warnings: string[];
}

/** The text's links keep their numbers. Then come those that only the API names, then the extra ones. */
function numberSources(links: NamedLink[], reply: GrokReply | undefined, extras: Extras): AnswerSource[] {
  const sources = new Map<string, AnswerSource>();
  const add = (found: UnnumberedSource): void => {
    const key = canonicalUrl(found.url);
    const known = sources.get(key);
    const title = known?.title ?? found.title;
    const snippet = known?.snippet ?? found.snippet;
    // An index that has the page proves a link that the model only claimed to be real, but not that it was read.
    sources.set(key, {
      ...(known ?? { number: sources.size + 1, ...found }),
      ...(known?.provenance === "claimed" && { provenance: found.provenance }),
      title: title ? inline(title, 200) : undefined,
      snippet: snippet ? inline(snippet, 400) : undefined,
    });
  };
  const met = reply?.consulted.filter(parseWebUrl).map((url): NamedLink => ({ url })) ?? [];
  for (const { url, title } of [...links, ...(reply?.citations ?? []), ...met]) {
    add({ url, title, provider: "grok", provenance: reply?.vouchesFor(url) ? "cited" : "claimed" });
  }
  const most = sources.size + extras.wanted;
  for (const found of extras.found) {
    if (parseWebUrl(found.url) && (sources.size < most || sources.has(canonicalUrl(found.url)))) add(found);
  }
  return [...sources.values()];
}

function evidenceWarning(reply: GrokReply, sources: readonly AnswerSource[]): string | undefined {
  if (!reply.searched) return "No evidence of a search: the answer and its links may be from the model's memory.";
  const claimed = sources.filter(({ provenance }) => provenance === "claimed").length;
  if (claimed > 0) return `${claimed} of the sources are unverified: only the model's text names them.`;
  return sources.some(({ provider }) => provider === "grok") ? undefined : "The answer cites no source.";
}

export function composeSession(outcome: Outcome<GrokReply>, extras: Extras, planning: Planning): Session {
  const reply = outcome.value;
  const { content, links } = splitSources(reply && !reply.refusal ? reply.text : "");
  const sources = numberSources(links, reply, extras);
  const onlyLinks = content ? undefined : new Failure("no_answer", "Grok listed sources but gave no answer");
  const shortfall = reply ? (shortfallOf(reply) ?? onlyLinks) : outcome.failure;
  const isPartial = reply?.status === "incomplete" && content !== "";
  const warnings = [
    reply && content ? evidenceWarning(reply, sources) : undefined,
    isPartial ? shortfall?.message : undefined,
    planning.warning,
    ...extras.warnings,
  ];
  const whole = reply?.searched ? "ok" : "unverified";
  return {
    status: shortfall ? (isPartial ? "incomplete" : "failed") : whole,
    answer_ready: !shortfall,
    search_performed: reply?.searched ?? null,
    warnings: warnings.filter((warning) => warning !== undefined),
    content,
    model: reply?.model,
    cost_usd: reply?.costUsd,
    ...planning.fields,
    failure: isPartial ? undefined : shortfall?.toJSON(),
    sources,
  };
}
