// Javadoc, Doxygen and rustdoc leave the shape of their summaries, titles and signatures to a style sheet.
import { isSignature } from "../markdown/entries.ts";
import {
  childElements,
  classMatches,
  collapseSpace,
  type Element,
  element,
  find,
  findAll,
  HEADINGS,
  hasText,
  isText,
  type Node,
  textNode,
  textOf,
} from "../tree.ts";
import { isShown, shownText } from "./labels.ts";

/** Doxygen lays a declaration out as a table, and Javadoc as running text. */
const PROTOTYPE = /^(?:memproto|member-signature|memberSignature|type-signature)$/;

const GENERATED =
  /-table|^(?:mem|type-signature|inherited-list|directory|headertitle|fragment|structfield|variant|rightside|out-of-band|sub-heading)/;

const withClass = (parent: Element, pattern: RegExp): Element[] =>
  findAll(parent, (node) => !isShown(node) || classMatches(node, pattern)).filter(isShown);
const codeOf = (text: string): Element => element("code", {}, [textNode(collapseSpace(text))]);

/** A summary is mostly links, and is kept all the same. Each row is a name and what is said of it. */
function summaryOf(rows: [name: Node[], about: Node[]][]): Element {
  const row = ([name, about]: [Node[], Node[]]): Element =>
    element("tr", {}, [element("th", {}, name), element("td", {}, about)]);
  return element("table", { isSummary: "" }, rows.map(row));
}

/** Javadoc's headers come first, and tell how many cells make a row. */
function tagGrid(grid: Element): void {
  const cells = childElements(grid);
  const width = cells.findIndex((cell) => !classMatches(cell, /\btable-header\b/));
  if (width < 2 || cells.length % width !== 0) return;
  const tagged = cells.map((cell, at) => ({ ...cell, tag: at < width ? "th" : "td" }));
  // With a link on each type, a signature would be five times as long.
  for (const code of tagged.flatMap(childElements).filter(({ tag }) => tag === "code"))
    Object.assign(code, codeOf(shownText(code)));
  const rows = Array.from({ length: cells.length / width }, (_, row) => tagged.slice(row * width, (row + 1) * width));
  Object.assign(
    grid,
    element(
      "table",
      { ...grid.attrs, isSummary: "" },
      rows.map((row) => element("tr", {}, row)),
    ),
  );
}

/** Javadoc names what a class inherits in one run of links, which would pass for a menu. */
function listInherited(list: Element): void {
  list.attrs.isSummary = "";
  for (const names of childElements(list).filter((node) => node.tag === "code" && isShown(node)))
    Object.assign(names, codeOf(shownText(names)));
}

function prototypeOf(node: Element): string {
  for (const label of withClass(node, /^mlabel\b/)) label.children.push(textNode(" "));
  return collapseSpace(shownText(node))
    .replace(/ ?\( ?/g, "(")
    .replace(/ ([),])/g, "$1");
}

/** Doxygen gives a member up to three rows, and a group of members one row as its title. */
function regroupMembers(table: Element): void {
  const parts: Element[] = [];
  let members: [Node[], Node[]][] = [];
  let template = "";
  const endGroup = (): void => {
    if (members.length > 0) parts.push(summaryOf(members));
    members = [];
  };
  for (const row of findAll(table, ({ tag }) => tag === "tr").filter(isShown)) {
    const cells = childElements(row);
    const text = cells.map(shownText).join(" ");
    if (withClass(row, /^memTemplParams/).length > 0) template = text;
    else if (classMatches(row, /^memitem/)) {
      const declaration = codeOf(`${template} ${text}`);
      const href = cells.at(-1)?.children.flatMap((node) => (isText(node) ? [] : (node.attrs.href ?? [])))[0];
      // A member that is described on this page needs no link.
      const name = href && !href.includes("#") ? element("a", { href }, [declaration]) : declaration;
      members.push([[element("a", { id: row.attrs.id ?? find(row, ({ attrs }) => !!attrs.id)?.attrs.id }), name], []]);
      template = "";
    } else if (classMatches(row, /^memdesc/)) {
      members.at(-1)?.[1].push(...(cells.at(-1)?.children.filter((node) => textOf(node) !== "More...") ?? []));
    } else if (hasText(row)) {
      endGroup();
      const title = find(row, ({ tag }) => HEADINGS.has(tag));
      parts.push(title ?? element("h3", {}, [textNode(text)]));
    }
  }
  endGroup();
  Object.assign(table, element("div", { isSummary: "" }, parts));
}

const isIndexRow = ({ attrs }: Element): boolean => /^row_[\d_]+$/.test(attrs.id ?? "");

/** Doxygen's index of classes or files is a tree, most of whose rows stay folded until a reader opens them. */
function unfoldIndex(table: Element): void {
  const rows = findAll(table, isIndexRow).map((row): [Node[], Node[]] => {
    const [entry, about] = childElements(row).filter(isShown);
    // Before the name come its indent, arrow and icon.
    return [entry?.children.filter(({ tag }) => tag !== "span") ?? [], about?.children ?? []];
  });
  Object.assign(table, summaryOf(rows));
}

function reshapeDoxygen(node: Element): void {
  if (node.tag === "table" && classMatches(node, /^memberdecls$/)) regroupMembers(node);
  else if (node.tag === "table" && classMatches(node, /^directory$/) && find(node, isIndexRow)) unfoldIndex(node);
  // A member's title has the rank of its group's.
  else if (node.tag === "h2" && classMatches(node, /^memtitle$/)) node.tag = "h3";
  else if (node.tag === "div" && classMatches(node, /^headertitle$/)) {
    const [title] = withClass(node, /^title$/);
    if (title)
      Object.assign(
        title,
        element(
          "h1",
          {},
          title.children.filter((child) => child.tag !== "div"),
        ),
      );
  } else if (node.tag === "div" && classMatches(node, /^fragment$/) && withClass(node, /^line$/).length > 0) {
    // After the lines come the tooltips of their links.
    const lines = withClass(node, /^line$/).flatMap((line) => [...(hasText(line) ? line.children : []), element("br")]);
    Object.assign(node, element("pre", node.attrs, lines));
  }
}

/** A module's items: names and descriptions by turns, in any of the three layouts that rustdoc has had. */
function tagItems(list: Element): void {
  const isName = (node: Element): boolean => node.tag === "dt" || classMatches(node, /^item-(?:left|name)\b/);
  const isAbout = (node: Element): boolean => node.tag === "dd" || classMatches(node, /\bdocblock-short\b/);
  const rows: [Node[], Node[]][] = [];
  for (const part of findAll(list, (node) => !isShown(node) || isName(node) || isAbout(node)).filter(isShown)) {
    if (isName(part)) rows.push([part.children, []]);
    else rows.at(-1)?.[1].push(...part.children);
  }
  if (rows.length > 0) Object.assign(list, summaryOf(rows));
}

function reshapeRustdoc(node: Element): void {
  if (node.tag === "section") {
    // The version that brought an entry stands before its signature, where it would count for the entry above.
    const signature = childElements(node).at(-1);
    if (signature && HEADINGS.has(signature.tag) && isSignature(signature))
      node.children = [signature, ...node.children.filter((child) => child !== signature)];
  } else if (classMatches(node, /^item-table\b/)) tagItems(node);
  else if (classMatches(node, /^(?:structfield|variant) (?:small-)?section-header$/))
    Object.assign(node, element("h3", { id: node.attrs.id, class: "code-header" }, node.children));
  else if (
    classMatches(node, /^(?:rightside|out-of-band|sub-heading)$/) &&
    withClass(node, /^src(?:link)?$/).length > 0
  ) {
    node.children = withClass(node, /^since\b/).flatMap((since) => [
      textNode(/^\d/.test(textOf(since)) ? "Since " : ""),
      since,
    ]);
  }
}

export function reshapeGenerated(node: Element): void {
  // What is hidden must keep the attributes that hide it.
  if (node.tag !== "section" && !(classMatches(node, GENERATED) && isShown(node))) return;
  if (node.tag === "div" && classMatches(node, /^(?:summary|details)-table\b/)) tagGrid(node);
  else if (node.tag === "div" && classMatches(node, /^inherited-list$/)) listInherited(node);
  else if (node.tag === "div" && classMatches(node, PROTOTYPE))
    Object.assign(node, element("pre", node.attrs, [textNode(prototypeOf(node))]));
  else {
    reshapeDoxygen(node);
    reshapeRustdoc(node);
  }
}
