import { DomUtils, parseDocument } from "htmlparser2";
import { type ApiReply, replyFailure } from "../../../shared/net/api-reply.ts";

export type XmlElement = ReturnType<typeof DomUtils.getElementsByTagName>[number];

export const ACCEPT_XML = { accept: "application/atom+xml, application/rss+xml, application/xml, text/xml" };

/** The `item` elements of a whole XML document whose root is `root`. Anything else is a failure, never an empty list. */
export function xmlItems(reply: ApiReply, root: string, item: string): XmlElement[] {
  const document = parseDocument(reply.text, { xmlMode: true });
  const top = DomUtils.findOne(() => true, document.children, false);
  if (top?.name !== root) throw replyFailure("bad_reply", reply, { says: "something other than its XML" });
  if (top.children.length > 0 && !reply.text.includes(`</${root}>`)) {
    throw replyFailure("bad_reply", reply, { says: "cut-off XML" });
  }
  return elementsOf(top, item);
}

export function elementsOf(parent: XmlElement, name: string): XmlElement[] {
  return DomUtils.getElementsByTagName(name, parent.children);
}

/** The text of each descendant of that name, with its white space collapsed. */
export function textsOf(parent: XmlElement, name: string): string[] {
  return elementsOf(parent, name).map((element) => DomUtils.textContent(element).replace(/\s+/g, " ").trim());
}

export function textOf(parent: XmlElement, name: string): string | undefined {
  return textsOf(parent, name)[0] || undefined;
}
