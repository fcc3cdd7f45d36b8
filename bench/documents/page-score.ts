// The measures of opendataloader-bench (Apache-2.0). TEDS is from Zhong and others, arXiv:1911.10683.
import { decodeHTML, escapeUTF8 } from "entities";
import { mean } from "../corpus.ts";
import { codePoints, sizeOf, type Tree, textEdits, tree, treeEdits } from "./edits.ts";

/** A measure is missing where the truth gives nothing to compare. */
export interface PageScore {
  overall?: number;
  order?: number;
  tables?: number;
  headings?: number;
  falseTables?: number;
  falseHeadings?: number;
}

const squeeze = (text: string): string => text.replace(/\s+/g, " ").trim();

function cellsOf(line = ""): string[] {
  if (!line.includes("|")) return [];
  const cells = line.trim().split("|");
  return cells.slice(cells[0] === "" ? 1 : 0, cells.at(-1) === "" ? -1 : undefined).map((cell) => cell.trim());
}

/** A short row is padded and a long one cut. The middle cell of a row of three is taken to span. */
function rowHtml(cells: readonly string[], width: number, tag: string): string {
  const spans = cells.length === 3 && width > 3;
  const textAt = (at: number): string => cells[spans ? (at === width - 1 ? 2 : Math.min(at, 1)) : at] ?? "";
  const escaped = (at: number): string => escapeUTF8(textAt(at)).replaceAll("&apos;", "&#x27;");
  return `<tr>${Array.from({ length: width }, (_, at) => `<${tag}>${escaped(at)}</${tag}>`).join("")}</tr>`;
}

/** The text's lines, without page markers, each pipe table as one line of HTML. */
function linesOf(markdown: string): string[] {
  const lines = markdown.split(/\r\n|[\n\r\v\f]/).filter((line) => !/^<!-- page \d+ -->$/.test(line));
  const result: string[] = [];
  for (let at = 0; at < lines.length; ) {
    const [head, rule] = [cellsOf(lines[at]), cellsOf(lines[at + 1])];
    if (head.length === 0 || rule.length === 0 || !rule.every((cell) => /^[-: ]+$/.test(cell))) {
      result.push(lines[at++] ?? "");
      continue;
    }
    const rows = [head];
    for (at += 2; cellsOf(lines[at]).length > 0; at++) rows.push(cellsOf(lines[at]));
    if (rows.length > 1 && head.every((cell) => !cell)) rows.shift();
    const width = Math.max(head.length, rule.length);
    result.push(`<table>${rows.map((row, index) => rowHtml(row, width, index ? "td" : "th")).join("")}</table>`);
  }
  return result;
}

/** All the page's tables as one tree. Its size counts tags inside cells too. */
function tablesOf(lines: readonly string[]): { root: Tree; size: number } {
  let tags = 0;
  const cellOf = ([, attributes = "", html = ""]: RegExpMatchArray): Tree => {
    const span = (name: string): string => new RegExp(`${name}span=["']?(\\d+)`, "i").exec(attributes)?.[1] ?? "1";
    tags += html.match(/<[a-z][^>]*>/gi)?.length ?? 0;
    return tree(
      `cell ${span("col")}x${span("row")}`,
      squeeze(decodeHTML(decodeHTML(html)).replace(/<br\s*\/?>/g, " ")),
    );
  };
  const rowOf = ([, html = ""]: RegExpMatchArray): Tree =>
    tree("row", "", Array.from(html.matchAll(/<t[dh]\b([^>]*)>(.*?)<\/t[dh]>/gis), cellOf));
  const tableOf = ([, html = ""]: RegExpMatchArray): Tree =>
    tree("table", "", Array.from(html.matchAll(/<tr\b[^>]*>(.*?)<\/tr>/gis), rowOf));
  const root = tree("table", "", Array.from(lines.join("\n").matchAll(/<table\b[^>]*>(.*?)<\/table>/gis), tableOf));
  return { root, size: sizeOf(root) - 1 + tags };
}

/** Headings of every level side by side, each holding the text that follows it. */
function sectionsOf(lines: readonly string[]): { root: Tree; count: number } {
  const parts: { title?: string; body: string[] }[] = [{ body: [] }];
  for (const line of lines) {
    const title = /^#{1,6}\s+(.*)$/.exec(line)?.[1];
    if (title === undefined) parts.at(-1)?.body.push(line);
    else parts.push({ title, body: [] });
  }
  const children = parts.flatMap(({ title, body }) => {
    const text = squeeze(body.join(" "));
    const held = text ? [tree("text", text)] : [];
    return title === undefined ? held : tree("heading", squeeze(title), held);
  });
  return { root: tree("page", "", children), count: parts.length - 1 };
}

export const meanOfKnown = (values: readonly (number | undefined)[]): number =>
  mean(values.filter((value) => value !== undefined));

export function scorePage(truthMarkdown: string, markdown: string): PageScore {
  const [truth, made] = [linesOf(truthMarkdown), linesOf(markdown)];
  const [a, b] = [codePoints(squeeze(truth.join(" "))), codePoints(squeeze(made.join(" ")))];
  const score: PageScore = { order: a.length > 0 ? 1 - textEdits(a, b, 2) / (a.length + b.length) : undefined };

  const [tables, madeTables] = [tablesOf(truth), tablesOf(made)];
  const tableSize = Math.max(tables.size, madeTables.size);
  if (tables.size === 0) score.falseTables = Number(madeTables.size > 0);
  else score.tables = madeTables.size > 0 ? 1 - treeEdits(tables.root, madeTables.root) / tableSize : 0;

  const [sections, madeSections] = [sectionsOf(truth), sectionsOf(made)];
  const size = Math.max(sizeOf(sections.root), sizeOf(madeSections.root));
  if (sections.count === 0) score.falseHeadings = Number(madeSections.count > 0);
  else
    score.headings = madeSections.count > 0 ? Math.max(0, 1 - treeEdits(sections.root, madeSections.root) / size) : 0;
  return { overall: meanOfKnown([score.order, score.tables, score.headings]), ...score };
}
