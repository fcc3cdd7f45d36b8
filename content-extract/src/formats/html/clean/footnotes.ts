import { BLOCK_TAGS, classMatches, type Element, findAll, isText, textOf, wordSet } from "../tree.ts";

const NOTE_TAGS = wordSet("li p div aside dd");
const NOTE_ID = /^_?(?:user-content-)?(?:fn|ftn|footnote|note|endnote|cite_note)/i;
const LABEL = /^[[(]?([\p{L}\p{N}*†‡][\p{L}\p{N} ]{0,9})[\])]?$/u;
const BACKLINK = /backref|backlink|footnote-back|reversefootnote|footnote-return|^label$/;

interface Place {
  node: Element;
  parent: Element;
}

interface Survey {
  /** Links within the page whose text could be a footnote's mark. */
  marks: (Place & { label: string; target: string })[];
  /** For each id, the block that it names or that begins with it. */
  targets: Map<string, Place>;
}

function survey(parent: Element, opened: Place | undefined, found: Survey): void {
  let opening = opened;
  for (const node of parent.children) {
    if (isText(node)) {
      if (opening && node.text.trim()) opening = undefined;
      continue;
    }
    const place = BLOCK_TAGS.has(node.tag) ? { node, parent } : opening;
    const id = node.attrs.id ?? node.attrs.name;
    if (id && place && !found.targets.has(id)) found.targets.set(id, place);
    const target = node.tag === "a" && node.attrs.href?.includes("#") && node.attrs.href.split("#")[1];
    // A mark follows some text. The same shape at the start of a block is a note's link back.
    if (target && !opening) {
      const isRaised = parent.tag === "sup" || node.children.some((child) => child.tag === "sup");
      const isNamed = node.attrs.role === "doc-noteref" || classMatches(node, /footnote/) || NOTE_ID.test(target);
      const label = isRaised || isNamed ? LABEL.exec(textOf(node).trim())?.[1] : undefined;
      if (label) found.marks.push({ node, parent, label: label.replaceAll(" ", "-"), target });
    }
    if (node.children.length === 0) continue;
    survey(node, place, found);
    opening = undefined;
  }
}

function removeBacklinks(note: Element, label: string): void {
  const isBacklink = (node: Element): boolean => {
    if (classMatches(node, BACKLINK) || node.attrs.role === "doc-backlink") return true;
    if (node.tag !== "a" || !node.attrs.href?.includes("#")) return false;
    const text = textOf(node).trim();
    return /^[↩↑^⤴]/.test(text) || LABEL.exec(text)?.[1] === label;
  };
  for (const backlink of findAll(note, isBacklink)) backlink.children = [];
}

/** Turns footnote marks into `#footnote-reference` elements and their notes into `#footnote` elements, in place. */
export function linkFootnotes(root: Element): void {
  const found: Survey = { marks: [], targets: new Map() };
  survey(root, undefined, found);
  const labels = new Set<string>();
  for (const { node, parent, label, target } of found.marks) {
    const place = found.targets.get(target);
    if (!place || node.children.length === 0) continue;
    const note = place.node;
    if (NOTE_TAGS.has(note.tag)) {
      const unique = labels.has(label) ? `${label}-${labels.size}` : label;
      labels.add(unique);
      removeBacklinks(note, label);
      Object.assign(note, { tag: "#footnote", attrs: { label: unique, id: note.attrs.id } });
      if (place.parent.tag === "ol" || place.parent.tag === "ul") place.parent.tag = "div";
    }
    if (note.tag !== "#footnote") continue;
    Object.assign(node, { tag: "#footnote-reference", attrs: { label: note.attrs.label }, children: [] });
    if (parent.tag === "sup") parent.tag = "span";
  }
}
