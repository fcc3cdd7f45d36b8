import { isTargetAt } from "../../../shared/markdown/inline.ts";
import { linksIn } from "../../../shared/text/links.ts";

/** Chat apps and word processors slip these into copied text. */
const INVISIBLE = /[\u00ad\u200b\u200e\u200f\u2060\ufeff]/g;
const WRAPPED = /^(?:<(.*)>|"(.*)"|'(.*)'|`(.*)`)$/s;
/** The scheme as small models and Chinese keyboards write it. */
const LOOSE_SCHEME = /\b(?:https?:\/\/)?(https?) ?[:：] ?\/ ?\/\s*/gi;
/** A space after "www.", or between the host and its path. */
const SPACED_HOST = /(?<=:\/\/www\.) +|(?<=:\/\/[\w.:-]{1,260}) +(?=\/[^\s/])/g;
/** Punctuation can end an address, but after a document's suffix it is the sentence's. */
const SENTENCE_TAIL = /^([^(?#]*\.(?:html?|pdf))[),;]{1,2}\.?$/i;
const HOST_FIRST = /^(?:[\w-]+\.)+(?!(?:pdf|html?|md|txt|csv|json|xml|docx?)$)[a-z]{2,}(?::\d+)?(?:[/?#]|$)/i;
const CHINESE_MARK = /[，。；！？、“”‘’「」【】《》（）]/;
const WORD_END = /[\s，。；！？、“”‘’「」【】《》（）]/;
const FILE_END = /[^/]\/[^?#]*\.[a-z]\w{1,4}$/i;

/** An address may hold spaces and Chinese punctuation, but more often they start the words that came with it. */
function withoutTail(text: string): string {
  const end = text.search(WORD_END);
  if (end < 0) return text.replace(SENTENCE_TAIL, "$1");
  const [head, tail] = [text.slice(0, end), text.slice(end)];
  const isWhole = !/^https?:\/\/[^/?#]+[/?#].*[^/]$|^https?:\/\/[^/]+\/[^/]$/i.test(head) || FILE_END.test(head);
  if (isWhole || /^[。\s]+$|^\s+[([|–—-]/.test(tail)) return head;
  if (FILE_END.test(text)) return text;
  // A Chinese title runs on through its own punctuation; an English name, through its spaces.
  if (/[\p{sc=Han}\p{sc=Hangul}]$/u.test(head)) return /^\s/.test(tail) && !head.includes("?") ? head : text;
  return CHINESE_MARK.test(tail) || /^\s+[\p{sc=Han}\p{sc=Hangul}\p{sc=Hira}\p{sc=Kana}]/u.test(tail) ? head : text;
}

/** The one address in an app's share text or a Markdown link. Of two, we cannot tell which was meant. */
function onlyLink(text: string): string | undefined {
  const links = linksIn(text).map(({ url, index }) => {
    // Chinese words after a slash are part of the path; after anything else, of the sentence.
    const runsOn = /[/=#_-]$/.test(url) && /^\p{Script=Han}/u.test(text.slice(index + url.length));
    return { url: runsOn ? (text.slice(index).split(WORD_END)[0] ?? url) : url, isTarget: isTargetAt(text, index) };
  });
  const targets = links.filter(({ isTarget }) => isTarget);
  const distinct = new Set((targets.length > 0 ? targets : links).map(({ url }) => url));
  return distinct.size === 1 ? [...distinct][0] : undefined;
}

function addressIn(text: string): string | undefined {
  const [firstWord = ""] = text.split(WORD_END);
  const hasAnother = /https?:\/\//i.test(text.slice(firstWord.length));
  if (/^https?:\/\//i.test(text) && !hasAnother) return withoutTail(text);
  if (HOST_FIRST.test(firstWord) && !hasAnother && (firstWord === text || firstWord.includes("/"))) {
    return withoutTail(`https://${text}`);
  }
  // Another scheme is kept, to be refused by name.
  return /^[a-z][\w+.-]+:(?!\s|https?:)/i.test(text) && !hasAnother ? text : onlyLink(text);
}

/** A URL as people paste it: in brackets or quotes, without its scheme, with stray spaces, or inside other words. */
export function parseAddress(typed: string): URL | undefined {
  const text = typed.replace(INVISIBLE, "").trim().replace(WRAPPED, "$1$2$3$4").trim().replace(LOOSE_SCHEME, "$1://");
  // Markdown escapes underscores, in addresses too.
  const address = addressIn(text.replace(SPACED_HOST, "").replaceAll("\\_", "_"));
  return address && URL.canParse(address) ? new URL(address) : undefined;
}

export function withoutLogin(address: string): string {
  return address.replace(/^(https?:\/\/)[^/?#]*@/i, "$1");
}
