import { posix } from "node:path";
import { decodeXML } from "entities";
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";
import { writeGrid } from "../grid.ts";
import { htmlToMarkdown } from "../html/fragment.ts";
import { type Additions, addRunning, type MarginComment, sectionStart, shifted } from "./additions.ts";
import { type OfficePackage, parseXml } from "./package.ts";
import { noteShowings } from "./pictures.ts";
import { plainNumber } from "./sheet-cells.ts";

const ANNOTATION = /<(office(?:ooo)?:annotation)[ >].*?<\/\1>/gs;
const OBJECT = /<draw:object [^>]*?xlink:href="([^"]+)"[^>]*?(?:\/>|>.*?<\/draw:object>)(?:<draw:image [^>]*\/>)?/gs;
/** A cell up to the end of its text, if that is only its number, perhaps rounded and grouped. "00501" is more. */
const ROUNDED_CELL =
  /(<table:table-cell [^<>]*?office:value-type="float" office:value="([-\d.E+]+)"[^<>]*><text:p>)[-(]?(?!0\d)\d+(?:[,.'\s]\d+){0,6}\)?(?=<\/text:p>)/g;

/** anydoc would run a comment, with its author and date, into the sentence. */
function takeComments(xml: string, comments: MarginComment[]): string {
  return xml.replace(ANNOTATION, (annotation: string, _tag, at: number) => {
    const $ = parseXml(annotation);
    const after = xml.slice(at + annotation.length, at + annotation.length + 2000);
    // The words that it spans, or those of its cell.
    const range = (/^(.*?)<office:annotation-end/s.exec(after) ?? /^(<text:p>.*?)<\/text:p>/s.exec(after))?.[1];
    comments.push({
      author: $("dc\\:creator").text(),
      on: range?.includes("<office:annotation ") ? undefined : decodeXML(range?.replace(/<[^>]*>/g, "") ?? ""),
      text: $("text\\:p")
        .toArray()
        .map((line) => $(line).text())
        .join(" "),
    });
    return "";
  });
}

/** A chart as its title and figures, or a formula. Each is a document of its own in the package. */
function objectOf(pack: OfficePackage, href: string, withFigures: boolean): string {
  const name = posix.join(decodeXML(href), "content.xml");
  const $ = pack.xml(name);
  if ($("math").length > 0)
    return htmlToMarkdown($.xml($("math")), { url: "" })
      .replaceAll("$$", "$")
      .replace(/\s+/g, " ");
  if ($("chart\\:chart").length === 0) return "";
  const rows = $("table\\:table-row")
    .toArray()
    .map((row) =>
      $(row)
        .children()
        .toArray()
        .map((cell) => $(cell).children("text\\:p").text()),
    );
  const title = `Chart: ${inline($("chart\\:chart > chart\\:title").text()) || "untitled"}`;
  return withFigures ? `\n\n${paragraphs(title, writeGrid({ rows }))}\n\n` : title;
}

function mendText(xml: string, additions: Additions): string {
  const styles = new Map(
    Array.from(
      xml.matchAll(/<style:style style:name="([^"]+)"([^>]*(?:\/>|>.*?<\/style:style>))/gs),
      ([, name, rest = ""]) => [name, rest],
    ),
  );
  return xml
    .replace(/(<text:span text:style-name="([^"]+)">)([^<]+)/g, (whole, tag: string, style: string, text: string) => {
      const rules = styles.get(style) ?? "";
      if (rules.includes('text:display="none"')) return tag;
      const position = /style:text-position="(sub|-|super|[1-9])/.exec(rules)?.[1];
      return position ? tag + shifted(additions, position === "sub" || position === "-" ? "sub" : "sup", text) : whole;
    })
    .replace(
      /<text:p text:style-name="([^"]+)">((?:(?!<text:p[ >]).)*?)<\/text:p>/gs,
      (whole, style: string, text: string) =>
        style === "Title" || styles.get(style)?.includes('parent-style-name="Title"')
          ? `<text:h text:outline-level="1">${text}</text:h>`
          : whole,
    );
}

export function prepareOpenDocument(pack: OfficePackage, additions: Additions, kind: string): void {
  const withObjects = (xml: string): string =>
    xml.replace(OBJECT, (object, href: string) => {
      const markdown = objectOf(pack, href, true);
      return markdown ? `<draw:text-box><text:p>${additions.token(markdown)}</text:p></draw:text-box>` : object;
    });
  const asSection = (xml: string): string => {
    const comments: MarginComment[] = [];
    const bare = takeComments(xml, comments);
    if (kind === "ods") {
      const asides = Array.from(xml.matchAll(OBJECT), ([, href = ""]) => objectOf(pack, href, false));
      additions.sections.push({
        name: decodeXML(/table:name="([^"]*)"/.exec(xml)?.[1] ?? ""),
        asides,
        comments,
        hasCells: /<text:p[ >][^<]/.test(bare),
      });
      return bare.replace(ROUNDED_CELL, (_, cell: string, value: string) => cell + plainNumber(value));
    }
    // As a title, since anydoc puts those first.
    const start = `<draw:frame presentation:class="title"><draw:text-box><text:p>${sectionStart(additions.sections.push({ comments }))}</text:p></draw:text-box></draw:frame>`;
    return withObjects(bare).replace(/^<draw:page [^>]*?(\/?)>/, (tag, isEmpty) =>
      isEmpty ? `${tag.slice(0, -2)}>${start}</draw:page>` : tag + start,
    );
  };
  noteShowings(pack, "content.xml", additions.showings);
  const $ = pack.xml(kind === "odt" ? "styles.xml" : "");
  $("text\\:page-number, text\\:page-count").remove();
  $("text\\:tab, text\\:s").replaceWith(" ");
  for (const part of $("style\\:master-page").children()) {
    const text = $(part)
      .find("text\\:p")
      .toArray()
      .map((line) => $(line).text())
      .join(" ");
    addRunning(part.name.includes("header") ? additions.headers : additions.footers, text);
  }
  pack.edit("content.xml", (whole) => {
    const xml = mendText(whole, additions);
    if (kind === "odt") return withObjects(takeComments(xml, additions.comments));
    const [head, ...sections] = xml.split(kind === "ods" ? /(?=<table:table )/ : /(?=<draw:page )/);
    return head + sections.map(asSection).join("");
  });
}
