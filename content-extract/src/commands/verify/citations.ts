import { codeIn, inlinesOf, plainText, replaceLinks } from "../../../../shared/markdown/inline.ts";
import { urlAt } from "../../../../shared/text/links.ts";
import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { quotationsIn } from "./quotations.ts";
import { labelOf, type SourceList } from "./source-list.ts";

export interface Citation {
  /** URLs or paths; a label in its brackets where the draft does not say what it stands for. */
  targets: string[];
  /** An author and year, which stay in the text and claim nothing. */
  credit?: string;
}

/** What a draft's labels and bare paths may stand for. */
export interface Citable extends SourceList {
  /** A bare path cites only a file that was read. Any other is a word of the sentence, as "/etc/hosts.conf" is. */
  isRead(path: string): boolean;
  /** Those met so far. */
  citations: Citation[];
}

/** Stands in a text for a citation: its index, between two noncharacters. */
export const MARK = String.raw`\ufdd2\d+\ufdd3`;
const CODE = /\ufdd4(\d+)\ufdd3/g;

const HTML_LINK = /<a [^<>]{0,200}?href="([^"]{1,2000})"[^<>]{0,200}>([^<]{0,500})<\/a>/gi;
const BARE_URL = /(<?)(https?:\/\/[^\s\ufdd2-\ufdd4]+)/gi;
const PATH =
  /(?<![\w/.:])(?:file:\/\/|~|[a-z]:)?[/\\][^\s/][^:\v\ufdd2]{0,300}?\.[a-z]\w{1,9}(?![\w/\\-]|\.\w)(?:#[\w=%-]+)?/gi;
/** "[1]", "[1-3]", "[Source 1]", "<sup>1</sup>", and with a place: "[1, p. 12]", "【1†L10】". */
const NUMBERS =
  /(?:[[［【]{1,2}|<sup>\[?)(?:(?:source|ref\.?|来源) ?)?(\^?\d{1,4}(?:\s*[-–,，、;]\s*\^?\d{1,4}){0,20})(?:(?:†|[,:] ?(?:pp?\.|pages?|§|sec|table|fig|第))[^\]］】]{0,40})?(?:[\]］】]{1,2}(?:<\/sup>)?|<\/sup>)(?!\ufdd2)/gi;
const LABEL = /\[([^[\]\ufdd2]{1,500})\](?:\[\])?(?!\ufdd2)/g;
const RAISED = /(?<![\d⁻]|\b[ckm]?m|\bft)[⁰¹²³⁴-⁹]{1,3}|[①-⑳]/g;
const YEAR = /(?<=[(（,，] ?|al\. |\(\p{L}+ )(?:19|20)\d\d[a-z]?(?=[)）;；]|[,:] ?p)/gu;
const LINK_WORDS = /\[([^[\]]{0,2000})\](?=\ufdd2)/g;
const DEBRIS = /<sup>(?![-−\d])|(?<!\d)<\/sup>| ?:contentReference\[\S{0,40}\}/g;
const REACH = 60;

function labelsIn(numbers: string): string[] {
  return numbers.split(/[,，、;]/).flatMap((part) => {
    const [from = 0, to = from] = part.split(/[-–]/).map((number) => Number(number.replace("^", "")));
    if (!(to > from && to - from <= 20)) return labelOf(part);
    return Array.from({ length: to - from + 1 }, (_, step) => `${from + step}`);
  });
}

/** Whether a link only names its source, as in "([Annual report](…))", instead of being words of the sentence. */
function onlyNames(words: string, before: string, after: string): boolean {
  const isLabel = /^[^\p{L}\d%$]*(?:source|ref|link|来源|链接|原文)?\s*\d{0,3}[^\p{L}\d%$]*$/iu.test(words);
  const isAside = /[(（][^()（）\d"“]{0,30}$/.test(before);
  const standsAlone =
    /(?:^|[.!?。！？"”:：—|]\s*)$/.test(before) && /^\s*(?:$|[.。,，、;|[]|\p{Lu}\p{Ll})/u.test(after);
  // A title that trails a figure's sentence is no part of it, unlike the name in "made by [Acme](…)".
  const lastWord = /([\p{L}\d%]+)[)"”]?\s*$/u.exec(before)?.[1]?.toLowerCase() ?? "the";
  const trails =
    /\d/.test(before) && !STOP_WORDS.has(lastWord) && /^《?\p{Lu}/u.test(words) && /^\s*(?:[.。]|$)/.test(after);
  return isLabel || isAside || standsAlone || trails;
}

/**
 * A stretch of a draft without its markup, and with a `MARK` for each citation. Code keeps its backticks, since quotes
 * in it are no quotations. `as` a row's name, a link keeps its words.
 */
export function withMarks(written: string, list: Citable, as?: "name" | "quotation"): string {
  const mark = (targets: string[], credit?: string): string =>
    `\ufdd2${list.citations.push({ targets, credit }) - 1}\ufdd3`;
  const lookUp = (label: string): string[] | undefined => {
    const found = list.targets.get(label) ?? list.targets.get(label.startsWith("^") ? label.slice(1) : `^${label}`);
    return found && (found.length > 0 ? found : [`[${label}]`]);
  };
  // Every kind of link becomes its words in brackets, and a mark.
  const link = (words: string, target: string): string =>
    `[${words.includes("://") ? "" : words.replace(/\\?[[\]]/g, "")}]${mark([target])}`;
  const bareUrl = (all: string, angle: string, run: string): string => {
    const url = urlAt(run, 0, angle !== "");
    return URL.canParse(url) ? mark([url]) + run.slice(url.length).replace(/^>/, "").replace(BARE_URL, bareUrl) : all;
  };
  const barePath = (path: string): string =>
    path.startsWith("file:") || list.isRead(path)
      ? mark([path])
      : path.charAt(0) + path.slice(1).replace(PATH, barePath);
  const labelled = (all: string, label: string, at: number, text: string): string => {
    const targets = lookUp(labelOf(label)) ?? (label.startsWith("^") ? [all] : undefined);
    if (!targets) return all;
    return text[at - 1] === "]" || /^\^|^[a-z]\d*$/i.test(label) ? mark(targets) : `[${label}]${mark(targets)}`;
  };
  const dated = (year: string, at: number, text: string): string => {
    const lead = text.slice(Math.max(0, at - REACH), at).replace(/.*(?:[;；]|\d{4})/, "");
    const { author, targets = [] } = list.works.get(year)?.find((work) => lead.includes(work.author)) ?? {};
    if (!author) return year;
    return year + mark(targets.length > 0 ? targets : [`[${author} ${year}]`], lead.slice(lead.indexOf(author)) + year);
  };
  const linkWords = (all: string, words: string, at: number, text: string): string => {
    const around = [text.slice(Math.max(0, at - REACH), at), text.slice(at + all.length, at + all.length + REACH)];
    const [before = "", after = ""] = around.map((part) => part.replace(new RegExp(MARK, "g"), ""));
    return as !== "name" && onlyNames(words, before, after) ? words.replace(/[^\v]/g, "") : words;
  };

  const { code } = inlinesOf(written);
  const uncoded = code.map(({ start }, at) => `${written.slice(code[at - 1]?.end, start)}\ufdd4${at}\ufdd3`);
  const linked = replaceLinks(uncoded.join("") + written.slice(code.at(-1)?.end), ({ label, target, isImage }) =>
    isImage ? "" : target.startsWith("#") ? label : link(label, target),
  ).replace(HTML_LINK, (_, target, words) => link(words, target));
  const plain = plainText(linked.replace(BARE_URL, bareUrl));
  const quotations = quotationsIn(plain);
  const numbered = (all: string, numbers: string, at: number): string => {
    const labels = labelsIn(numbers);
    const isListed = lookUp(labels[0] ?? "") !== undefined;
    // In a quotation a number is the source's own, unless it is a listed one just before the closing mark.
    const quotation = quotations.find(({ start, end }) => start < at && at < end);
    if (quotation ? !isListed || at + all.length < quotation.end - 2 : as === "quotation" && !isListed) return "";
    const isNotation = all.startsWith("[0") || (all.startsWith("<") && /\d/.test(plain.charAt(at - 1)));
    return isNotation && !isListed ? all : mark(labels.flatMap((label) => lookUp(label) ?? `[${label}]`));
  };
  const codes = code.map(({ start, end }) => `\`${codeIn(written.slice(start, end))}\``);
  return plain
    .replace(NUMBERS, numbered)
    .replace(DEBRIS, "")
    .replace(LABEL, labelled)
    .replace(RAISED, (raised) => (lookUp(labelOf(raised)) ? numbered(raised, labelOf(raised), -1) : raised))
    .replace(YEAR, dated)
    .replace(PATH, barePath)
    .replace(CODE, (_, at) => codes[Number(at)] ?? "")
    .replace(LINK_WORDS, linkWords);
}
