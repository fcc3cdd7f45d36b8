import { childElements, classMatches, type Element, element, findAll, hasText, isText, type Node } from "../tree.ts";
import { asLabel, shownLabel } from "./labels.ts";

const ROW =
  /(?:^|[\s_-])(?:tabs|tab-?(?:list|bar|nav|buttons|labels|headers?|titles)|tabs?__?(?:nav|list|header|labels))(?:\s|$)/i;
const PANEL = /tabs?[-_]{0,2}(?:pane|panel|content|body)|tabbed-block/i;
const TAB_BUTTON = /(?:^|[\s_-])tabs?[-_]{0,2}(?:links?|button|btn)?(?:\s|$)/i;
const BARE_PANEL = /^(?:div|section|article|pre|figure)$/;
/** How far above the row of labels, and then how far down again, the panels may be. */
const REACH = 3;
const MAX_TABS = 50;
/** Each row of tabs looks through its neighbours, which must not take quadratic time. */
const MAX_SIBLINGS = 1000;

function isRadio(node: Node): boolean {
  return !isText(node) && node.attrs.type === "radio";
}

function isTab(node: Element): boolean {
  const { role, "data-toggle": toggle = node.attrs["data-bs-toggle"] } = node.attrs;
  const isRadioLabel = node.tag === "label" && (node.attrs.for !== undefined || node.children.some(isRadio));
  const isNamed = node.tag.endsWith("-tab") || (node.tag === "button" && classMatches(node, TAB_BUTTON));
  return role === "tab" || toggle === "tab" || toggle === "pill" || isRadioLabel || isNamed;
}

function mayBeTab(node: Node): boolean {
  if (isText(node)) return false;
  return isTab(node) || (node.children.length <= 3 && node.children.some((inner) => !isText(inner) && isTab(inner)));
}

function isPanel(node: Element): boolean {
  return node.attrs.role === "tabpanel" || node.tag.endsWith("tab-panel") || classMatches(node, PANEL);
}

function tabsIn(row: Element, isRow: boolean): Element[] {
  const children = childElements(row);
  const marked = children.flatMap((child) => {
    const [only, other] = child.tag === "li" || child.attrs.role === "presentation" ? childElements(child) : [];
    return isTab(child) ? [child] : only && !other && isTab(only) ? [only] : [];
  });
  if (marked.length > 0 || !isRow) return marked;
  // A row of links to other pages is a menu.
  const leaves = (child: Element): boolean =>
    [child, ...childElements(child)].some(({ attrs }) => /^(?!#|javascript:)./.test(attrs.href ?? ""));
  return children.filter((child) => !isPanel(child) && !leaves(child) && !childElements(child).some(isPanel));
}

/** A run of as many panels as there are tabs, among these elements or a little way inside the first of them. */
function panelsAmong(nodes: Element[], count: number, needsMark: boolean, reach = REACH): Element[] | undefined {
  const [marked, first] = [nodes.filter(isPanel), nodes.find((node) => isPanel(node) || hasText(node))];
  if (marked.length === count) return marked;
  if (!needsMark && nodes.length === count && nodes.every(({ tag }) => BARE_PANEL.test(tag))) return nodes;
  return first && reach > 0 ? panelsAmong(childElements(first), count, needsMark, reach - 1) : undefined;
}

function panelsByOrder(tabs: Element[], path: Element[], isBoxed = false): Element[] | undefined {
  // With radio buttons a style sheet picks the panel by its position, so it needs no mark. A form has labels too.
  const elementsOf = (node: Element | undefined): Element[] =>
    node && node.children.length <= MAX_SIBLINGS ? childElements(node) : [];
  const hasRadios = [...path.slice(-2), tabs[0]].some((node) => elementsOf(node).some(isRadio));
  if (tabs[0]?.tag === "label" && !hasRadios) return undefined;
  const needsMark = !(hasRadios || isBoxed) || path.slice(-3).some(({ tag }) => tag === "form" || tag === "fieldset");
  for (let up = 0; up <= REACH; up++) {
    const [parent, passed] = [path.at(-1 - up), up === 0 ? tabs[0] : path.at(-up)];
    const siblings = elementsOf(parent);
    const start = passed ? siblings.indexOf(passed) : -1;
    const after = siblings
      .slice(start + 1, start + 1 + 3 * MAX_TABS)
      .filter((node) => node.tag !== "input" && !tabs.includes(node));
    const panels = start < 0 ? undefined : panelsAmong(after, tabs.length, needsMark || up > 1);
    if (panels) return panels;
  }
  return undefined;
}

/** Finds the panel that a tab names, or that names the tab. */
export type PanelFinder = (tab: Element) => Element | undefined;

export function panelFinder(root: Element): PanelFinder {
  let named: Map<string, Element | undefined> | undefined;
  const collect = (parent: Element, into: Map<string, Element | undefined>): typeof into => {
    for (const panel of findAll(parent, (node) => node.attrs.id !== undefined || isPanel(node))) {
      const { id, "aria-labelledby": tab } = panel.attrs;
      // An id that several panels share names none of them.
      for (const key of [id && `#${id}`, isPanel(panel) && tab])
        if (key) into.set(key, into.has(key) ? undefined : panel);
      collect(panel, into);
    }
    return into;
  };
  return ({ attrs }) => {
    named ??= collect(root, new Map());
    const controlled = attrs["aria-controls"] && `#${attrs["aria-controls"]}`;
    const linked = [attrs["data-bs-target"], attrs["data-target"], attrs.href, attrs.id].map((key) =>
      named?.get(key ?? ""),
    );
    // A row of links may lead to the sections of the page.
    return named.get(controlled ?? "") ?? linked.find((panel) => panel && isPanel(panel));
  };
}

/** If the last element of `path` is a row of tabs, moves the text of each into its own panel's `tabLabel`. */
export function markTabs(row: Element, path: Element[], panelOf: PanelFinder): void {
  // Some sites leave it to a script to build the row from the panels.
  const stated = row.attrs["data-title"] ?? row.attrs["data-label"];
  if (stated && isPanel(row)) row.attrs.tabLabel ??= asLabel(stated);
  if (row.children.length < 2 || row.children.length > 6 * MAX_TABS) return;
  // jQuery UI marks only the box around the list and its panels.
  const box = row.tag === "ul" ? path.at(-2) : undefined;
  const isBoxed = box !== undefined && ROW.test(`${box.attrs.id} ${box.attrs.class}`);
  const isRow = isBoxed || classMatches(row, ROW);
  if (!isRow && !row.children.some(mayBeTab)) return;
  const tabs = tabsIn(row, isRow);
  if (tabs.length < 2 || tabs.length > MAX_TABS) return;
  const named = tabs.map(panelOf);
  const selected = tabs.filter((tab) => tab.attrs["aria-selected"] === "true");
  // Some sites swap the content of one panel.
  const isNamed = named.some(Boolean) && named.every((panel, at) => !panel || named.indexOf(panel) === at);
  const panels = isNamed ? named : panelsByOrder(tabs, path, isBoxed);
  // Some sites send only the open panel.
  const [open] = panels || selected.length !== 1 ? [] : (panelsByOrder(selected, path) ?? []);
  tabs.forEach((tab, at) => {
    const [panel, label] = [panels?.[at] ?? (tab === selected[0] ? open : undefined), shownLabel(tab)];
    if (panel && label) panel.attrs.tabLabel = label;
    // Beside the open panel, the name of a missing one would pass for its label.
    else if (!open) return;
    Object.assign(tab, element("span", { "aria-controls": tab.attrs["aria-controls"] }));
  });
}
