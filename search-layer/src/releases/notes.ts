import { decodeHTMLStrict } from "entities/decode";
import { codeOf } from "../../../shared/markdown/code.ts";
import { plainText, replaceLinks } from "../../../shared/markdown/inline.ts";
import { definitionIn } from "../../../shared/markdown/links.ts";
import { outerBlocksOf } from "../../../shared/markdown/outer-items.ts";
import { outsideCode, withHashHeadings, withoutComments } from "../../../shared/markdown/rewrite.ts";
import { heading, listItem } from "../../../shared/markdown/write.ts";
import { printable } from "../../../shared/output/markdown.ts";
import { isPointer } from "./pointers.ts";
import { type Sense, senseOf } from "./wording.ts";

/** One item of a version's notes. */
export interface ReleaseNote extends Sense {
  text: string;
  heading: string;
  /** It only leads elsewhere. */
  isPointer?: boolean;
}

/** A line that does a heading's work: `**Breaking changes**`, `Removed:`. */
const LABEL = /^(?:\*\*[^*]{1,60}\*\*:?|__[^_]{1,60}__:?|[^\s:*+-][^:.,]{0,60}[:：]|[A-Z][A-Z /&-]{5,59})$/;
const LABEL_LEVEL = 7;
/** A fold is written as a heading with this mark. It ends no section, so it is the lowest. */
const FOLD_MARK = "▸";
const FOLD_LEVEL = 8;
/** A longer heading is a note of its own, and is not repeated above each of its items. */
const LONGEST_HEADING = 80;
const SAYS_NOTHING =
  /^(?:what['’]s changed|change ?log|changes|commits|release notes|(?:patch|minor) changes|\W*v?\d+\.\d[\w.-]*[\W\d]*)$/i;

const ON_GITHUB = String.raw`https://(?:redirect\.|www\.)?github\.com/`;
const NUMBERED = String.raw`${ON_GITHUB}([\w./-]{1,200})/(?:pull|issues)/(\d+)`;
const FINDABLE = new RegExp(String.raw`^(?:${NUMBERED}|${ON_GITHUB}(?:[\w-]+|\S{1,200}/commit/\w+))/?$`);
const BARE_NUMBERED = new RegExp(String.raw`(?<=\s)${NUMBERED}(?![\w/#])`, "g");
const RST_NUMBERED = new RegExp(String.raw`\x60([^\x60<]{1,60}?)\s+<${NUMBERED}>\x60__?`, "g");
const DECORATION = /<img\s[^<>]{0,2000}>|<\/?(?:details(?: open)?|summary|samp)>/g;
/** A fold's title heads what is in it. One in a list item is indented, and stays a part of that item. */
const FOLD = /^(?:<details(?: open)?>\s{0,20})?<summary>(.{1,300}?)<\/summary>|^<\/details>/gm;
const ONLY_LAYOUT = /^(?:[-*_=\s]|<\/?(?:table|t[dhr]|div|p|br|hr)\b[^<>]{0,200}>)*$/;

/** Generated notes are mostly addresses of commits, pull requests and people. A name or a number is enough to find each. */
function compact(prose: string, base: string): string {
  const reference = (repo: string, number: string): string =>
    `${base.toLowerCase().includes(`/${repo.toLowerCase()}/`) ? "" : repo}#${number}`;
  const named = (label: string, repo: string, number: string): string =>
    label.includes(number) ? label : `${label} (${reference(repo, number)})`;
  const linked = withoutComments(prose)
    .replace(FOLD, (_, title = "") => `\n${heading(1, FOLD_MARK + title.replace(/<\/?(?:b|strong|h\d)>/g, ""))}\n`)
    .replace(RST_NUMBERED, (_, label, repo, number) => named(label, repo, number));
  const short = replaceLinks(linked, ({ isImage, label, target, rewritten }) => {
    const [findable, repo, number] = FINDABLE.exec(target) ?? [];
    return repo && number ? named(label, repo, number) : isImage || findable ? label : rewritten();
  });
  const plain = (text: string): string =>
    decodeHTMLStrict(
      text.replace(DECORATION, "").replace(BARE_NUMBERED, (_, repo, number) => reference(repo, number)),
    ).replaceAll("\u00a0", " ");
  let [written, at] = ["", 0];
  for (const { start, end } of codeOf(short)) {
    written += plain(short.slice(at, start)) + short.slice(start, end);
    at = end;
  }
  return (written + plain(short.slice(at))).replace(/^( *)• /gm, "$1- ");
}

/** A heading or label, or what stands under one. */
interface Piece {
  text: string;
  level?: number;
}

const labelOf = (line: string): Piece => ({ text: plainText(line).trim(), level: LABEL_LEVEL });

function piecesOf(markdown: string): Piece[] {
  const pieces: Piece[] = [];
  const blocks = outerBlocksOf(markdown);
  for (const [index, block] of blocks.entries()) {
    const written = markdown.slice(block.start, block.end);
    const last = pieces.at(-1);
    if (block.kind === "heading" && block.title.startsWith(FOLD_MARK))
      pieces.push({ text: block.title.slice(FOLD_MARK.length).trim(), level: FOLD_LEVEL });
    else if (block.kind === "heading") pieces.push({ text: block.title, level: block.level });
    else if (block.kind === "item") {
      // With no empty line above it, Markdown takes the next list's label for the end of this item.
      const [, label = ""] = /\n(\S.*)$/.exec(written) ?? [];
      const text = LABEL.test(label) ? block.text.slice(0, -label.length).trimEnd() : block.text;
      pieces.push({ text: listItem("- ", [text]) }, ...(LABEL.test(label) ? [labelOf(label)] : []));
    } else if (last && !last.level && (block.kind === "code" || /^(?: {2,}\S|\.\. code)/.test(written)))
      last.text += `\n${written}`;
    // "Before:" and "For example:" lead into code, and end no section.
    else if (LABEL.test(written.trim()) && blocks[index + 1]?.kind !== "code") pieces.push(labelOf(written));
    else if (!ONLY_LAYOUT.test(written)) pieces.push({ text: written });
  }
  return pieces;
}

/**
 * All that a version's notes say, item by item, each with its heading and the risk that the notes' own words give it.
 * `base` is their address, which tells the project's own issues from another's.
 */
export function notesIn(notes: string, base = ""): ReleaseNote[] {
  const pieces = piecesOf(outsideCode(withHashHeadings(printable(notes)), (prose) => compact(prose, base)));
  const items: ReleaseNote[] = [];
  let open: { level: number; title: string; isShown: boolean }[] = [];
  const add = (text: string): void => {
    const heading = open.flatMap(({ title, isShown }) => (isShown ? title : [])).join(" > ");
    const leadsOn = isPointer(text) || text.split("\n").every(definitionIn);
    const sense = leadsOn
      ? { kind: "chore" as const, isPointer: true }
      : senseOf(
          text,
          open.map(({ title }) => title),
        );
    items.push({ text: text.replace(/\n[ \t]*(?=\n)/g, ""), heading, ...sense });
  };
  for (const [index, { text, level }] of pieces.entries()) {
    if (!level) {
      add(text);
      continue;
    }
    open = open.filter((one) => one.level < level);
    const title = text.replace(/[:：]$/, "");
    const next = pieces[index + 1];
    const standsAlone = !next || (next.level ?? Number.POSITIVE_INFINITY) <= level || title.length > LONGEST_HEADING;
    const isTelling = title !== "" && !SAYS_NOTHING.test(title);
    if (isTelling && standsAlone) add(text);
    open.push({ level, title, isShown: isTelling && !standsAlone });
  }
  return items;
}
