import type { Span } from "../../../../shared/markdown/blocks.ts";
import { findCandidates } from "../../../../shared/passages/candidates.ts";
import type { Match } from "../../../../shared/passages/match.ts";
import { missingNames } from "../../../../shared/passages/missing.ts";
import { narrowed } from "../../../../shared/passages/narrow.ts";
import { matcherFor, scoreCandidates } from "../../../../shared/passages/score.ts";
import { judgeMatch } from "../../../../shared/passages/strength.ts";
import { isContentsPage } from "../../collections/sections.ts";
import type { Survey } from "../../collections/survey.ts";
import type { Snapshot } from "../../reading/snapshots.ts";

/** A page's text, or the parts of it that the index picked. */
export type PageText = Snapshot & { stretches?: readonly Span[] | undefined };

export interface RankedText {
  text: PageText;
  /** From 0 to 1, which is the best page's. */
  score: number;
  /** It is a table of contents or an index, and some other page matches. */
  onlyLeads: boolean;
}

export async function textsOf({ readings }: Survey): Promise<PageText[]> {
  const texts: PageText[] = [];
  for await (const reading of readings())
    if (!reading.failure) texts.push({ ...reading.snapshot, stretches: reading.stretches });
  return texts;
}

/** The pages by their best passages, as `extract --query` would rank them, and how well they match together. `holds` speaks for pages that are not given. */
export function rankTexts(
  texts: readonly PageText[],
  queries: readonly string[],
  holds?: (word: string) => boolean,
): { ranked: RankedText[]; match: Match } {
  const candidates = findCandidates(
    texts.map((text) => narrowed(text, queries)),
    Number.POSITIVE_INFINITY,
  );
  const matcher = matcherFor(candidates, queries);
  const scored = scoreCandidates(candidates, matcher);
  const best = texts.map(() => 0);
  for (const { document, score } of scored) best[document] = Math.max(score, best[document] ?? 0);
  const lists = texts.map(({ markdown }) => isContentsPage(markdown));
  const isAnswered = best.some((score, at) => score > 0 && !lists[at]);
  const all = texts.map((text, at) => ({ text, score: best[at] ?? 0, onlyLeads: isAnswered && lists[at] === true }));
  const top = Math.max(0, ...all.map(({ score, onlyLeads }) => (onlyLeads ? 0 : score))) || 1;
  const ranked = all.map((one) => ({ ...one, score: one.onlyLeads ? 0 : one.score / top }));
  const labels = texts.flatMap(({ title = "", source_url }) => [title, source_url]);
  const missing = missingNames(queries[0] ?? "", { texts: texts.map(({ markdown }) => markdown), labels, holds });
  return {
    ranked: ranked.sort((a, b) => b.score - a.score),
    match: judgeMatch(
      scored,
      matcher,
      missing.map(({ text }) => text),
    ),
  };
}
