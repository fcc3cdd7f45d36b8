import { codeIn, inlinesOf, plainText, replaceLinks } from "../../../../shared/markdown/inline.ts";
import { urlAt } from "../../../../shared/text/links.ts";
import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { quotationsIn } from "./quotations.ts";
import { labelOf, type SourceList } from "./source-list.ts";

export interface Citation {
  /** The last character of the plain text that it follows, or the first that it covers. */
  at: number;
  /** URLs or paths; a label in its brackets where the draft does not say what it stands for. */
  targets: string[];
  /** An author and year, which stay in the text and claim nothing. */
  credit?: string;
}

/** A stretch of a draft without its markup. Code keeps its backticks, since quotes in it are no quotations. */
export interface CitedText {
  text: string;
  citations: Citation[];
}

/** What a draft's labels and bare paths may stand for. */
export interface Citable extends SourceList {
  /** A bare path cites only a file that was read. Any other is a word of the sentence, as "/etc/hosts.conf" is. */
  isRead(path: string): boolean;
}

const PATH = String.raw`(?<![\w/.:])(?:file://|~|[a-z]:)?[/\\][^\s/][^:\n\ufdd2]{0,300}?\.[a-z]\w{1,9}(?![\w/\\-]|\.\w)(?:#[\w=%-]+)?`;
const NUMBERS = String.raw`\^?\d{1,4}(?:\s*[-–,，、;]\s*\^?\d{1,4}){0,20}`;
/** Where in its source a citation points: "[1, p. 12]", "【1†L10】". */
const PLACE = String.raw`(?:(?:†|[,:] ?(?:pp?\.|pages?|§|sec|table|fig|第))[^\]］】]{0,40})?`;
const MARK = new RegExp(
  [
    String.raw`\ufdd2(?<atom>\d+)\ufdd3`,
    String.raw`(?:[[［【]{1,2}|<sup>\[?)(?:(?:source|ref\.?|来源) ?)?(?<numbers>${NUMBERS})${PLACE}(?:[\]］】]{1,2}(?:</sup>)?|</sup>)`,
    String.raw`\[(?<named>[^[\]\ufdd2]{1,500})\](?:\[(?<label>[^[\]]{0,200})\])?`,
    String.raw`(?<raised>(?<![\d⁻]|\b[ckm]?m|\bft)[⁰¹²³⁴-⁹]{1,3}|[①-⑳])`,
    String.raw`(?<=[(（,，] ?|al\. |\(\p{L}+ )(?<year>(?:19|20)\d\d[a-z]?)(?=[)）;；]|[,:] ?p)`,
    `(?<path>${PATH})`,
    String.raw`</?(?:sup|b|i|em|strong)>|\s?:contentReference\[\S{0,40}\}`,
  ].join("|"),
  "giu",
);
const AUTHORS_REACH = 60;

function labelsIn(numbers: string): string[] {
  return numbers.split(/[,，、;]/).flatMap((part) => {
    const [from = 0, to = from] = part.split(/[-–]/).map((number) => Number(number.replace("^", "")));
    if (!(to > from && to - from <= 20)) return labelOf(part);
    return Array.from({ length: to - from + 1 }, (_, step) => `${from + step}`);
  });
}

/** Whether a link only names its source, as in "([Annual report](…))", instead of being words of the sentence. */
function onlyNames(words: string, before: string, after: string): boolean {
  if (
    /^\W*(?:source|ref|link|来源|链接|原文)?\s*\d{0,3}\W*$/i.test(words) &&
    !/[%$]|^[\p{L}]{3}(?<![a-z])/iu.test(words)
  )
    return true;
  if (words.includes("://") || /[(（][^()（）\d"“]{0,30}$/.test(before)) return true;
  // A title that trails a finished sentence is no part of it, unlike the name in "made by [Acme](…)".
  const lastWord = /([\p{L}\d%]+)[)"”]? ?$/u.exec(before)?.[1] ?? "the";
  const isTrailing =
    /^\s*[.。]?\s*$|^[.。]/.test(after) && /^[[《]?\p{Lu}/u.test(words) && !STOP_WORDS.has(lastWord.toLowerCase());
  if (isTrailing && /\d/.test(before)) return true;
  return (
    /(?:^|[.!?。！？"”:：—|]\s*)$/.test(before.slice(-4)) && /^\s*(?:$|[.。,，、;|[\ufdd2]|\p{Lu}\p{Ll})/u.test(after)
  );
}

/** A link, a bare address (with no words) or code (with no target). */
interface Atom {
  words: string;
  target?: string;
}

/** Plain text in which a numbered noncharacter stands for each atom, so that nothing inside one is taken for a mark. */
function withAtoms(written: string): { plain: string; atoms: Atom[] } {
  const atoms: Atom[] = [];
  const atom = (words: string, target?: string): string => `\ufdd2${atoms.push({ words, target }) - 1}\ufdd3`;
  const linked = replaceLinks(written.replace(/[\ufdd2\ufdd3]/g, ""), ({ label, target, isImage }) =>
    isImage ? "" : target.startsWith("#") ? label : atom(plainText(label), target),
  ).replace(/<a [^<>]{0,200}?href="([^"]{1,2000})"[^<>]{0,200}>([^<]{0,500})<\/a>/gi, (_, url, words) =>
    atom(words, url),
  );
  let [coded, from] = ["", 0];
  for (const { start, end } of inlinesOf(linked).code) {
    coded += linked.slice(from, start) + atom(`\`${codeIn(linked.slice(start, end))}\``);
    from = end;
  }
  // Pandoc's inline note is an aside.
  const rest = (coded + linked.slice(from)).replace(/\^\[([^[\]]{0,200}https?:[^[\]]{1,2000})\]/g, " ($1)");
  const plain = rest.replace(/(<?)(https?:\/\/[^\s\ufdd2]+)/gi, function bare(all, angle: string, run: string): string {
    const url = urlAt(run, 0, angle !== "");
    return URL.canParse(url)
      ? atom("", url) +
          run
            .slice(url.length)
            .replace(/^>/, "")
            .replace(/(<?)(https?:\/\/.+)/i, bare)
      : all;
  });
  return { plain: plainText(plain), atoms };
}

/** `as` a row's name, a link keeps its words. In a quotation, a number in brackets is the source's own. */
export function readCitations(
  written: string,
  { targets, works, isRead }: Citable,
  as?: "name" | "quotation",
): CitedText {
  const { plain, atoms } = withAtoms(written);
  const quotations = quotationsIn(plain);
  const citations: Citation[] = [];
  const lookUp = (label: string): string[] | undefined => {
    const found = targets.get(label) ?? targets.get(label.startsWith("^") ? label.slice(1) : `^${label}`);
    return found && (found.length > 0 ? found : [`[${label}]`]);
  };
  const pieces: string[] = [];
  let [length, from, recent] = [0, 0, ""];
  const add = (words: string): void => {
    pieces.push(words);
    length += words.length;
    recent = (recent + words).slice(-AUTHORS_REACH);
  };
  const mark = (cited: string[]): void => {
    const last = pieces.pop() ?? "";
    pieces.push(last.trimEnd());
    length -= last.length - last.trimEnd().length;
    citations.push({ at: Math.max(0, length - 1), targets: cited });
  };
  const link = (words: string, cited: string[]): void => {
    if (words === "" || (as !== "name" && onlyNames(words, recent, plain.slice(from, from + 8)))) mark(cited);
    else {
      citations.push({ at: length, targets: cited });
      add(words);
    }
  };

  const pattern = new RegExp(MARK);
  for (let found = pattern.exec(plain); found; found = pattern.exec(plain)) {
    const { atom, numbers, raised, named, label, year, path } = found.groups ?? {};
    const { 0: all, index } = found;
    add(plain.slice(from, index));
    from = pattern.lastIndex;
    if (atom) {
      const { words = "", target } = atoms[Number(atom)] ?? {};
      if (target) link(words, [target]);
      else add(words);
    } else if (path) {
      if (path.startsWith("file:") || isRead(path)) mark([path]);
      else {
        add(path.charAt(0));
        from = index + 1;
      }
    } else if (numbers) {
      const isListed = lookUp(labelsIn(numbers)[0] ?? "") !== undefined;
      const quotation = quotations.find(({ start, end }) => start < index && index < end);
      const isSources = quotation ? !isListed || from < quotation.end - 2 : as === "quotation" && !isListed;
      const isNotation = !isListed && (/^\[0/.test(all) || (all.startsWith("<") && /\d$/.test(recent)));
      if (isNotation) add(all);
      else if (!isSources) mark(labelsIn(numbers).flatMap((one) => lookUp(one) ?? `[${one}]`));
    } else if (raised) {
      // An exponent or a list's own numbering has no entry among the sources.
      const cited = lookUp(labelOf(raised));
      if (cited) mark(cited);
      else add(raised);
    } else if (year) {
      const lead = recent.replace(/.*(?:[;；]|\d\d\d\d)/, "");
      const work = works.get(year)?.find(({ author }) => lead.includes(author));
      const credit = work && lead.slice(lead.indexOf(work.author)) + year;
      if (work)
        citations.push({
          at: length,
          targets: work.targets.length > 0 ? work.targets : [`[${work.author} ${year}]`],
          credit,
        });
      add(year);
    } else if (named && !label && /^[/~]/.test(named) && isRead(named)) {
      mark([named]);
    } else if (named) {
      const own = lookUp(labelOf(named)) ?? (named.startsWith("^") ? [`[${named}]`] : undefined);
      const cited = label && !own ? lookUp(labelOf(label)) : own;
      // "[a][b]" is two citations when both are labels.
      if (own && label) from -= label.length + 2;
      if (!cited) add(all);
      else if (own && (named.startsWith("^") || /^[a-z]\d*$/i.test(named))) mark(cited);
      else link(named, cited);
    }
    pattern.lastIndex = from;
  }
  return { text: pieces.join("") + plain.slice(from), citations };
}
