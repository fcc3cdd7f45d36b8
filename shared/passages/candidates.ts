import { type Block, blocksOf, type Span } from "../markdown/blocks.ts";
import { maskLinks, unmasked } from "../markdown/mask.ts";
import { splitPieces } from "../markdown/pieces.ts";
import { isLinkList, termFinder } from "../markdown/terms.ts";
import { type Language, languageOf } from "../text/language.ts";
import { type Heading, LONG_TITLE, namesOf, outlineOf, pathFinder } from "../text/outline.ts";
import { weigh } from "../text/weight.ts";

export interface Text {
  markdown: string;
  /** A PDF's bookmarks. The Markdown's own headings stand below them. */
  outline?: readonly Heading[];
  /** The parts that may be quoted; by default, all. */
  spans?: readonly Span[];
  /** Of a huge text, the only parts worth scoring. */
  stretches?: readonly Span[];
  /** Places with a time of their own start a new section, so that a passage's link opens near its words. */
  anchors?: readonly { offset: number; seconds?: number }[];
  /** Links and images are quoted with their addresses, which then spend the budget. */
  withAddresses?: boolean;
}

/** A sentence or a line: the unit that is taken or left. */
export interface Piece extends Span {
  /** Without addresses. */
  words: string;
  /** As it is quoted, with the white space after it. */
  text: string;
  weight: number;
  /** Where a piece must start to join it: only white space lies between. */
  next: number;
}

/** A paragraph, code block, table or signature, or a part of a long one: the unit that is scored. */
export interface Candidate extends Span {
  kind: Exclude<Block["kind"], "page">;
  /** Which of the documents it is from. */
  document: number;
  /** That of the whole document. */
  language: Language | undefined;
  /** Without addresses. */
  text: string;
  /** The headings above it from the top, and a table's caption. */
  path: readonly Heading[];
  /** Those of them that are within the part that may be quoted. */
  topics: readonly Heading[];
  /** Shared by neighbours under one heading, on one page and at one time of a recording. */
  section: number;
  /** The number of the first candidate of its block. */
  block: number;
  /** That block. */
  whole: Block;
  /** It only points at other places: a list of links, or a heading with nothing under it. */
  isPointer: boolean;
  /** The places of the list items and the term that the text at an offset stands under. */
  termsAbove(offset: number): number[];
  pieces: Piece[];
}

/** A longer block is scored in parts, which a reranker can also read whole. */
const HEAVIEST_CANDIDATE = 1200;
const HEAVIEST_PIECE = 400;
const WIDEST_GAP = 24;
const CAPTION = /^(?:\*\*[^*\n]{2,150}\*\*|\**(?:Table|表) ?[A-Z]?\d[^\n]{0,150})$/;

/** The places of the items and the term that a piece ends under. Its last character may be the line break after them. */
export const termsOver = (from: Candidate, piece: Piece): number[] =>
  from.kind === "prose" ? from.termsAbove(piece.end - 2) : [];

export const weightOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, { weight }) => sum + weight, 0);

/** How many blocks, spread over a document, tell its language, and how much of each. */
const SAMPLES = { blocks: 40, characters: 100 };

/** The language of most of the prose. */
function languageOfProse(text: string, blocks: readonly Block[]): Language | undefined {
  const prose = blocks.filter(({ kind }) => kind !== "code");
  const votes = new Map<Language | undefined, number>();
  for (const { start, end } of prose.filter((_, index) => index % Math.ceil(prose.length / SAMPLES.blocks) === 0)) {
    const sample = unmasked(text.slice(start, Math.min(end, start + SAMPLES.characters)));
    const language = languageOf(sample);
    if (language) votes.set(language, (votes.get(language) ?? 0) + weigh(sample));
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function partsOf(pieces: readonly Piece[]): Piece[][] {
  const total = weightOf(pieces);
  const size = total / Math.ceil(total / HEAVIEST_CANDIDATE);
  const parts: Piece[][] = [];
  let weight = 0;
  for (const piece of pieces) {
    if (weight >= parts.length * size) parts.push([]);
    parts.at(-1)?.push(piece);
    weight += piece.weight;
  }
  return parts;
}

/** Everything that could be quoted from the documents, in order, in pieces that fit the budget. */
export function findCandidates(documents: readonly Text[], budget: number): Candidate[] {
  const candidates: Candidate[] = [];
  let section = 0;
  for (const [document, source] of documents.entries()) {
    const { markdown, spans = [{ start: 0, end: markdown.length }] } = source;
    const blocks = blocksOf(markdown).filter((block) => block.kind !== "page");
    const masked = maskLinks(markdown, blocks);
    const shown = source.withAddresses ? markdown : masked;
    const pathAt = pathFinder(outlineOf(source, blocks));
    const isInside = (offset: number): boolean => spans.some(({ start, end }) => offset >= start && offset < end);
    const isWorthScoring = (span: Span): boolean =>
      source.stretches?.some(({ start, end }) => span.start < end && span.end > start) ?? true;
    const language = languageOfProse(masked, blocks);
    const moments = new Set(source.anchors?.flatMap(({ offset, seconds }) => (seconds === undefined ? [] : offset)));
    let above: readonly Heading[] | undefined;
    const termsAbove = termFinder(markdown, blocks);
    for (const [index, whole] of blocks.entries()) {
      const { kind, start, end } = whole;
      if (!isInside(start) || !isWorthScoring({ start, end })) continue;
      const [before, after] = [blocks[index - 1], blocks[index + 1]];
      if (pathAt(start) !== above || moments.has(start) || markdown.slice(before?.end, start).includes("<!--"))
        section++;
      above = pathAt(start);
      const own = above.at(-1);
      // A heading is a promise of an answer and not one, unless it is a signature or nothing stands under it.
      const hasText = after && (after.kind !== "heading" || pathAt(after.start).length > above.length);
      const isTitle = kind === "heading" && (own?.title.length ?? 0) <= LONG_TITLE;
      if (isTitle && hasText) continue;
      const caption =
        kind === "table" && before?.kind === "prose" && CAPTION.exec(unmasked(masked.slice(before.start, before.end)));
      const path = caption
        ? [...above, { level: 0, title: caption[0].replaceAll("**", ""), offset: before.start }]
        : above;
      const topics = path.filter(({ offset }) => isInside(offset));
      const cuts = splitPieces(shown, whole, Math.min(budget, HEAVIEST_PIECE));
      // The first two are a table's header.
      const pieces = cuts
        .filter((span, at) => at < 2 || isWorthScoring(span))
        .map((span, at, all) => {
          const following = (all[at + 1] ?? after)?.start ?? span.end;
          const joins = following - span.end <= WIDEST_GAP && markdown.slice(span.end, following).trim() === "";
          const next = joins ? following : span.end;
          const words = unmasked(masked.slice(span.start, next));
          const text = source.withAddresses ? markdown.slice(span.start, next) : words;
          return { start: span.start, end: span.end, next, words, text, weight: weigh(text) };
        });
      const block = candidates.length;
      for (const part of partsOf(pieces)) {
        const [from, to] = [part[0]?.start ?? start, part.at(-1)?.end ?? end];
        const text = unmasked(masked.slice(from, to));
        candidates.push({
          kind,
          start: from,
          end: to,
          document,
          language,
          text,
          path,
          topics,
          section,
          block,
          whole,
          isPointer: isTitle
            ? namesOf(own?.title ?? "").length === 0
            : kind !== "heading" && isLinkList(markdown.slice(from, to), text),
          termsAbove,
          pieces: part,
        });
      }
    }
  }
  return candidates;
}
