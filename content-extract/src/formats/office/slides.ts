import { paragraphs } from "../../../../shared/output/markdown.ts";
import { type Additions, type Comment, renderComments, SLIDE_START, shifted } from "./additions.ts";
import { mainPart, type Package } from "./package.ts";

const START_SHAPE = `<p:sp><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:p><a:pPr><a:buNone/></a:pPr><a:r><a:t>${SLIDE_START}</a:t></a:r></a:p></p:txBody></p:sp>`;
const SHIFTED_RUN = /(<a:rPr [^>]*baseline="(-?)[1-9][^>]*>(?:(?!<a:r>).){0,2000}?<a:t>)([^<]+)/gs;

/** Both the old kind of comment and the threads of newer versions. */
function commentsOn(
  pack: Package,
  slide: string,
  authors: ReadonlyMap<string | undefined, string | undefined>,
): Comment[] {
  const parts = pack.related(slide).filter(({ type }) => type === "comments");
  return parts.flatMap(({ name }) => {
    const $ = pack.xml(name);
    return $("p\\:cm, p188\\:cm, p188\\:reply")
      .toArray()
      .map((comment) => {
        const lines = $(comment).children("p\\:text").add($(comment).children("p188\\:txBody").find("a\\:p"));
        return {
          author: authors.get(comment.attribs.authorId),
          text: lines
            .toArray()
            .map((line) => $(line).text())
            .join(" "),
        };
      });
  });
}

export function preparePowerPoint(pack: Package, additions: Additions): void {
  const presentation = mainPart(pack);
  const related = pack.related(presentation);
  const people = related
    .filter(({ type }) => /authors$/i.test(type))
    .flatMap(({ name }) => pack.xml(name)("[name]").toArray());
  const authors = new Map(people.map(({ attribs }) => [attribs.id, attribs.name]));
  const names = new Map(related.map(({ id, name }) => [id, name]));
  for (const { attribs } of pack.xml(presentation)("p\\:sldId")) {
    const slide = names.get(attribs["r:id"] ?? "") ?? "";
    const hidden = /<p:sld [^>]*show="(?:0|false)"/.test(pack.text(slide));
    additions.sections.push({ hidden, comments: commentsOn(pack, slide, authors) });
    pack.edit(slide, (xml) =>
      xml
        .replace(/<p:spTree\b[^>]*>/, `$&${START_SHAPE.replace(SLIDE_START, slideStart(additions.sections.length))}`)
        .replace(
          SHIFTED_RUN,
          (_, start: string, minus: string, text: string) => start + shifted(additions, minus ? "sub" : "sup", text),
        ),
    );
  }
}

/** A paragraph of this text marks where a slide starts, which anydoc does not. */
export function slideStart(number: number): string {
  return `${SLIDE_START}${number}${SLIDE_START}`;
}

/** anydoc sets speaker notes as a quotation, with the notes page's own number. */
function labelNotes(markdown: string): string {
  return markdown
    .replace(/(?:^>\n)?^> \\(?:\*|<number>)$/gm, "")
    .replace(/(?<=^|\n\n)> /g, "> Speaker notes: ")
    .replace(/(?<=\| )• (?![^|\n]*<br>)/g, "")
    .trim();
}

export function renderSlides(markdown: string, { sections }: Additions): string {
  const [before = "", ...rest] = markdown.split(new RegExp(`^.{0,8}${SLIDE_START}(\\d+)${SLIDE_START}.{0,8}$`, "m"));
  const slides = [labelNotes(before)];
  for (let at = 0; at < rest.length; at += 2) {
    const [number, body = ""] = [Number(rest[at]), rest[at + 1]];
    const { hidden, comments = [] } = sections[number - 1] ?? {};
    const [heading = "", title] = /^## (.*)$/m.exec(body) ?? [];
    const text = labelNotes(
      body
        .replace(heading, "")
        .replace(/^## /gm, "### ")
        .replace(/\n{3,}/g, "\n\n"),
    );
    slides.push(
      paragraphs(
        `## Slide ${number}${hidden ? " (hidden)" : ""}${title ? `: ${title}` : ""}`,
        text,
        renderComments(comments),
      ),
    );
  }
  return slides.filter(Boolean).join("\n\n");
}
