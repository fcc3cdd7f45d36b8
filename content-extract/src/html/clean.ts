import { type Element, isText, textOf, wordSet } from "./tree.ts";

const NOT_TEXT = wordSet("head title script style svg template noscript iframe select textarea input");

export function cleanTree(root: Element): number {
  let hiddenChars = 0;
  root.children = root.children.filter((child) => {
    if (isText(child)) return true;
    if (NOT_TEXT.has(child.tag)) return false;
    if (child.attrs.hidden !== undefined || /display:\s*none/.test(child.attrs.style ?? "")) {
      hiddenChars += textOf(child).trim().length;
      return false;
    }
    hiddenChars += cleanTree(child);
    return true;
  });
  return hiddenChars;
}
