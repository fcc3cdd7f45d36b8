import { urlAt } from "../../../../shared/text/links.ts";
import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { labelOf, type SourceList } from "./source-list.ts";

export interface Citation {
  /** The last character of the plain text that it follows, or the first that it covers. */
  at: number;
  /** URLs or paths; a label in its brackets where the draft does not say what it stands for. */
  targets: string[];
}

/** A stretch of a draft without its markup. Code keeps its backticks, since quotes in it are no quotations. */
export interface CitedText {
  text: string;
  citations: Citation[];
}

/** What a draft's labels and bare paths may stand for. */
export interface Citable extends Pick<SourceList, "targets"> {
  /** A bare path cites only a file that was read. Any other is a word of the sentence, as "/etc/hosts.conf" is. */
  isRead(path: string): boolean;
}

const PATH = String.raw`(?<![\w/.:])(?:file://|~|[a-z]:)?[/\\][^\s/][^:\n]{0,300}?\.[a-z]\w{1,9}(?![\w/\\-]|\.\w)(?:#[\w=%-]+)?`;
const TARGET = String.raw`\(\s*<?((?:[^\s()<>]|\([^\s()]*\)){1,2000})>?(?:\s+"[^"\n]*")?\s*\)`;
const NUMBERS = String.raw`\^?\d{1,4}(?:\s*[-–,，、;]\s*\^?\d{1,4}){0,20}`;
/** Where in its source a citation points: "[1, p. 12]", "【1†L10】". */
const PLACE = String.raw`(?:(?:†|[,:] ?(?:pp?\.|pages?|§|sec|table|fig|第))[^\]］】]{0,40})?`;
const MARKUP = new RegExp(
  [
    "(?<code>`[^`\\n]{1,500}`)",
    String.raw`(?<image>!)?\[(?<words>(?:[^[\]]|\[[^[\]]{0,50}\]){0,500})\]${TARGET.replace("((", "(?<target>(")}`,
    String.raw`(?:\\?[[［【]{1,2}|<sup>\[?)(?:(?:source|ref\.?|来源) ?)?(?<numbers>${NUMBERS})${PLACE}(?:\\?[\]］】]{1,2}(?:</sup>)?|</sup>)`,
    String.raw`\[(?<named>[^[\]]{1,500})\](?:\[(?<label>[^[\]]{0,200})\](?!\())?`,
    String.raw`(?<raised>(?<![\d⁻]|\b[ckm]?m|\bft)[⁰¹²³⁴-⁹]{1,3}|[①-⑳])`,
    "(?<url><?https?://)",
    String.raw`\\(?<escaped>[^\w\s])`,
    `(?<path>${PATH})`,
    String.raw`(?<emphasis>\*{2,3}|(?<![\w*])[*_]{1,2}(?=\S)|(?<=\S)[*_]{1,2}(?![\w*])|</?(?:sup|b|i|em|strong)>)`,
  ].join("|"),
  "gi",
);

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
  return /(?:^|[.!?。！？"”:：—|]\s*)$/.test(before.slice(-4)) && /^\s*(?:$|[.。,，、;|[]|\p{Lu}\p{Ll})/u.test(after);
}

/** HTML's links and Pandoc's inline notes, as Markdown's links and asides. */
const inMarkdown = (text: string): string =>
  text
    .replace(/<a [^<>]{0,200}?href="([^"]{1,2000})"[^<>]{0,200}>([^<]{0,500})<\/a>/gi, "[$2]($1)")
    .replace(/\^\[([^[\]]{0,200}https?:[^[\]]{1,2000})\]/g, " ($1)");

/** The link that opens a row is its name, which `keepsWords` keeps. */
export function readCitations(written: string, { targets, isRead }: Citable, keepsWords = false): CitedText {
  const markdown = inMarkdown(written);
  const citations: Citation[] = [];
  const lookUp = (label: string): string[] | undefined => {
    const found = targets.get(label) ?? targets.get(label.startsWith("^") ? label.slice(1) : `^${label}`);
    return found && (found.length > 0 ? found : [`[${label}]`]);
  };
  let text = "";
  let from = 0;
  const mark = (cited: string[]): void => {
    text = text.trimEnd();
    citations.push({ at: Math.max(0, text.length - 1), targets: cited });
  };
  const link = (words: string, cited: string[]): void => {
    if (!keepsWords && onlyNames(words, text.slice(-40), markdown.slice(from, from + 8))) mark(cited);
    else {
      citations.push({ at: text.length, targets: cited });
      text += words.replace(/\*+/g, "");
    }
  };

  const pattern = new RegExp(MARKUP);
  for (let found = pattern.exec(markdown); found; found = pattern.exec(markdown)) {
    const { code, image, words, target, numbers, raised, named, label, url, path, escaped = "" } = found.groups ?? {};
    text += markdown.slice(from, found.index);
    from = pattern.lastIndex;
    if (url) {
      const start = found.index + Number(url.startsWith("<"));
      const address = urlAt(markdown, start, url.startsWith("<"));
      from = Math.max(from, start + address.length + Number(markdown[start + address.length] === ">"));
      if (URL.canParse(address)) mark([address]);
    } else if (path) {
      if (path.startsWith("file:") || isRead(path)) mark([path]);
      else [text, from] = [text + path.charAt(0), found.index + 1];
    } else if (target) {
      if (target.startsWith("#")) text += words;
      else if (!image) link(words ?? "", [target]);
    } else if (numbers) {
      const isExponent = found[0].startsWith("<") && /\d$/.test(text) && !lookUp(labelOf(numbers));
      const isIndex = /^\[0/.test(found[0]) && !lookUp(labelOf(numbers));
      if (isExponent || isIndex) text += found[0];
      else mark(labelsIn(numbers).flatMap((one) => lookUp(one) ?? `[${one}]`));
    } else if (raised) {
      // An exponent or a list's own numbering has no entry among the sources.
      const cited = lookUp(labelOf(raised));
      if (cited) mark(cited);
      else text += raised;
    } else if (named && !label && /^[/~]/.test(named) && isRead(named)) {
      mark([named]);
    } else if (named) {
      const own = lookUp(labelOf(named)) ?? (named.startsWith("^") ? [`[${named}]`] : undefined);
      const cited = label && !own ? lookUp(labelOf(label)) : own;
      // "[a][b]" is two citations when both are labels.
      if (own && label) from -= label.length + 2;
      if (!cited) text += label ? `[${named}][${label}]` : found[0];
      else if (own && (named.startsWith("^") || /^[a-z]\d*$/i.test(named))) mark(cited);
      else link(named, cited);
    } else text += code ?? escaped;
    pattern.lastIndex = from;
  }
  return { text: text + markdown.slice(from), citations };
}
