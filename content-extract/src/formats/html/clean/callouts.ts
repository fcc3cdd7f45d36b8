import {
  classMatches,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  hasText,
  isText,
  textOf,
  wordSet,
} from "../tree.ts";
import { asLabel, shownLabel } from "./labels.ts";

const KINDS = "note|tip|hint|important|warning|caution|danger|attention|info|error|seealso|deprecated";
/** Words that only a callout has in its class. */
const FAMILY =
  /(?:^|\s)(?:(?:theme-)?admonition(?:block)?|(?:bd-)?callout|markdown-alert|custom-block|notecard|starlight-aside)(?:\s|$)/;
/** These are everyday class names too, so they count only with a title. */
const BARE = new RegExp(`(?:^|\\s)(?:${KINDS.replace("|info|error", "")}|alert)(?:\\s|$)`, "i");
const KIND = new RegExp(`(?:^|[\\s_-])(${KINDS})(?:\\s|$)`, "i");
const TITLE = /title|heading|label|(?:^|[\s_-])(?:icon|header)(?:\s|$)/i;
const HOLDERS = wordSet("div aside section blockquote details");
/** A longer one is a part of the page that happens to have such a class. */
const MAX_CALLOUT_CHARS = 5000;

/** The title, if the text starts with one. */
function titleIn(parent: Element): Element | undefined {
  const first = parent.children.find((node) => node.tag !== "svg" && hasText(node));
  if (!first || isText(first)) return undefined;
  const isTitle =
    HEADINGS.has(first.tag) || first.tag === "th" || first.tag === "summary" || classMatches(first, TITLE);
  return isTitle && first.tag !== "h1" && shownLabel(first) ? first : titleIn(first);
}

/** AsciiDoc and DocBook set the icon and the title beside the text, in a table. */
function cellsIn({ children }: Element): Element[] {
  const [only, other] = children.filter(hasText);
  if (!only || other || isText(only) || only.tag !== "table") return [];
  const cells = findAll(only, ({ tag }) => tag === "td" || tag === "th");
  return cells.length <= 3 && cells.slice(0, -1).every((cell) => textOf(cell).trim().length < 40) ? cells : [];
}

function kindOf({ attrs }: Element): string {
  const kind = KIND.exec(
    `${attrs.class} ${attrs["data-callout"] ?? attrs["data-callout-type"] ?? attrs["data-type"]}`,
  )?.[1];
  return kind ? kind.charAt(0).toUpperCase() + kind.slice(1).replace("eealso", "ee also") : "";
}

/**
 * Moves the title of a Note or Warning box into `calloutLabel`. As a heading it would own all the text after the box,
 * and as a short line it might be dropped.
 */
export function markCallout(node: Element): void {
  if (!HOLDERS.has(node.tag) || node.attrs.calloutLabel !== undefined) return;
  const isCertain =
    (classMatches(node, FAMILY) && (kindOf(node) !== "" || classMatches(node, /admonition/))) ||
    node.attrs.role === "note";
  if (!isCertain && !classMatches(node, BARE)) return;
  const text = textOf(node).trim();
  if (text.length > MAX_CALLOUT_CHARS) return;
  const [title, cells] = [titleIn(node), cellsIn(node)];
  if (title && textOf(title).trim() === text) return;
  if (
    find(node, (inner) => HEADINGS.has(inner.tag) && inner !== title && !(title && find(title, (own) => own === inner)))
  )
    return;
  const icon =
    cells[0] && cells.length > 1 ? find(cells[0], ({ attrs }) => (attrs.title ?? attrs.alt) !== undefined) : undefined;
  const stated = title ? shownLabel(title) : asLabel(icon?.attrs.title ?? icon?.attrs.alt ?? "");
  const kind = isCertain || /warning|caution|danger/.test(node.attrs.class ?? "") ? kindOf(node) : "";
  if (!stated && !kind) return;
  if (title) Object.assign(title, element("a", { id: title.attrs.id }));
  node.children = cells.at(-1)?.children ?? node.children;
  node.attrs.calloutLabel = stated || (text.toLowerCase().startsWith(kind.toLowerCase()) ? "" : kind);
}
