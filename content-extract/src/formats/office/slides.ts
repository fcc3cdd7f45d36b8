import { escapedInline, heading } from "../../../../shared/markdown/write.ts";
import { paragraphs } from "../../../../shared/output/markdown.ts";
import {
  type Additions,
  type MarginComment,
  renderComments,
  SECTION_START,
  sectionStart,
  shifted,
} from "./additions.ts";
import { type OfficeBlock, wordsOf } from "./document-tree.ts";
import { mainPart, type OfficePackage } from "./package.ts";
import { noteShowings } from "./pictures.ts";
import type { Sections } from "./sections.ts";

const START_SHAPE = `<p:sp><p:nvSpPr><p:cNvPr id="0" name=""/><p:cNvSpPr txBox="1"/><p:nvPr/></p:nvSpPr><p:spPr/><p:txBody><a:p><a:pPr><a:buNone/></a:pPr><a:r><a:t>${SECTION_START}</a:t></a:r></a:p></p:txBody></p:sp>`;
const SHIFTED_RUN = /(<a:rPr [^>]*baseline="(-?)[1-9][^>]*>(?:(?!<a:r>).){0,2000}?<a:t>)([^<]+)/gs;

/** Both the old kind of comment and the threads of newer versions. */
function commentsOn(
  pack: OfficePackage,
  slide: string,
  authors: ReadonlyMap<string | undefined, string | undefined>,
): MarginComment[] {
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

export function preparePowerPoint(pack: OfficePackage, additions: Additions): void {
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
    noteShowings(pack, slide, additions.showings);
    pack.edit(slide, (xml) =>
      xml
        .replace(
          /<p:spTree\b[^>]*>/,
          `$&${START_SHAPE.replace(SECTION_START, sectionStart(additions.sections.length))}`,
        )
        .replace(
          SHIFTED_RUN,
          (_, start: string, minus: string, text: string) => start + shifted(additions, minus ? "sub" : "sup", text),
        ),
    );
  }
}

/** anydoc sets speaker notes as a quotation, with the notes page's own number. */
function labelled(block: OfficeBlock): OfficeBlock[] {
  if (!block.blocks) return [block.level ? { ...block, level: Math.max(3, block.level) } : block];
  const [first, ...rest] = block.blocks.filter((line) => !/^(?:\*|<number>)?$/.test(wordsOf(line).join("")));
  const [opening] = first?.content ?? [];
  if (!first) return [];
  const content =
    opening?.text === undefined
      ? first.content
      : [{ ...opening, text: "Speaker notes: ", style: undefined }, ...(first.content ?? [])];
  return [{ ...block, blocks: [{ ...first, content }, ...rest] }];
}

export function renderSlides(
  slides: Sections,
  { sections }: Additions,
  write: (blocks: readonly OfficeBlock[], slide: number) => string,
): string {
  const written = [...slides].map(([number, blocks]) => {
    const { hidden, comments = [] } = sections[number - 1] ?? {};
    const titled = number > 0 ? blocks.find(({ level }) => level === 2) : undefined;
    const title = titled && wordsOf(titled).join(" ").replace(/\s+/g, " ").trim();
    const body = write(
      blocks.flatMap((block) => (block === titled ? [] : labelled(block))),
      number,
    );
    const name = `Slide ${number}${hidden ? " (hidden)" : ""}${title ? `: ${escapedInline(title)}` : ""}`;
    return paragraphs(number > 0 && heading(2, name), body, renderComments(comments));
  });
  return paragraphs(...written);
}
