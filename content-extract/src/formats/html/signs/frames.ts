import { isHidden, parseStyle } from "../clean/hidden.ts";
import { FRAME_TAGS, frameSource, holdsDocument, isPlayer } from "../clean/media.ts";
import type { Element } from "../tree.ts";
import { isFurniture, namesOf, walk } from "./surroundings.ts";

/** Frames that serve the page: advertisements, counters, buttons, forms and maps. */
const WIDGET =
  /(?:^|[^a-z])(?:ads?|adv|advert\w*|adserver|safeframe|banner|doubleclick|googlesyndication|googletagmanager|analytics|track(?:er|ing)|pixel|(?:re|h)?captcha|challenges|consent|cookies?|chat|comments?|disqus|giscus|utteranc|share|like|plugins|widgets?|newsletter|subscribe|login|signin|maps?|openstreetmap)(?![a-z])|\.(?:swf|svg|png|jpe?g|gif|mp[34]|wav|mid)(?![a-z])/i;
const MENU = /nav|menu|toc|left|top|head|foot|side|banner/i;
const MAIN = /main|content|body|right|text|class/i;
const MAX_FRAMES_SEEN = 100;
const SMALL_PIXELS = 200;
const LARGE_PIXELS = 400;

export interface Frame {
  source: string;
  /** It holds a whole document, or fills much of the window, or the page does not say. */
  size: "document" | "large" | "unknown";
  /** Its address sounds like one, as that of a guide to logging in does too. */
  isWidget: boolean;
}

/** Roughly, in pixels of a laptop's window. NaN if the page does not say. */
function sizeOf({ attrs }: Element, side: "width" | "height"): number {
  const style = parseStyle(attrs.style ?? "");
  const size = style.get(side) ?? style.get(`min-${side}`) ?? attrs[side] ?? "";
  return Number.parseFloat(size) * (/(?:%|v[hw])$/.test(size) ? 8 : size.endsWith("em") ? 16 : 1);
}

function isUnseen(node: Element): boolean {
  const isShut = node.tag === "dialog" || (node.tag !== "body" && isHidden(node, parseStyle(node.attrs.style ?? "")));
  return isShut || isFurniture(node);
}

/** The frames that may hold the page's content, likeliest first. */
export function findFrames(root: Element): Frame[] {
  const found: (Frame & { rank: number })[] = [];
  let seen = 0;
  walk(root, (node, path) => {
    if (seen > MAX_FRAMES_SEEN) return false;
    if (!FRAME_TAGS.has(node.tag)) return node.tag !== "noscript" && node.tag !== "template" && node.tag !== "svg";
    seen++;
    const source = frameSource(node);
    if (!source || isPlayer(node) || [...path, node].some(isUnseen)) return true;
    const ownNames = `${namesOf(node)} ${node.attrs.name ?? ""}`;
    const names = `${ownNames} ${source.slice(0, 300)}`;
    const isWhole = node.tag === "frame" || holdsDocument(node);
    const isSmall = sizeOf(node, "width") < SMALL_PIXELS || sizeOf(node, "height") < SMALL_PIXELS;
    const size = isWhole ? "document" : sizeOf(node, "height") >= LARGE_PIXELS ? "large" : "unknown";
    const isWidget = !isWhole && WIDGET.test(names);
    if (!isWhole && (isSmall || WIDGET.test(ownNames) || (isWidget && size !== "large"))) return true;
    const rank = Number(holdsDocument(node)) + Number(MAIN.test(names)) - Number(MENU.test(names));
    found.push({ source, size, isWidget, rank });
    return false;
  });
  return found.sort((a, b) => b.rank - a.rank);
}
