import { type Additions, addRunning, shifted } from "./additions.ts";
import { latexOf } from "./equations.ts";
import { markNumerals } from "./numbering.ts";
import { mainPart, type OfficePackage, parseXml } from "./package.ts";
import { noteShowings } from "./pictures.ts";

/** Innermost only: a text box holds paragraphs inside a run. */
const RUN = /<w:r[ >](?:(?!<w:r[ >]).)*?<\/w:r>/gs;
const PARAGRAPH = /<w:p[ >](?:(?!<w:p[ >]).)*?<\/w:p>/gs;
const TEXT = /(?<=<w:t(?: [^<>]{0,40})?>)[^<]+/g;
const MONOSPACE = /<w:rFonts [^>]*w:ascii="[^"]*(?:Courier|Consolas|Menlo|Monaco|Mono\b|Code\b|Lucida Console)/i;
const CODE_STYLE = '<w:style w:type="paragraph" w:styleId="PastedCode"><w:name w:val="Source Code"/></w:style>';
const LONGEST_RANGE = 20_000;

const wordsOf = (xml: string): string => parseXml(`<a>${xml.match(TEXT)?.join("") ?? ""}</a>`).text();

/** Code is mostly pasted in a typewriter face, with no style. A text set wholly in one is not code. */
function markCode(xml: string): string {
  if (!MONOSPACE.test(xml)) return xml;
  let [code, prose] = [0, 0];
  const marked = xml.replace(PARAGRAPH, (paragraph) => {
    const runs = (paragraph.match(RUN) ?? []).filter((run) => wordsIn(run));
    const isCode = runs.length > 0 && runs.every((run) => MONOSPACE.test(run));
    if (isCode) code++;
    else if (runs.length > 0) prose++;
    if (
      !isCode ||
      /<w:(?:numPr|outlineLvl|hyperlink)\b|<w:pStyle w:val="(?!Normal|NoSpacing|HTML|Plain)/.test(paragraph)
    )
      return paragraph;
    return paragraph.replace(
      /^(<w:p[^>]*>)(?:<w:pPr>.*?<\/w:pPr>|<w:pPr\/>)?/s,
      '$1<w:pPr><w:pStyle w:val="PastedCode"/></w:pPr>',
    );
  });
  return code > prose * 4 ? xml : marked;
}

function wordsIn(run: string): boolean {
  return run.match(TEXT)?.some((text) => text.trim() !== "") ?? false;
}

function mendRuns(xml: string, additions: Additions): string {
  const withEquations = xml.replace(/<m:(oMathPara|oMath)[ >].*?<\/m:\1>/gs, (equation) => {
    return `<w:r><w:t>${additions.token(`$${latexOf(equation)}$`)}</w:t></w:r>`;
  });
  if (!/<w:(?:vertAlign|vanish)\b/.test(xml)) return withEquations;
  return withEquations.replace(RUN, (run) => {
    if (/<w:vanish(?: w:val="(?:1|true|on)")? ?\/>/.test(run)) return run.replace(TEXT, "");
    const shift = /<w:vertAlign w:val="(sup|sub)/.exec(run)?.[1];
    return shift ? run.replace(TEXT, (text) => shifted(additions, shift === "sup" ? "sup" : "sub", text)) : run;
  });
}

/** A header's or footer's words, without the page's number that was last shown. */
function runningText(xml: string): string {
  const isCounter = (field: string): boolean => /\b(?:NUM|SECTION)?PAGES?\b/.test(field);
  return wordsOf(
    xml
      .replace(/<mc:Fallback>.*?<\/mc:Fallback>/gs, "")
      .replace(/<w:fldSimple .*?<\/w:fldSimple>|w:fldCharType="begin".*?w:fldCharType="end"/gs, (field) =>
        isCounter(field) ? "" : field,
      )
      .replace(/<\/w:p>|<w:(?:p?tab|br)\b[^>]*\/>/g, "<w:t> </w:t>"),
  );
}

export function prepareWord(pack: OfficePackage, additions: Additions): void {
  const document = mainPart(pack);
  const related = pack.related(document);
  const partOf = (kind: string): string => related.find(({ type }) => type === kind)?.name ?? "";
  const body = pack.text(document);
  const starts = new Map(
    Array.from(body.matchAll(/<w:commentRangeStart w:id="(\d+)"/g), (found) => [found[1], found.index]),
  );
  const $ = pack.xml(partOf("comments"));
  for (const comment of $("w\\:comment")) {
    const { "w:id": id, "w:author": author } = comment.attribs;
    const start = starts.get(id) ?? body.length;
    const [range = ""] = body.slice(start, start + LONGEST_RANGE).split(`<w:commentRangeEnd w:id="${id}"`);
    const lines = $(comment)
      .find("w\\:p")
      .toArray()
      .map((line) => $(line).find("w\\:t").text());
    additions.comments.push({ author, on: wordsOf(range), text: lines.join(" ") });
  }
  for (const { id, type, name } of related) {
    const kept = type === "header" ? additions.headers : type === "footer" ? additions.footers : undefined;
    if (kept && body.includes(`"${id}"`)) addRunning(kept, runningText(pack.text(name)));
  }
  noteShowings(pack, document, additions.showings);
  pack.edit(partOf("numbering"), markNumerals);
  if (body.includes("<w:del "))
    additions.notes.push("The document has tracked changes, and reads as if all were accepted.");
  pack.edit(document, (xml) => {
    const marked = markCode(xml);
    if (marked !== xml) pack.edit(partOf("styles"), (styles) => styles.replace("</w:styles>", `${CODE_STYLE}$&`));
    return mendRuns(marked, additions);
  });
  for (const notes of ["footnotes", "endnotes"]) pack.edit(partOf(notes), (xml) => mendRuns(xml, additions));
}
