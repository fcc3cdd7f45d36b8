import type { Span } from "../../../../shared/markdown/blocks.ts";
import { printable } from "../../../../shared/output/markdown.ts";
import { type Citable, type CitedText, readCitations } from "./citations.ts";
import { quotationsIn } from "./quotations.ts";
import { splitSourceList } from "./source-list.ts";

/** A sentence of a draft, a block quotation, or a row of its tables. */
export interface Claim {
  text: string;
  /** Where its paragraph, item or row starts, from 1. */
  line: number;
  /** What it cites. */
  targets: string[];
  /** The names of a row's columns, which say what its cells are about. */
  columns?: string[];
}

interface Part {
  kind: "prose" | "item" | "quotation" | "row" | "heading";
  line: number;
  markdown: string;
}

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });
const ABBREVIATION =
  /(?:\b(?:\p{Lu}|Mr|Mrs|Ms|Dr|Prof|St|Fig|No|Sec|Eq|vs|al|approx|pp?|e\.g|i\.e|Inc|Co|Corp|Ltd)\.|\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.)\s*$/u;
/** What is left of "(see [1], p. 4)" or "Source: [report](…)" once the citations are taken out. */
const LEAD_IN = String.raw`(?:sources?|see(?: also)?|via|per|cf\.?|and|(?:资料|数据)?来源|出处|参见|详见|见|(?:pp?\.|pages?)\s*[\d–-]+|第\s*\d+\s*页|(?:accessed|retrieved|访问于)[^()（）]{0,30}|[\s,;:，；：、])*`;
const EMPTY_ASIDE = new RegExp(String.raw`\s*[(（]${LEAD_IN}[)）]`, "gi");
const ONLY_CITES = new RegExp(
  String.raw`^[—–(（-]*${LEAD_IN}[.。)）]*$|^(?:[—–]|--|sources?\s*:|(?:资料|数据)?来源\s*[:：])`,
  "i",
);
const OPENERS: readonly [Part["kind"], RegExp][] = [
  ["heading", /^#{1,6}\s+/],
  ["quotation", /^(?:>\s?)+/],
  ["item", /^(?:[-*+•]\s+(?:\[[ x]\]\s+)?|\d{1,3}(?:[.)]\s+|、))/],
  ["row", /^(?=\|)/],
];

/** A table need not open its rows with a pipe. */
function withOuterPipes(lines: readonly string[]): string[] {
  let inTable = false;
  return lines.map((line, index) => {
    inTable = line.includes("|") && (inTable || /^:?-+:? ?\|[-|: ]+$/.test(lines[index + 1] ?? ""));
    return inTable && !line.startsWith("|") ? `|${line}` : line;
  });
}

/** A wrapped line goes on with a space, or in Chinese with none. A line that ends a sentence starts a new part. */
function partsOf(body: string): Part[] {
  const parts: Part[] = [];
  let open: Part | undefined;
  let inFence = false;
  const lines = body.replace(/<!--[\s\S]{0,5000}?-->|^---\n[\s\S]{0,2000}?\n---\n/g, (hidden) =>
    hidden.replace(/./g, ""),
  );
  for (const [index, line] of withOuterPipes(lines.split("\n").map((raw) => raw.trim())).entries()) {
    if (/^(?:```|~~~)/.test(line)) inFence = !inFence;
    if (inFence || /^(?:[`~]{3}.*|[-*_=>\s]*)$/.test(line)) {
      open = undefined;
      continue;
    }
    const [kind = "prose", opener] = OPENERS.find(([, pattern]) => pattern.test(line)) ?? [];
    const markdown = opener ? line.replace(opener, "") : line;
    const goesOn =
      kind === "prose" ? open?.kind === "prose" || open?.kind === "item" : kind === "quotation" && open?.kind === kind;
    if (open && goesOn && !ONLY_CITES.test(markdown.split(/[[<]|http/)[0] || "words")) {
      open.markdown += /[\u3000-\u9fff\uff00-\uffef]$/.test(open.markdown) ? markdown : ` ${markdown}`;
    } else {
      open = { kind, line: index + 1, markdown };
      parts.push(open);
    }
  }
  return parts;
}

/** A quotation of several sentences stays whole. */
function sentenceSpans(text: string): Span[] {
  const quotations = quotationsIn(text);
  const spans: Span[] = [];
  for (const { segment, index } of SENTENCES.segment(text)) {
    const last = spans.at(-1);
    const isInside = quotations.some(({ start, end }) => start < index && index < end);
    const goesOn = last && (isInside || ABBREVIATION.test(text.slice(Math.max(0, index - 12), index)));
    if (last && (goesOn || ONLY_CITES.test(segment.trim()))) last.end = index + segment.length;
    else spans.push({ start: index, end: index + segment.length });
  }
  return spans;
}

const tidy = (text: string): string => text.replace(EMPTY_ASIDE, "").replace(/\s+/g, " ").trim();

function targetsWithin({ citations }: CitedText, span: Span): string[] {
  return [...new Set(citations.flatMap(({ at, targets }) => (at >= span.start && at < span.end ? targets : [])))];
}

const allTargets = (cited: CitedText): string[] => targetsWithin(cited, { start: 0, end: Number.POSITIVE_INFINITY });
const cellsOf = (row: string): string[] => row.replace(/^\||\|\s*$/g, "").split(/(?<!\\)\|/);

function claimsOfPart({ kind, line, markdown }: Part, list: Citable): Claim[] {
  if (kind === "row") {
    const cells = cellsOf(markdown).map((cell, index) => readCitations(cell.trim(), list, index === 0));
    const text = cells.map((cell) => tidy(cell.text)).join(" | ");
    return [{ text, line, targets: [...new Set(cells.flatMap(allTargets))] }];
  }
  const cited = readCitations(markdown, list);
  const whole = tidy(cited.text);
  if (kind === "heading" || ONLY_CITES.test(whole)) {
    return allTargets(cited).length > 0
      ? [{ text: kind === "heading" ? whole : "", line, targets: allTargets(cited) }]
      : [];
  }
  // A block that opens with a label such as "Note:" is the writer's own remark.
  if (kind === "quotation" && quotationsIn(whole).length === 0 && !/^(?:\[!|[\p{L} ]{1,12}[:：])/u.test(whole)) {
    return [{ text: `“${whole.replace(/\s*[—–]{1,2}[^—–]{0,80}$/, "")}”`, line, targets: allTargets(cited) }];
  }
  return sentenceSpans(cited.text).map((span) => ({
    text: tidy(cited.text.slice(span.start, span.end)),
    line,
    targets: targetsWithin(cited, span),
  }));
}

/** Neighbouring parts of one kind: a list, a table, a quotation. Each paragraph stands alone. */
function groupsOf(parts: readonly Part[]): Part[][] {
  const groups: Part[][] = [];
  for (const part of parts) {
    const last = groups.at(-1)?.at(-1);
    const isSameTable = part.kind !== "row" || part.line === (last?.line ?? 0) + 1;
    if (last?.kind === part.kind && part.kind !== "prose" && isSameTable) groups.at(-1)?.push(part);
    else groups.push([part]);
  }
  return groups;
}

/**
 * Every claim of a draft, in order. A list, table or quotation with no citation of its own takes that of the
 * sentence that introduces it, of its header, or of the "Source:" line under it.
 */
export function claimsIn(draft: string, isRead: Citable["isRead"] = () => false): Claim[] {
  const list = { ...splitSourceList(printable(draft)), isRead };
  const claims: Claim[] = [];
  let above: Claim[] = [];
  const lend = (targets: string[], to: readonly Claim[]): void => {
    for (const claim of to) if (claim.targets.length === 0) claim.targets = targets;
  };
  for (const group of groupsOf(partsOf(list.body))) {
    const kind = group[0]?.kind;
    let own = group.filter(({ markdown }) => !/^[|:\s-]+$/.test(markdown)).flatMap((part) => claimsOfPart(part, list));
    const [header] = own;
    if (kind === "row" && header) {
      own = own.slice(1).map((row) => ({
        ...row,
        targets: [...new Set([...row.targets, ...header.targets])],
        columns: header.text.split(" | "),
      }));
    }
    const intro = above.at(-1);
    const credits = own.filter(({ text }) => text === "");
    own = own.filter(({ text }) => text !== "");
    for (const { line, targets } of credits) {
      // In a list, a bare link is of the item above it. A list of nothing else is further reading.
      const item = own.findLast((claim) => claim.line < line);
      lend(targets, kind === "item" ? own.filter((claim) => claim.line === item?.line) : own.length > 0 ? own : above);
    }
    if (kind !== "prose" && kind !== "heading" && intro && /[:：]$/.test(intro.text)) lend(intro.targets, own);
    claims.push(...own);
    above = own;
  }
  return claims;
}
