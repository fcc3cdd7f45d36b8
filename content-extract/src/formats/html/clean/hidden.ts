import { classMatches, type Element, find } from "../tree.ts";

const HIDING_CLASS =
  /(?:^|\s)(?:sr-only|visually-?hidden|screen-?reader-(?:text|only)|a-offscreen|off-?screen|hidden|d-none|is-hidden)(?:\s|$)/i;
/** Utility classes that show the element again on a wide screen. */
const SHOWING_CLASS =
  /(?:^|\s)(?:(?:sm|md|lg|xl|2xl):(?:block|flex|grid|inline|table|contents|not-sr)|d-(?:sm|md|lg|xl)-(?!none))/;
const FOLDED =
  /tab-?(?:pane|content|item|body)|tabs?__?(?:pane|content|item)|tabbed|accordion|collaps|spoiler|faq|expand|(?:read|show)-?more|fold|toggle-?content/i;

// Tag characters and long runs of variation selectors or zero-width marks can spell out text that no person sees.
// A flag such as Scotland's is spelt with tag characters too, so it is matched first and kept.
const INVISIBLE =
  /(\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F})|[\u{E0000}-\u{E007F}\u202A-\u202E]|[\u{E0100}-\u{E01EF}\uFE00-\uFE0F]{2,999}|[\u200B-\u200D\u2060-\u2064]{3,999}/gu;
// biome-ignore lint/suspicious/noControlCharactersInRegex: terminal escapes and other controls are what it removes
const MEANINGLESS = /\x1B\[[\d;]{0,32}[A-Za-z]|[\0-\x08\x0B\x0E-\x1F\x7F-\x9F\u00AD\u200B\uFEFF\uE000-\uF8FF]/g;
const UNUSUAL = /[^\t\n\r -~\u00A0-\u00AC\u00AE-\u1FFF\u2010-\u2029\u2070-\uD7FF\uFF00-\uFFEF]/;

/** A character's UTF-8 bytes, read one by one as Latin-1. Real text has no C1 control after such a letter. */
const MISREAD = /[\xC2-\xDF][\x80-\x9F]|[\xE0-\xEF][\x80-\xBF]{2}|[\xF0-\xF4][\x80-\xBF]{3}/g;

function reread(bytes: string): string {
  return /[\x80-\x9F]/.test(bytes) ? Buffer.from(bytes, "latin1").toString() : bytes;
}

/** The text without the characters that a person cannot see, and how many of those could have carried a message. */
export function stripInvisible(text: string): { text: string; hiddenChars: number } {
  if (!UNUSUAL.test(text)) return { text, hiddenChars: 0 };
  let hiddenChars = 0;
  const visible = text.replace(MISREAD, reread).replace(INVISIBLE, (run: string, flag: string | undefined) => {
    if (!flag) hiddenChars += [...run].length;
    return flag ?? "";
  });
  return { text: visible.replace(MEANINGLESS, ""), hiddenChars };
}

export type InlineStyle = ReadonlyMap<string, string>;

export function parseStyle(style: string): InlineStyle {
  const declarations = new Map<string, string>();
  for (const declaration of style.toLowerCase().split(";")) {
    const colon = declaration.indexOf(":");
    const [value = ""] = declaration.slice(colon + 1).split("!");
    if (colon > 0) declarations.set(declaration.slice(0, colon).trim(), value.trim());
  }
  return declarations;
}

/** Roughly; NaN when the property is not set. */
function pixels(style: InlineStyle, property: string): number {
  const value = style.get(property) ?? "";
  return Number.parseFloat(value) * (value.endsWith("em") ? 16 : /(?:vw|vh|%)$/.test(value) ? 4 : 1);
}

function isOffScreen(style: InlineStyle): boolean {
  const isFarBack = (property: string): boolean => pixels(style, property) <= -900;
  if (["text-indent", "margin-left", "margin-top"].some(isFarBack)) return true;
  if (/translate[xy]?\(-\d{4}/.test(style.get("transform") ?? "") && style.has("position")) return true;
  if (!/absolute|fixed|relative/.test(style.get("position") ?? "")) return false;
  return ["left", "top", "right"].some(isFarBack) || pixels(style, "left") >= 5000;
}

function isClipped(style: InlineStyle): boolean {
  if (/^rect\([01]\D{1,4}[01]\D/.test(style.get("clip") ?? "")) return true;
  if (/^inset\((?:50|100)%\)/.test(style.get("clip-path") ?? "")) return true;
  if (style.get("overflow") !== "hidden" || style.has("padding-bottom") || style.has("padding-top")) return false;
  return ["width", "height", "max-height", "max-width"].some((property) => pixels(style, property) <= 1);
}

function isTransparent(node: Element, style: InlineStyle): boolean {
  const colour = style.get("color");
  if (colour === "transparent" && !style.has("background-clip") && !style.has("-webkit-background-clip")) return true;
  if (colour && /^(?:#|white|black|rgb\()/.test(colour)) {
    if (colour === (style.get("background-color") ?? style.get("background"))) return true;
  }
  if (!(Number.parseFloat(style.get("opacity") ?? "") < 0.02)) return false;
  // Content that fades in as the reader scrolls starts out transparent.
  const isAnimated = ["transform", "transition", "will-change", "animation", "filter"].some((name) => style.has(name));
  return !isAnimated && node.attrs["data-w-id"] === undefined;
}

export function isHidden(node: Element, style: InlineStyle | undefined): boolean {
  if (node.attrs.hidden !== undefined) return true;
  if (classMatches(node, HIDING_CLASS) && !classMatches(node, SHOWING_CLASS)) return true;
  if (!style) return false;
  if (style.get("display") === "none" || /^(?:hidden|collapse)/.test(style.get("visibility") ?? "")) return true;
  return isOffScreen(style) || isClipped(style) || isTransparent(node, style);
}

/** Whether the element sets a font too small to read. Undefined if it inherits: children may set a real size. */
export function setsTinyFont(style: InlineStyle | undefined): boolean | undefined {
  return style?.has("font-size") ? pixels(style, "font-size") <= 1 : undefined;
}

/** Hidden for now, but shown by a click or as soon as the page's scripts run. */
export function isRevealable(node: Element, parent: Element, controlledIds: ReadonlySet<string>): boolean {
  const { id = "", role, hidden, class: classes = "" } = node.attrs;
  if (node.tag === "html" || node.tag === "body") return true;
  // WeChat hides the body of every article, and React the parts of a page that it streams.
  if (id === "js_content" || classes.includes("rich_media_content") || /^S:[\da-f]+$/.test(id)) return true;
  if (role === "tabpanel" || node.attrs.tabLabel || hidden === "until-found" || controlledIds.has(id)) return true;
  if (node.tag === "span" && !FOLDED.test(classes)) return false;
  if (role === "region" && node.attrs["aria-labelledby"] !== undefined) return true;
  return FOLDED.test(`${classes} ${id}`) || /(?:^|\s)tab(?:\s|$)/.test(classes) || classMatches(parent, FOLDING_PARENT);
}

const FOLDING_PARENT = /(?:^|\s)(?:tabs|tab-content|accordion(?:[-_]{1,2}item)?|faq[-_]{1,2}item|spoiler)(?:\s|$)/i;

/** Some sites hide the whole page until a script has run, to avoid a flash of unstyled content. */
export function looksLikeWholePage(node: Element): boolean {
  const isLandmark = ({ tag }: Element): boolean => tag === "main" || tag === "article" || tag === "h1";
  return isLandmark(node) || find(node, isLandmark) !== undefined;
}
