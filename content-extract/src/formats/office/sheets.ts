import { escapeUTF8 } from "entities";
import { inline, paragraphs } from "../../../../shared/output/markdown.ts";
import { writeSheet } from "../sheet.ts";
import { type Additions, type Comment, renderComments } from "./additions.ts";
import { type Show, showOf } from "./number-formats.ts";
import { mainPart, type Package } from "./package.ts";

/** A program that writes a formula often leaves its value to Excel. */
const UNCOMPUTED = ["</f><v/>", "</f><v />", "</f><v></v>", "</f></c>"];
/** A cell with a style and a number: its tag's prefix, its attributes, its style and its value. */
const STYLED_NUMBER =
  /<(\w+:|)c( (?![^>]*\bt="[^n])[^>]*?\bs="(\d+)"[^>]*)(?<!\/)>\s*(?:<\1f\b[^>]*>(?:[^<]*<\/\1f>)?\s*)?<\1v>([-+.\deE]+)<\/\1v>/g;

/** Charts, by their titles, and text boxes. A chart's figures are in the cells. */
function asidesOf(pack: Package, drawing: string): string[] {
  const linesOf = (name: string, holder: string): string[] => {
    const $ = pack.xml(name);
    return $(holder)
      .toArray()
      .map((box) =>
        inline(
          $(box)
            .find("a\\:p, c\\:v")
            .toArray()
            .map((line) => $(line).text())
            .join(" "),
        ),
      );
  };
  const charts = pack.related(drawing).filter(({ type }) => type === "chart");
  return [
    ...linesOf(drawing, "xdr\\:txBody").flatMap((text) => (text ? `Text box: ${text}` : [])),
    ...charts.map(({ name }) => `Chart: ${linesOf(name, "c\\:title, title").filter(Boolean).join("; ") || "untitled"}`),
  ];
}

function commentsOf(
  pack: Package,
  parts: ReturnType<Package["related"]>,
  people: ReadonlyMap<string | undefined, string | undefined>,
): Comment[] {
  const [threads, old] = ["threadedComment", "comments"].map((kind) =>
    pack.xml(parts.find(({ type }) => type === kind)?.name ?? ""),
  );
  if (!threads || !old) return [];
  const threaded = threads("threadedComment")
    .toArray()
    .map((comment) => ({
      author: people.get(comment.attribs.personId),
      on: comment.attribs.ref,
      text: threads(comment).children("text").text(),
    }));
  const authors = old("author")
    .toArray()
    .map((author) => old(author).text());
  const plain = old("comment")
    .toArray()
    .map((comment) => ({
      author: authors[Number(comment.attribs.authorId)],
      on: comment.attribs.ref,
      text: old(comment).find("t").text(),
    }));
  // Each thread has a stand-in of the old kind, for older versions.
  return [...plain.filter(({ on }) => !threaded.some((comment) => comment.on === on)), ...threaded];
}

/** For each style of cell, how it shows a number. */
function showsOf(pack: Package, workbook: string): (Show | undefined)[] {
  const $ = pack.xml(pack.related(workbook).find(({ type }) => type === "styles")?.name ?? "");
  const formats = $("numFmts, x\\:numFmts").children().toArray();
  const codes = new Map(formats.map(({ attribs }) => [Number(attribs.numFmtId), attribs.formatCode ?? ""]));
  const startsIn1904 = /\bdate1904="(?:1|true)"/.test(pack.text(workbook));
  const styles = $("cellXfs, x\\:cellXfs").children().toArray();
  return styles.map(({ attribs }) => showOf(Number(attribs.numFmtId), codes, startsIn1904));
}

function withNumbersShown(sheet: string, shows: readonly (Show | undefined)[]): string {
  return sheet.replace(STYLED_NUMBER, (cell, x: string, attributes: string, style: string, value: string) => {
    const text = shows[Number(style)]?.(Number(value));
    if (!text) return cell;
    return `<${x}c${attributes.replace(' t="n"', "")} t="str"><${x}v>${escapeUTF8(text)}</${x}v>`;
  });
}

export function prepareExcel(pack: Package, { sections, notes }: Additions): void {
  const workbook = mainPart(pack);
  if (!workbook.endsWith(".xml")) return;
  const related = pack.related(workbook);
  const persons = pack
    .xml(related.find(({ type }) => type === "person")?.name ?? "")("person")
    .toArray();
  const people = new Map(persons.map(({ attribs }) => [attribs.id, attribs.displayName]));
  const shows = showsOf(pack, workbook);
  let isUncomputed = false;
  for (const { attribs } of pack.xml(workbook)("sheet, x\\:sheet")) {
    const sheet = related.find(({ id }) => id === attribs["r:id"])?.name ?? "";
    const parts = pack.related(sheet);
    isUncomputed ||= UNCOMPUTED.some((sign) => pack.bytes(sheet).includes(sign));
    if (shows.some(Boolean)) pack.edit(sheet, (xml) => withNumbersShown(xml, shows));
    sections.push({
      name: attribs.name,
      hidden: /hidden/i.test(attribs.state ?? ""),
      asides: parts.flatMap(({ type, name }) => (type === "drawing" ? asidesOf(pack, name) : [])),
      comments: commentsOf(pack, parts, people),
    });
  }
  if (isUncomputed)
    notes.push("Some formulas have no saved value, and read as empty cells. Saving it from Excel computes them.");
}

/** anydoc's table of a whole sheet, with its titles taken out and its real header on top. */
function tidied(table: string): string {
  const lines = table.split("\n").filter(Boolean);
  if (!lines.every((line) => line.startsWith("|"))) return table.trim();
  const rows = lines.toSpliced(1, 1).map((line) => line.slice(2, -2).split(" | "));
  return writeSheet({ rows }).replaceAll("\\\\|", "\\|");
}

/** A section for each sheet. anydoc names none where there is one, and leaves out those without cells. */
export function renderSheets(markdown: string, { sections }: Additions): string {
  const [unnamed = "", ...rest] = markdown.split(/^## (.*)$/m);
  const keyOf = (name: string): string => inline(name).replaceAll("\\", "").replaceAll("&amp;", "&");
  const tables = new Map<string, string>();
  if (unnamed.trim()) tables.set(keyOf(sections[0]?.name ?? ""), unnamed);
  for (let at = 0; at < rest.length; at += 2) tables.set(keyOf(rest[at] ?? ""), rest[at + 1] ?? "");
  const known = new Map(sections.map((section) => [keyOf(section.name ?? ""), section]));
  const sheets = [...new Set([...known.keys(), ...tables.keys()])].map((name) => {
    const { hidden, asides = [], comments = [] } = known.get(name) ?? {};
    const body = paragraphs(tidied(tables.get(name) ?? ""), ...asides, renderComments(comments));
    return body && paragraphs(name && `## ${name}${hidden ? " (hidden)" : ""}`, body);
  });
  return sheets.filter(Boolean).join("\n\n");
}
