import { weigh } from "../../../../shared/text/weight.ts";
import { isShown, shownLabel, shownText } from "../clean/labels.ts";
import { collapseSpace, type Element, find, HEADINGS } from "../tree.ts";
import { isFurniture, namesOf, ownText, walk } from "./surroundings.ts";

const CONSENT_TOPIC =
  /cookie|consent|privacy|personal data|gdpr|datenschutz|einwilligung|zustimmung|consentement|vie privée|privacidad|隐私|隱私|クッキー|쿠키|куки/i;
const CONSENT_NAME = /cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp|cc-window|dialog/i;
const ACCEPTS =
  /^(?:(?:i |yes,? (?:i )?|alle[sn]? (?:cookies )?|tout |ich |j'|j’|我|全部|すべて|모두 )?(?:accept|agree|allow|consent|got it|understand|ok(?:ay)?\b|akzept|zustimm|stimme zu|einverstanden|annehmen|acept|aceit|accett|akkoord|akcept|zgadzam|godkänn|hyväksy|souhlas|kabul|принять|принима|согла|同意|接受|知道了|동의))/i;
const LOADER = /splash|(?:^|[\s_-])(?:pre)?load(?:er|ing)|spinner|skeleton|progressbar/i;
const MOUNT = /^(?:root|app|__next|__nuxt|___gatsby|svelte)$/;
// Weights of text. A page with less than the first of its own says nothing.
const SCRAP_WEIGHT = 40;
const SPLASH_WEIGHT = 150;
const HIDDEN_ARTICLE_WEIGHT = 250;

const weightOf = (text: string): number => weigh(collapseSpace(text));

function isAcceptButton(node: Element): boolean {
  const isButton = node.tag === "button" || node.tag === "a" || node.tag === "input" || node.attrs.role === "button";
  const label = isButton ? (node.attrs.value && node.tag === "input" ? node.attrs.value : shownLabel(node)) : "";
  return label.length < 50 && ACCEPTS.test(label);
}

/** The boxes that ask for consent: the text on that subject nearest to a button that accepts, and its dialog. */
export function findConsentNotices(root: Element): Set<Element> {
  const notices = new Set<Element>();
  let buttons = 0;
  walk(root, (node, path) => {
    if (buttons > 10 || (!isShown(node) && node.tag !== "input")) return false;
    const isBox = (each: Element): boolean => !/^(?:#root|html|body|main|article)$/.test(each.tag);
    const isDialog = (each: Element): boolean => each.tag === "dialog" || CONSENT_NAME.test(namesOf(each));
    // Its buttons may be in any language, or be drawn by a script.
    const isNamed =
      isBox(node) &&
      /dialog|banner|notice|popup|modal|overlay|bar\b|onetrust|didomi/i.test(`${node.tag} ${namesOf(node)}`) &&
      isDialog(node);
    if (isNamed && CONSENT_TOPIC.test(shownText(node))) {
      notices.add(node);
      return false;
    }
    if (!isAcceptButton(node)) return true;
    buttons++;
    const at = path.findLastIndex((each) => CONSENT_TOPIC.test(ownText(each)));
    const notice = path.slice(0, at + 1).find((each) => isBox(each) && isDialog(each)) ?? path[at];
    // An article on the subject may show such a button.
    if (notice && notice.tag !== "article" && !find(notice, ({ tag }) => tag === "article" || tag === "pre"))
      notices.add(notice);
    return false;
  });
  return notices;
}

/** Whether the page says nothing outside these boxes. A heading may be theirs. */
export function hasOnly(root: Element, boxes: ReadonlySet<Element>): boolean {
  if (boxes.size === 0) return false;
  if (boxes.has(root)) return true;
  let links = 0;
  walk(root, (node) => {
    links += Number(node.tag === "a" || node.tag === "img");
    return !boxes.has(node) && !isFurniture(node);
  });
  return links < 10 && weightOf(ownText(root, (node) => boxes.has(node) || HEADINGS.has(node.tag))) < SCRAP_WEIGHT;
}

/** Whether the page shows only a line that stands in for it until its scripts have run. */
export function isSplash(root: Element, notices: ReadonlySet<Element>): boolean {
  const text = collapseSpace(ownText(root, (node) => notices.has(node)));
  const isCode = ({ tag, attrs }: Element): boolean => tag === "script" && !/json/.test(attrs.type ?? "");
  if (weigh(text) > SPLASH_WEIGHT || !find(root, isCode)) return false;
  const loaders = new Set<Element>();
  let [hidesArticle, showsArticle, isMounted] = [false, false, false];
  walk(root, (node) => {
    if (isFurniture(node) || notices.has(node) || /^(?:head|script|style|svg|noscript)$/.test(node.tag)) return false;
    if (!isShown(node)) {
      const isArticle =
        /^(?:main|article)$/.test(node.tag) ||
        MOUNT.test(node.attrs.id ?? "") ||
        find(node, ({ tag }) => /^(?:main|article|h1|h2)$/.test(tag));
      const isDialog = /dialog|modal|popup|menu|consent|cookie/i.test(namesOf(node));
      hidesArticle ||= !!isArticle && !isDialog && weightOf(ownText(node)) >= HIDDEN_ARTICLE_WEIGHT;
      return false;
    }
    showsArticle ||= (node.tag === "main" || node.tag === "article") && weightOf(ownText(node)) >= SCRAP_WEIGHT;
    isMounted ||= MOUNT.test(node.attrs.id ?? "");
    const isWrapper = node.tag === "body" || node.tag === "html";
    if (!isWrapper && (LOADER.test(namesOf(node)) || node.attrs["aria-busy"] === "true") && ownText(node).trim())
      loaders.add(node);
    return true;
  });
  return (hidesArticle && !showsArticle) || hasOnly(root, loaders) || (isMounted && /(?:…|\.\.\.)$/.test(text));
}
