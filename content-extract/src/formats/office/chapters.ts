import { posix } from "node:path";
import { type Additions, sectionStart } from "./additions.ts";
import type { OfficePackage } from "./package.ts";

/** Marks where each chapter of an EPUB starts, which shows if one was not read. */
export function prepareBook(pack: OfficePackage, { sections }: Additions): void {
  const book = pack.names.find((name) => name.endsWith(".opf")) ?? "";
  const $ = pack.xml(book);
  const files = new Map(
    $("item, opf\\:item")
      .toArray()
      .map(({ attribs }) => [attribs.id, attribs]),
  );
  for (const { attribs } of $("itemref, opf\\:itemref")) {
    const { href = "", "media-type": type = "html" } = files.get(attribs.idref) ?? {};
    if (!type.includes("html")) continue;
    const path = posix.join(posix.dirname(book), href);
    const name =
      pack.names.find((part) => part === path || encodeURI(part) === encodeURI(path).replaceAll("%25", "%")) ?? path;
    const start = sectionStart(sections.push({ name: href || attribs.idref, comments: [] }));
    pack.edit(name, (xml) =>
      xml
        .replace(/<body\b[^>]*(?<!\/)>/i, `$&<p>${start}</p>`)
        .replace(/<body\b[^>]*\/>/i, `<body><p>${start}</p></body>`),
    );
  }
}
