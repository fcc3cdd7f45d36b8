import {
  childElements,
  classMatches,
  type Element,
  find,
  hasText,
  isElement,
  isText,
  textNode,
  textOf,
} from "../tree.ts";
import { asLabel, ICON_FONT, shownLabel, shownText } from "./labels.ts";

const TICK = /(?:^|[\s_/#:-])(?:check(?:mark)?|tick|done|yes|ok)(?:$|[\s_.-])/i;
const CROSS =
  /(?:^|[\s_/#:-])(?:(?<!(?:overflow|scroll|flip|repeat|border|gap|space|divide)-)x|xmark|times|cross|close|cancel|ban|no)(?:$|[\s_.](?!\d)|-(?:circle|lg|mark|square|solid|fill|icon))/i;
const DASH = /(?:^|[\s_/#:-])(?:minus|dash|remove)(?:$|[\s_.-])/i;
const SAYS_WHETHER =
  /^(?:(?:not |un)?(?:included|available|supported)|excluded|yes|no|不?(?:支持|包含))\b:?$|^不?(?:支持|包含)$/i;
/** The words behind an icon are unseen, so there is room for a few and no more. */
const MAX_ICON_CHARS = 80;
const GLYPH = /^[^\p{L}\p{N}]{1,2}$/u;
const MAX_ICON_PIXELS = 48;

/** What a screen reader says. */
function spokenLabel(node: Element): string {
  const { "aria-label": label, alt, title, "data-tooltip": tooltip } = node.attrs;
  if (node.tag === "style" || node.tag === "script" || classMatches(node, ICON_FONT))
    return asLabel(label ?? title ?? "");
  const inner = (): string => {
    const texts = node.children.map((child) => (isText(child) ? child.text.trim() : spokenLabel(child)));
    return texts.find((text) => text && !GLYPH.test(text)) ?? texts.find(Boolean) ?? "";
  };
  return asLabel(label || alt || inner() || title || tooltip || "");
}

/** A tick or a cross, going by the name that an icon set gives the picture. */
function drawnMark(node: Element): string {
  const { tag, attrs } = node;
  if (tag === "input")
    return attrs.type === "checkbox" && attrs.disabled !== undefined ? (attrs.checked === undefined ? "✗" : "✓") : "";
  const ligature = classMatches(node, ICON_FONT) ? textOf(node).trim() : "";
  const file = attrs.src?.slice(attrs.src.lastIndexOf("/") + 1);
  const names = [attrs.class, attrs["data-icon"], tag === "use" && (attrs.href ?? attrs["xlink:href"]), file, ligature];
  const name = names.filter(Boolean).join(" ").slice(0, 300);
  if (tag === "a" || tag === "button") return "";
  if (CROSS.test(name)) return "✗";
  if (DASH.test(name)) return "–";
  return TICK.test(name) && !/form-check|check-?box/.test(name)
    ? "✓"
    : (childElements(node).map(drawnMark).find(Boolean) ?? "");
}

function isPicture(node: Element): boolean {
  if (node.tag !== "img")
    return node.tag === "button" || node.tag === "select" || node.tag === "table" || node.tag === "math";
  const isSmall = Number(node.attrs.width || Number.NaN) <= MAX_ICON_PIXELS;
  return !(
    drawnMark(node) ||
    SAYS_WHETHER.test(node.attrs.alt ?? "") ||
    (isSmall && /icon/i.test(`${node.attrs.class} ${node.attrs.src}`))
  );
}

/** Gives a table cell that shows only an icon the icon's meaning. */
export function labelCell(cell: Element): void {
  if (cell.children.some((child) => isText(child) && hasText(child))) return;
  if (textOf(cell).trim().length > 2 * MAX_ICON_CHARS) return;
  const shown = shownLabel(cell);
  // Too many words for a label are not none.
  if (!shown && shownText(cell).trim() !== "") return;
  const spoken = !shown || GLYPH.test(shown) ? spokenLabel(cell) : "";
  // These words hold wherever they stand: in a button, in a link, or behind a glyph.
  const stated = shown
    ? spoken !== shown && spoken.length <= MAX_ICON_CHARS && spoken
    : SAYS_WHETHER.test(spoken) && spoken;
  const named = cell.children.some(isElement) ? undefined : /^(?:yes|no)$/.exec(cell.attrs.class ?? "")?.[0];
  if (stated || named) cell.children = [textNode(stated || named || "")];
  if (shown || stated || named || find(cell, isPicture)) return;
  const label = (spoken.length <= MAX_ICON_CHARS && spoken) || childElements(cell).map(drawnMark).find(Boolean);
  const isDrawn = find(
    cell,
    (node) => ["svg", "i", "img", "input"].includes(node.tag) || node.attrs.class !== undefined,
  );
  if (
    label &&
    (isDrawn || cell.attrs["aria-label"]) &&
    !find(cell, ({ attrs }) => attrs.href !== undefined && !attrs.href.includes("#"))
  )
    cell.children = [textNode(label)];
}

/** In a list of features, a cross before an item reverses its meaning. */
export function labelItem(item: Element): void {
  const leading: Element[] = [];
  for (const child of item.children) {
    if (
      isText(child)
        ? hasText(child)
        : child.tag === "a" || shownLabel(child) || textOf(child).length > 2 * MAX_ICON_CHARS
    )
      break;
    if (!isText(child)) leading.push(child);
  }
  if (leading.length === 0 || !shownLabel(item)) return;
  const spoken = leading.map(spokenLabel).find((label) => SAYS_WHETHER.test(label));
  const label = spoken ? `${spoken.replace(":", "")}:` : leading.map(drawnMark).find((mark) => mark === "✗");
  const icons = new Set<unknown>(leading);
  if (label) item.children = [textNode(`${label} `), ...item.children.filter((child) => !icons.has(child))];
}
