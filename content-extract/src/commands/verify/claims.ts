import { type TextLine, textLinesOf } from "../../../../shared/markdown/lines.ts";
import { printable } from "../../../../shared/output/markdown.ts";
import { countUpTo } from "../../../../shared/text/outline.ts";
import { type Citable, MARK, withMarks } from "./citations.ts";
import { quotationsIn } from "./quotations.ts";
import { splitSourceList } from "./source-list.ts";

/** A sentence of a draft, a block quotation, or a row of its tables. */
export interface Claim {
  text: string;
  /** Where it starts, from 1. */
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

const SENTENCE_END = new RegExp(
  String.raw`[.!?](?:["'”’)\]]|\s*${MARK}){0,30}\s+|[。！？](?:["”’）」』]|\s*${MARK}){0,30}\s*`,
  "g",
);
const MARKS = new RegExp(String.raw` ?\[${MARK}\]| ?${MARK}`, "g");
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

/** Each paragraph, item, quotation, heading or row as one line, with a vertical tab where it was wrapped. */
function unwrapped(lines: readonly TextLine[]): TextLine[] {
  const parts: TextLine[] = [];
  for (const [index, line] of lines.entries()) {
    const [open, previous] = [parts.at(-1), lines[index - 1]];
    const isBulleted = OTHER_BULLET.test(line.text);
    const kinds = line.kind === "prose" ? ["prose", "item"] : line.kind === "quotation" ? [line.kind] : [];
    const isCredit = ONLY_CITES.test(line.text.split(/[[<]|http/, 1)[0] || "words");
    if (open && kinds.includes(open.kind) && previous?.number === line.number - 1 && !isBulleted && !isCredit)
      open.text += ` \v${line.text}`;
    else parts.push(isBulleted ? { ...line, kind: "item", text: line.text.replace(OTHER_BULLET, "") } : { ...line });
  }
  return parts;
}

/** Chinese goes on after a wrapped line with no space. */
const wordsOf = (marked: string): string =>
  marked
    .replace(/(?<=[\u3000-\u9fff\uff00-\uffef]) \v/g, "")
    .replace(/\s+/g, " ")
    .replace(MARKS, "")
    .replace(EMPTY_ASIDE, "")
    .trim();

function claimOf(marked: string, line: number, { citations }: Citable): Claim {
  const own = (marked.match(MARKS) ?? []).flatMap((mark) => citations[Number(mark.replace(/\D/g, ""))] ?? []);
  const targets = [...new Set(own.flatMap((citation) => citation.targets))];
  return { text: wordsOf(marked), line, targets, credits: own.flatMap(({ credit }) => credit ?? []) };
}

/** A quotation of several sentences stays whole, and so does code. Only after a citation may one open in lower case. */
function sentencesOf(marked: string): string[] {
  const whole = quotationsIn(marked, { withCode: true });
  const starts = whole.map(({ start }) => start);
  const ends = [...marked.matchAll(SENTENCE_END)].flatMap(({ 0: stop, index }) => {
    const end = index + stop.length;
    const before = marked.slice(Math.max(0, index - 12), end);
    const isInside = end < (whole[countUpTo(starts, end - 1) - 1]?.end ?? 0);
    const goesOn = /^[.!?]/.test(stop) && /\p{Ll}/u.test(marked.charAt(end)) && !/\ufdd3\W*$/.test(before);
    return isInside || goesOn || ABBREVIATION.test(before) ? [] : end;
  });
  const sentences: string[] = [];
  for (const [at, end] of [...ends, marked.length].entries()) {
    const sentence = marked.slice(ends[at - 1], end);
    sentences.push(ONLY_CITES.test(wordsOf(sentence)) ? (sentences.pop() ?? "") + sentence : sentence);
  }
  return sentences;
}

/** A sentence with no citation is covered by the next one of its paragraph, and by the last. */
function claimsOfProse(marked: string, firstLine: number, list: Citable): Claim[] {
  const claims: Claim[] = [];
  let line = firstLine;
  for (const sentence of sentencesOf(marked)) {
    claims.push(claimOf(sentence, line, list));
    line += sentence.split("\v").length - 1;
  }
  let [next, last]: string[][] = [];
  for (const claim of claims.toReversed()) {
    if (claim.targets.length > 0) [next, last] = [claim.targets, last ?? claim.targets];
    else if (next && last) Object.assign(claim, { targets: [...new Set([...next, ...last])], isCovered: true });
  }
  return claims;
}

function claimsOfPart({ kind, number: line, text, cells }: TextLine, list: Citable): Claim[] {
  if (cells) {
    const marked = cells.map((cell, at) => withMarks(cell, list, at === 0 ? "name" : undefined));
    const row = { cells: marked.map(wordsOf), columns: [] };
    return [{ ...claimOf(marked.join(" "), line, list), text: row.cells.join(" | "), row }];
  }
  const marked = withMarks(text, list, kind === "quotation" ? kind : undefined);
  const whole = claimOf(marked, line, list);
  if (kind === "heading" || ONLY_CITES.test(whole.text))
    return whole.targets.length > 0 ? [{ ...whole, text: kind === "heading" ? whole.text : "" }] : [];
  // A block that opens with a label such as "Note:" is the writer's own remark.
  if (
    kind === "quotation" &&
    quotationsIn(whole.text).length === 0 &&
    !/^(?:\[!|[\p{L} ]{1,12}[:：])/u.test(whole.text)
  )
    return [{ ...whole, text: `“${whole.text.replace(/\s*[—–]{1,2}[^—–]{0,80}$/, "")}”` }];
  return claimsOfProse(marked, line, list);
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
  const { body, ...entries } = splitSourceList(textLinesOf(printable(draft).replace(/[\ufdd2-\ufdd4]/g, "")));
  const list = { ...entries, isRead, citations: [] };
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
