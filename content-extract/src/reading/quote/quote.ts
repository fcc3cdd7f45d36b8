import type { Context } from "../../../../shared/context.ts";
import { inTime } from "../../../../shared/deadline.ts";
import type { Span } from "../../../../shared/markdown/blocks.ts";
import { fullest } from "../../../../shared/output/fit.ts";
import { findCandidates, type Piece, type Text } from "../../../../shared/passages/candidates.ts";
import { type Choice, chooser } from "../../../../shared/passages/choose.ts";
import type { Match } from "../../../../shared/passages/match.ts";
import { missingNames } from "../../../../shared/passages/missing.ts";
import type { Token } from "../../../../shared/passages/names.ts";
import { narrowed } from "../../../../shared/passages/narrow.ts";
import { findOwners, SHORT_ANSWER } from "../../../../shared/passages/owner.ts";
import { codeLinesOf, type Lead, type Passage } from "../../../../shared/passages/passage.ts";
import { besideReranker, rerankCandidates } from "../../../../shared/passages/rerank.ts";
import type { Reranker, RerankReport } from "../../../../shared/passages/reranker/rerank.ts";
import { sampleWarning } from "../../../../shared/passages/sample.ts";
import { matcherFor, type Scored, scoreCandidates } from "../../../../shared/passages/score.ts";
import { judgeMatch } from "../../../../shared/passages/strength.ts";
import { shortTitle } from "../../../../shared/text/outline.ts";
import { holdsPrivate } from "../access.ts";
import type { Snapshot } from "../snapshots.ts";
import { doubtWarner } from "./doubts.ts";
import { fittedChoice, type Room } from "./fit-choice.ts";
import { findLeads, type Spot } from "./leads.ts";
import { locator } from "./locate.ts";
import { withSpokenSequels } from "./speech.ts";

/** A snapshot, or any text. */
export type Quotable = Text & Partial<Snapshot>;

export interface Quotation {
  /** The passages of each document, best first. */
  passages: Passage[][];
  /** The next best places of each document, if they were asked for. */
  leads: Lead[][];
  /** How well each document matches. */
  matches: Match[];
  /** How well they do together. */
  match: Match;
  /** The numbers of the documents that have passages, best first, and then of those that have only leads. */
  order: number[];
  /** The sections that own what the question names. The passages are then from these alone. */
  owners: string[];
  /** What the passages leave out that a reader could take for shown. */
  notes: string[];
  rerank: RerankReport | undefined;
}

/** What a caller knows of its own kind of documents, beyond their words. */
export interface Steering {
  /** `documents` are those that the candidates' numbers mean. */
  rescore(scored: Scored[], documents: readonly Quotable[]): Scored[];
  /** Whether this word of the question may name a section that owns the answer. */
  mayOwn(token: Token): boolean;
  /** The most that the passages' text weighs. */
  budget: number;
  findLeads: typeof findLeads;
  leadRoom: typeof LEADS;
}

export interface QuoteOptions {
  /** The most that the passages' text weighs, for all documents together. */
  budget: number;
  /** Spend the budget even where a short answer would do. */
  fills?: boolean;
  reranker?: Reranker;
  /** The call reads other pages too, so the reranker gets less of each. */
  isOneOfMany?: boolean;
  /** Whether a larger whole, of which these documents are a part, holds a word. */
  holds?: ((word: string) => boolean) | undefined;
  /** The most that the caller can print, and what it would print. With these come leads and notes. */
  room?: Room<Quotation>;
  steering?: Steering | undefined;
}

/** Leads get this share of the room past what evidence needs first, up to what ten of them take. */
const LEADS = { after: 2000, share: 0.25, most: 1300 };
/** A short answer as it is printed: in all, what its leads get of that at least, and what each further owner adds. */
const SHORT = { printed: 2450, leads: 550, owner: 1750 };

function rank(documents: readonly Quotable[], queries: readonly string[], { budget, holds, steering }: QuoteOptions) {
  const candidates = findCandidates(
    documents.map((document) => narrowed(document, queries)),
    budget,
  );
  const matcher = matcherFor(candidates, queries);
  const byWords = scoreCandidates(candidates, matcher);
  const scored = steering?.rescore(byWords, documents) ?? byWords;
  const titles = documents.flatMap(({ title }) => title ?? []);
  const missing = missingNames(queries[0] ?? "", {
    texts: documents.flatMap(
      ({ markdown, spans }) => spans?.map(({ start, end }) => markdown.slice(start, end)) ?? markdown,
    ),
    labels: [...titles, ...documents.flatMap(({ source_url, final_url }) => final_url ?? source_url ?? [])],
    holds,
  });
  const lacksCode = missing.some(({ kind }) => kind !== "word");
  const ownership = lacksCode
    ? undefined
    : findOwners(scored, queries, matcher.wordings[0] ?? [], titles, steering?.mayOwn);
  // Beside a name that has its own section, a capital only says whose it is, as "Postgres" does.
  const names = missing.filter(({ isProper }) => !ownership || !isProper).map(({ text }) => text);
  return { matcher, scored, ownership, names };
}

function shownBy(choices: readonly Choice[]): (from: Scored, piece: Piece) => boolean {
  const pieces = new Set(choices.flatMap((choice) => choice.pieces));
  return (_, piece) => pieces.has(piece);
}

/** The passages that best answer a question. Further queries are guesses at its wording. The documents are ranked together. */
export async function quote(
  ctx: Context,
  documents: readonly Quotable[],
  queries: readonly string[],
  options: QuoteOptions,
): Promise<Quotation> {
  const { reranker, isOneOfMany, room, steering } = options;
  const { matcher, scored, ownership, names } = inTime(ctx, () => rank(documents, queries, options));
  const isShort = ownership?.isPlain && !options.fills;
  const isPrivate = (): Promise<boolean> => holdsPrivate(ctx, documents);
  const own = ownership?.scored ?? scored;
  const reranked = isShort
    ? undefined
    : reranker && (await rerankCandidates(reranker, own, { queries, isPrivate, isOneOfMany }));
  const judge = (some: readonly Scored[], lacking?: string[]): Match =>
    besideReranker(judgeMatch(some, matcher, lacking), reranked);
  const match = judge(scored, names);
  const matches =
    documents.length === 1
      ? [match]
      : documents.map((_, index) => judge(scored.filter(({ document }) => document === index)));

  const locators = documents.map(locator);
  const warners = documents.map(doubtWarner);
  const tables = documents.map((): Span[] => []);
  for (const { document, whole } of scored)
    if (whole.kind === "table" && tables[document]?.at(-1) !== whole) tables[document]?.push(whole);
  const owners = ownership?.headings.map(({ title }) => shortTitle(title)) ?? [];
  const quotationOf = (choices: readonly Choice[], notes: string[] = [], spots: readonly Spot[] = []): Quotation => ({
    passages: locators.map((locate, index) =>
      choices
        .filter(({ from }) => from.document === index)
        .map(({ text, start, end, from, isPartOfCode }) => ({
          text,
          ...locate(start, from.path),
          code_lines: isPartOfCode
            ? codeLinesOf(documents[index]?.markdown ?? "", from.whole, { start, end })
            : undefined,
          more_rows: tables[index]?.some((table) => table.start < end && end < table.end) || undefined,
          warning: warners[index]?.(start, end),
        })),
    ),
    leads: locators.map((locate, index) =>
      spots
        .filter(({ from }) => from.document === index)
        .map(({ from, offset, text }) => {
          const { path = [], page } = locate(offset, from.path);
          return { offset, path, page, text };
        }),
    ),
    matches,
    match,
    order: [...new Set([...choices, ...spots].map(({ from }) => from.document))],
    owners,
    notes,
    rerank: reranker?.report(),
  });
  const ranked = withSpokenSequels(reranked ?? own, documents);
  const budget = Math.min(
    steering?.budget ?? options.budget,
    options.budget,
    isShort ? SHORT_ANSWER * owners.length : Number.POSITIVE_INFINITY,
  );
  if (!room) return inTime(ctx, () => quotationOf(chooser(ranked)(budget)));

  const notesOn = (choices: readonly Choice[]): string[] => {
    const isShown = shownBy(choices);
    const sample = sampleWarning(ranked, isShown, (index) => documents[index]?.markdown ?? "");
    const left = ownership?.scored.flatMap((from) => from.pieces.filter((piece) => !isShown(from, piece))) ?? [];
    const isPart = left.some(({ words }) => /\p{L}{2}/u.test(words));
    const way = documents.length > 1 ? "extract --document-id with --section" : "--section with its title";
    return [...(isPart ? [`This is a part of the section: ${way} gives all.`] : []), ...(sample ? [sample] : [])];
  };
  return inTime(ctx, () => {
    const choose = chooser(ranked);
    const within = (most: number, notes: string[]): readonly Choice[] =>
      fittedChoice(choose, budget, { most, weigh: (choices) => room.weigh(quotationOf(choices, notes)) });
    // Much may have to be said first, as of documents that could not be read.
    const forOne = Math.max(SHORT.printed, room.weigh(quotationOf([])) + SHORT.owner);
    const most = isShort ? Math.min(room.most, forOne + SHORT.owner * (owners.length - 1)) : room.most;
    const leads = steering?.leadRoom ?? LEADS;
    const forLeads = Math.min(isShort ? SHORT.leads : leads.most, Math.max(0, room.most - leads.after) * leads.share);
    const forPassages = most - forLeads;
    const first = within(forPassages, []);
    const told = notesOn(first);
    const choices = room.weigh(quotationOf(first, told)) <= most ? first : within(forPassages, told);
    const notes = [notesOn(choices), []].find((some) => room.weigh(quotationOf(choices, some)) <= most);
    const asked = matcher.wordings.flat().map(({ word }) => word);
    const spots = (steering?.findLeads ?? findLeads)(ownership ? scored : ranked, shownBy(choices), asked);
    const withLeads = (count: number): Quotation => quotationOf(choices, notes, spots.slice(0, count));
    const fits = (tried: Quotation): boolean => room.weigh(tried) <= most;
    return fullest({ fits }, 0, spots.length, withLeads);
  });
}
