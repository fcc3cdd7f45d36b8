import type { Span } from "../../../../shared/markdown/blocks.ts";
import { type TextLine, textLinesOf } from "../../../../shared/markdown/lines.ts";
import { printable } from "../../../../shared/output/markdown.ts";
import { countUpTo } from "../../../../shared/text/outline.ts";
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
  /** It has no citation of its own, and takes those that follow in its paragraph. */
  isCovered?: boolean;
  /** The authors and years by which it cites. */
  credits?: string[];
  /** The names of a row's columns say what its cells are about. */
  row?: { cells: string[]; columns: string[] };
}

const SENTENCE_END = /[.!?]["'”’)\]]{0,3}\s+(?!\s)|[。！？]["”’）」』]{0,3}/gu;
/** Room for the brackets that a citation leaves before a full stop. */
const CITATION_REACH = 3;
const ABBREVIATION =
  /(?:\b(?:\p{Lu}|Mr|Mrs|Ms|Dr|Prof|St|Fig|No|Sec|Eq|vs|al|approx|pp?|e\.g|i\.e|Inc|Co|Corp|Ltd)\.|\b(?:Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)\.)\s*$/u;
/** What is left of "(see [1], p. 4)" or "Source: [report](…)" once the citations are taken out. */
const LEAD_IN = String.raw`(?:sources?|see(?: also)?|via|per|cf\.?|and|(?:资料|数据)?来源|出处|参见|详见|见|(?:pp?\.|pages?)\s*[\d–-]+|第\s*\d+\s*页|(?:accessed|retrieved|访问于)[^()（）]{0,30}|[\s,;:，；：、])*`;
const EMPTY_ASIDE = new RegExp(String.raw`\s*[(（]${LEAD_IN}[)）]`, "gi");
const ONLY_CITES = new RegExp(
  String.raw`^[—–(（-]*${LEAD_IN}[.。)）]*$|^(?:[—–]|--|sources?\s*:|(?:资料|数据)?来源\s*[:：])`,
  "i",
);
/** Bullets that Markdown does not know. */
const OTHER_BULLET = /^(?:•\s*|\d{1,3}、)/;

/** Each paragraph, item, quotation, heading or row as one line. A wrapped line goes on with a space, or in Chinese with none. */
function unwrapped(lines: readonly TextLine[]): TextLine[] {
  const parts: TextLine[] = [];
  for (const [index, line] of lines.entries()) {
    const [open, previous] = [parts.at(-1), lines[index - 1]];
    const isBulleted = OTHER_BULLET.test(line.text);
    const kinds = line.kind === "prose" ? ["prose", "item"] : line.kind === "quotation" ? [line.kind] : [];
    const isCredit = ONLY_CITES.test(line.text.split(/[[<]|http/, 1)[0] || "words");
    if (open && kinds.includes(open.kind) && previous?.number === line.number - 1 && !isBulleted && !isCredit)
      open.text += /[\u3000-\u9fff\uff00-\uffef]$/.test(previous.text) ? line.text : ` ${line.text}`;
    else parts.push(isBulleted ? { ...line, kind: "item", text: line.text.replace(OTHER_BULLET, "") } : { ...line });
  }
  return parts;
}

/** A quotation of several sentences stays whole, and so does code. Only after a citation may one open in lower case. */
function sentenceSpans(text: string, cited: readonly number[]): Span[] {
  const whole = quotationsIn(text, { withCode: true });
  const starts = whole.map(({ start }) => start);
  const ends = [...text.matchAll(SENTENCE_END)].flatMap(({ 0: stop, index }) => {
    const end = index + stop.length;
    const isCited = countUpTo(cited, end - 1) > countUpTo(cited, index - CITATION_REACH);
    return isCited || !/^\s\p{Ll}/u.test(text.slice(end - 1, end + 1)) ? end : [];
  });
  const spans: Span[] = [];
  for (const end of [...ends, text.length]) {
    const last = spans.at(-1);
    const start = last?.end ?? 0;
    const isInside = start < (whole[countUpTo(starts, start - 1) - 1]?.end ?? 0);
    const goesOn = isInside || ABBREVIATION.test(text.slice(Math.max(0, start - 12), start));
    if (last && (goesOn || ONLY_CITES.test(text.slice(start, end).trim()))) last.end = end;
    else spans.push({ start, end });
  }
  return spans;
}

const tidy = (text: string): string => text.replace(EMPTY_ASIDE, "").replace(/\s+/g, " ").trim();

const targetsOf = ({ citations }: Pick<CitedText, "citations">): string[] => [
  ...new Set(citations.flatMap(({ targets }) => targets)),
];

/** A sentence with no citation is covered by the next one of its paragraph, and by the last. */
function sentencesOf({ text, citations }: CitedText, line: number): Claim[] {
  const places = citations.map(({ at }) => at);
  const claims = sentenceSpans(text, places).map(({ start, end }): Claim => {
    const own = citations.slice(countUpTo(places, start - 1), countUpTo(places, end - 1));
    const credits = own.flatMap(({ credit }) => credit ?? []);
    return { text: tidy(text.slice(start, end)), line, targets: targetsOf({ citations: own }), credits };
  });
  let [next, last]: string[][] = [];
  for (const claim of claims.toReversed()) {
    if (claim.targets.length > 0) [next, last] = [claim.targets, last ?? claim.targets];
    else if (next && last) Object.assign(claim, { targets: [...new Set([...next, ...last])], isCovered: true });
  }
  return claims;
}

function claimsOfPart({ kind, number: line, text, cells }: TextLine, list: Citable): Claim[] {
  if (cells) {
    const read = cells.map((cell, index) => readCitations(cell, list, index === 0 ? "name" : undefined));
    const row = { cells: read.map((cell) => tidy(cell.text)), columns: [] };
    return [{ text: row.cells.join(" | "), line, targets: [...new Set(read.flatMap(targetsOf))], row }];
  }
  const cited = readCitations(text, list, kind === "quotation" ? kind : undefined);
  const [whole, targets] = [tidy(cited.text), targetsOf(cited)];
  if (kind === "heading" || ONLY_CITES.test(whole))
    return targets.length > 0 ? [{ text: kind === "heading" ? whole : "", line, targets }] : [];
  // A block that opens with a label such as "Note:" is the writer's own remark.
  if (kind === "quotation" && quotationsIn(whole).length === 0 && !/^(?:\[!|[\p{L} ]{1,12}[:：])/u.test(whole))
    return [{ text: `“${whole.replace(/\s*[—–]{1,2}[^—–]{0,80}$/, "")}”`, line, targets }];
  return sentencesOf(cited, line);
}

/** Neighbouring parts of one kind: a list, a table, a quotation. Each paragraph stands alone. */
function groupsOf(parts: readonly TextLine[]): TextLine[][] {
  const groups: TextLine[][] = [];
  for (const part of parts) {
    const group = groups.at(-1) ?? [];
    const last = group.at(-1);
    // The row of dashes stands between a table's first two.
    const isSameTable = part.kind !== "row" || part.number <= (last?.number ?? 0) + (group.length === 1 ? 2 : 1);
    if (last?.kind === part.kind && part.kind !== "prose" && isSameTable) group.push(part);
    else groups.push([part]);
  }
  return groups;
}

/**
 * Every claim of a draft, in order. A list, table or quotation with no citation of its own takes that of the
 * sentence that introduces it, of its header, or of the "Source:" line under it.
 */
export function claimsIn(draft: string, isRead: Citable["isRead"] = () => false): Claim[] {
  const { body, ...entries } = splitSourceList(textLinesOf(printable(draft)));
  const list = { ...entries, isRead };
  const groups: Claim[][] = [];
  const lend = (targets: string[], to: readonly Claim[]): void => {
    for (const claim of to) if (claim.targets.length === 0) claim.targets = targets;
  };
  for (const group of groupsOf(unwrapped(body))) {
    const [kind, above = []] = [group[0]?.kind, groups.at(-1)];
    const parts = group.map((part) => claimsOfPart(part, list));
    const [header] = (kind === "row" && parts.shift()) || [];
    const own = parts.flat().filter(({ text }) => text !== "");
    for (const claim of own) {
      if (claim.row && header?.row) claim.row.columns = header.row.cells;
      if (header) claim.targets = [...new Set([...claim.targets, ...header.targets])];
    }
    let item: Claim[] = [];
    for (const part of parts) {
      // In a list, a bare link is of the item above it. A list of nothing else is further reading.
      if (part[0]?.text === "") lend(part[0].targets, kind === "item" ? item : own.length > 0 ? own : above);
      else item = part;
    }
    const intro = above.at(-1);
    if (kind !== "prose" && kind !== "heading" && intro && /[:：]$/.test(intro.text)) lend(intro.targets, own);
    groups.push(own);
  }
  return groups.flat();
}
