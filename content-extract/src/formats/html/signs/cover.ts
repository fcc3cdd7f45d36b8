import { withoutLinks } from "../../../../../shared/markdown/inline.ts";
import { weigh } from "../../../../../shared/text/weight.ts";
import { proseWeight } from "../../../../../shared/walls/wording.ts";
import { isShown, shownLabel, shownText } from "../clean/labels.ts";
import { childElements, collapseSpace, countNodes, type Element, find, findAll, HEADINGS } from "../tree.ts";
import { isFurniture, namesOf, ownText, walk } from "./surroundings.ts";

const CONSENT_TOPIC =
  /cookie|consent|privacy|personal data|gdpr|datenschutz|einwilligung|zustimmung|consentement|vie privée|privacidad|consenso|personali[sz]ed ad|access information on|kakor|çerez|eväste|sütik|ciastecz|隐私|隱私|クッキー|쿠키|куки/gi;
const CONSENT_NAME =
  /cookie|consent|gdpr|onetrust|didomi|usercentrics|\bcmp|cc-window|(?:^|\s)(?:alert)?dialog(?:\s|$)/i;
const ACCEPTS =
  /^(?:(?:i |yes,? (?:i )?|alle[sn]? (?:cookies )?|tout |ich |j'|j’|我|全部|すべて|모두 )?(?:accept|agree|allow|consent|got it|understand|ok(?:ay)?\b|akzept|zustimm|stimme zu|einverstanden|annehmen|acept|aceit|accett|akkoord|akcept|zgadzam|godkänn|hyväksy|souhlas|kabul|принять|принима|согла|同意|接受|知道了|동의))/i;
/** In a language whose word for "accept" is not known, this tells a site's cookies from a baker's. */
const SITE_WORD = /site|siti|web|str[oá]n|sivu|сайт|网站|網站|サイト|사이트/i;
/** The other choice of a notice that asks for consent or money. */
const OFFER = /subscri|abonn|\babo\b|suscr[ií]b|abbona/i;
const ASKS_TO_WAIT =
  /please wait(?! [a-v])|bitte warten|veuillez patienter|espere,? por favor|por favor,? (?:espere|aguarde)|attendere|even geduld|подождите|稍[候等]|お待ちください|기다려 ?주|(?:loading|redirecting|chargement|geladen|cargando|carregando|caricamento|загрузка|加载|載入|読み込み|로딩)[^.]{0,40}(?:…|\.\.\.)/i;
const MAX_BUTTONS = 50;
const LOADER = /splash|(?:^|[\s_-])(?:pre)?load(?:er|ing)|spinner|skeleton|progressbar/i;
const TRAILS_OFF = /(?:…|\.\.\.)$/;
const SENTENCE = /^[^©]{10,}\p{L}[.。]$/u;
const MOUNT = /^(?:root|app|__next|__nuxt|___gatsby|svelte)$/;
// Weights of text. A page with less than the first of its own says nothing.
const SCRAP_WEIGHT = 40;
const LONGEST_NOTICE_WEIGHT = 8000;
const WEIGHT_PER_MENTION = 600;
const MAX_COVER_LINKS = 10;
/** Nested boxes are each read whole, which only a page of ordinary size can afford. */
const MAX_COVER_NODES = 50_000;
const SPLASH_WEIGHT = 150;
const HIDDEN_ARTICLE_WEIGHT = 250;

const weightOf = (text: string): number => weigh(collapseSpace(text));

/** A notice keeps to its subject. A page that mentions it in passing is none. */
function isOnConsent(text: string): boolean {
  const mentions = text.match(CONSENT_TOPIC)?.length ?? 0;
  return mentions > 0 && weightOf(text) < WEIGHT_PER_MENTION * mentions;
}

function isAcceptButton(node: Element): boolean {
  const isButton = node.tag === "button" || node.tag === "a" || node.tag === "input" || node.attrs.role === "button";
  const label = isButton ? (node.attrs.value && node.tag === "input" ? node.attrs.value : shownLabel(node)) : "";
  // A link may be "Accepted students".
  const isLink = node.tag === "a" && /^[^#j]/.test(node.attrs.href ?? "") && !/btn|button/i.test(namesOf(node));
  return label.length < (isLink ? 12 : 50) && ACCEPTS.test(label);
}

/** An article on the subject may show a dialog or its button. */
const isArticle = ({ tag }: Element): boolean => tag === "article" || tag === "pre";

/** An open dialog that asks something, such as the reader's age. A cart or a search box only waits to be opened. */
function isGate(node: Element): boolean {
  const isOpen = node.tag === "dialog" ? node.attrs.open !== undefined : node.attrs["aria-modal"] === "true";
  const has = (test: (inner: Element) => boolean): boolean => find(node, test) !== undefined;
  const asks = isOpen && /[?？]|\b(?:18|21)\b/.test(shownText(node));
  return (
    asks && has(({ tag }) => tag === "button") && !has((inner) => /^(?:a|input)$/.test(inner.tag) || isArticle(inner))
  );
}

/** The boxes that ask for consent: the text on that subject nearest to a button that accepts, and its dialog. */
function findConsentNotices(root: Element): Set<Element> {
  const notices = new Set<Element>();
  let buttons = 0;
  walk(root, (node, path) => {
    if (buttons > MAX_BUTTONS || (!isShown(node) && node.tag !== "input")) return false;
    const isBox = (each: Element): boolean => !/^(?:#root|html|body|main|article)$/.test(each.tag);
    const isDialog = (each: Element): boolean => each.tag === "dialog" || CONSENT_NAME.test(namesOf(each));
    // Its buttons may be in any language, or be drawn by a script.
    const isNamed =
      isBox(node) &&
      /dialog|banner|notice|popup|modal|overlay|bar\b|onetrust|didomi/i.test(`${node.tag} ${namesOf(node)}`) &&
      isDialog(node);
    if (isGate(node) || (isNamed && isOnConsent(shownText(node)))) {
      notices.add(node);
      return false;
    }
    buttons += Number(node.tag === "button" || isAcceptButton(node));
    const besideButton = node.tag === "button" && path.at(-1) !== root ? ownText(path.at(-1) ?? node) : "";
    if (!isAcceptButton(node) && !(/cookie/i.test(besideButton) && SITE_WORD.test(besideButton))) return true;
    const at = path.findLastIndex((each) => ownText(each).search(CONSENT_TOPIC) >= 0);
    const notice = path.slice(0, at + 1).find((each) => isBox(each) && isDialog(each)) ?? path[at];
    if (!notice || isArticle(notice) || find(notice, isArticle) || !isOnConsent(shownText(notice))) return false;
    const isOffer = (box: Element): boolean =>
      find(box, (link) => (link.tag === "a" || link.tag === "button") && OFFER.test(shownLabel(link))) !== undefined;
    const beside = childElements(path[path.indexOf(notice) - 1] ?? notice);
    const offer = beside.find(
      (box) => box.tag === notice.tag && box.attrs.class === notice.attrs.class && isOffer(box),
    );
    notices.add(notice).add(offer ?? notice);
    return false;
  });
  return notices;
}

/** A list of links or pictures is content, though it has no words of its own. */
function isListing(root: Element, boxes: ReadonlySet<Element>): boolean {
  let links = 0;
  walk(root, (node) => {
    links += Number(node.tag === "a" || node.tag === "img");
    return !boxes.has(node) && !isFurniture(node) && isShown(node);
  });
  return links >= MAX_COVER_LINKS;
}

/** Whether the page says nothing outside these boxes. A heading may be theirs. */
function hasOnly(root: Element, boxes: ReadonlySet<Element>): boolean {
  if (boxes.size === 0) return false;
  if (boxes.has(root)) return true;
  const rest = ownText(root, (node) => boxes.has(node) || HEADINGS.has(node.tag));
  return weightOf(rest) < SCRAP_WEIGHT && !SENTENCE.test(rest.trim()) && !isListing(root, boxes);
}

/** All that the page shows, if that only stands in for it. `markdown` is what was taken for its content. */
export function findCover(root: Element, markdown: string): "consent" | "splash" | undefined {
  const weight = proseWeight(markdown);
  const mayBeNotice =
    weight <= SPLASH_WEIGHT || (weight < LONGEST_NOTICE_WEIGHT && isOnConsent(withoutLinks(markdown)));
  if (!mayBeNotice || countNodes(root) > MAX_COVER_NODES) return undefined;
  const notices = findConsentNotices(root);
  if (hasOnly(root, notices)) return "consent";
  return isSplash(root, notices) ? "splash" : undefined;
}

function isLoader(node: Element): boolean {
  return (
    node.tag !== "body" && node.tag !== "html" && (LOADER.test(namesOf(node)) || node.attrs["aria-busy"] === "true")
  );
}

interface Waiting {
  text: string;
  /** The largest hidden part that reads like the page itself. */
  hidden: Element | undefined;
  loaders: Set<Element>;
  isMounted: boolean;
}

/** What a page with scripts and next to no text of its own is waiting with. Nothing for any other page. */
function surveyWaiting(root: Element, notices: ReadonlySet<Element>): Waiting | undefined {
  const text = collapseSpace(ownText(root, (node) => notices.has(node)));
  const isCode = ({ tag, attrs }: Element): boolean => tag === "script" && !/json/.test(attrs.type ?? "");
  if (weigh(text) > SPLASH_WEIGHT || !find(root, isCode) || isListing(root, notices)) return undefined;
  const waiting: Waiting = { text, hidden: undefined, loaders: new Set(), isMounted: false };
  const isLandmark = ({ tag, attrs }: Element): boolean =>
    /^(?:main|article|h1|h2)$/.test(tag) || MOUNT.test(attrs.id ?? "");
  let [heaviest, showsArticle] = [HIDDEN_ARTICLE_WEIGHT, false];
  walk(root, (node, path) => {
    if (isFurniture(node) || notices.has(node) || /^(?:head|script|style|svg|noscript)$/.test(node.tag)) return false;
    if (!isShown(node) && node.tag !== "body" && node.tag !== "html") {
      const isBody =
        !/dialog|modal|popup|menu|consent|cookie/i.test(namesOf(node)) &&
        (isLandmark(node) || find(node, isLandmark) || findAll(node, ({ tag }) => tag === "p").length >= 3);
      const weight = isBody ? weightOf(ownText(node)) : 0;
      if (weight >= heaviest) [heaviest, waiting.hidden] = [weight, node];
      return false;
    }
    const isOutermost = (test: (each: Element) => boolean): boolean => test(node) && !path.some(test);
    showsArticle ||=
      isOutermost(({ tag }) => tag === "main" || tag === "article") && weightOf(ownText(node)) >= SCRAP_WEIGHT;
    waiting.isMounted ||= MOUNT.test(node.attrs.id ?? "");
    if (isOutermost(isLoader) && ownText(node).trim()) waiting.loaders.add(node);
    return true;
  });
  return showsArticle && !TRAILS_OFF.test(text) ? { ...waiting, hidden: undefined } : waiting;
}

/** Whether the page shows only a line that stands in for it until its scripts have run. */
function isSplash(root: Element, notices: ReadonlySet<Element>): boolean {
  const waiting = surveyWaiting(root, notices);
  if (!waiting) return false;
  const { text, hidden, loaders, isMounted } = waiting;
  return (
    hidden !== undefined || hasOnly(root, loaders) || (isMounted && TRAILS_OFF.test(text)) || ASKS_TO_WAIT.test(text)
  );
}

/** The body of a page that shows its site's menus around nothing, and leaves it to a script to unhide the rest. */
export function findHiddenBody(root: Element): Element | undefined {
  const hidden = surveyWaiting(root, new Set())?.hidden;
  const links = (node: Element): number => findAll(node, ({ tag }) => tag === "a").length;
  return hidden && hidden.tag !== "template" && links(root) - links(hidden) >= MAX_COVER_LINKS ? hidden : undefined;
}
