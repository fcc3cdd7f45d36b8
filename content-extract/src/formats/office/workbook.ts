import { inline } from "../../../../shared/output/markdown.ts";
import type { Additions, MarginComment } from "./additions.ts";
import { type Show, showOf } from "./number-formats.ts";
import { mainPart, type OfficePackage } from "./package.ts";
import { cellsOfSheet, sharedStringsOf } from "./sheet-cells.ts";

/** Charts, by their titles, and text boxes. A chart's figures are in the cells. */
function asidesOf(pack: OfficePackage, drawing: string): string[] {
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
  pack: OfficePackage,
  parts: ReturnType<OfficePackage["related"]>,
  people: ReadonlyMap<string | undefined, string | undefined>,
): MarginComment[] {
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
function showsOf(pack: OfficePackage, workbook: string): (Show | undefined)[] {
  const $ = pack.xml(pack.related(workbook).find(({ type }) => type === "styles")?.name ?? "");
  const formats = $("numFmts, x\\:numFmts").children().toArray();
  const codes = new Map(formats.map(({ attribs }) => [Number(attribs.numFmtId), attribs.formatCode ?? ""]));
  const startsIn1904 = /\bdate1904="(?:1|true)"/.test(pack.text(workbook));
  const styles = $("cellXfs, x\\:cellXfs").children().toArray();
  return styles.map(({ attribs }) => showOf(Number(attribs.numFmtId), codes, startsIn1904));
}

/** The sheets of an .xlsx, with their cells. */
export function readWorkbook(pack: OfficePackage, { sections, notes, lost }: Additions): void {
  const workbook = mainPart(pack);
  const related = pack.related(workbook);
  const persons = pack
    .xml(related.find(({ type }) => type === "person")?.name ?? "")("person")
    .toArray();
  const people = new Map(persons.map(({ attribs }) => [attribs.id, attribs.displayName]));
  const shows = showsOf(pack, workbook);
  const strings = sharedStringsOf(pack.text(related.find(({ type }) => type === "sharedStrings")?.name ?? ""));
  let isUncomputed = false;
  for (const { attribs } of pack.xml(workbook)("sheet, x\\:sheet")) {
    const sheetId = Object.entries(attribs).find(([name]) => name.endsWith(":id"))?.[1];
    const { name: sheet = "", type = "worksheet" } = related.find(({ id }) => id === sheetId) ?? {};
    const parts = pack.related(sheet);
    const cells = type === "worksheet" ? cellsOfSheet(pack.text(sheet), strings, shows) : undefined;
    if (cells?.isCut) lost.push(`sheet “${inline(attribs.name ?? "", 60)}”`);
    isUncomputed ||= cells?.isUncomputed ?? false;
    sections.push({
      name: attribs.name,
      grid: cells?.grid,
      hidden: /hidden/i.test(attribs.state ?? ""),
      asides: parts.flatMap(({ type, name }) => (type === "drawing" ? asidesOf(pack, name) : [])),
      comments: commentsOf(pack, parts, people),
    });
  }
  if (isUncomputed)
    notes.push("Some formulas have no saved value, and read as empty cells. Saving it from Excel computes them.");
}
