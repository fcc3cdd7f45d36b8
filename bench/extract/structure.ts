import { load } from "cheerio/slim";
import type { CorpusPage } from "./corpus.ts";
import { tokenize } from "./score.ts";
import { visibleText } from "./visible-text.ts";

const MAX_CODE_BLOCKS = 10;
const MAX_TABLES = 5;

/** The code blocks and tables of a page's labelled text, read without any of our own code. */
export interface Structure {
  /** The outline of each multi-line `<pre>`. */
  codeBlocks: string[];
  /** The same blocks without a gutter of line numbers, and in ASCII alone, since some pages were saved mis-decoded. */
  bareCodeBlocks: string[];
  /** The words of each table's second row. */
  tableRows: string[];
  asciiTableRows: string[];
}

/** The lines that have text, and which of them are indented. */
function outline(lines: string[]): string {
  const filled = lines.filter((line) => line.trim());
  return filled.map((line) => (/^\s/.test(line) ? " " : "") + line.replace(/\s+/g, "")).join("\n");
}

function withoutGutter(lines: string[]): string[] {
  const isNumbered = lines.every((line, at) => line.startsWith(`${at + 1}`));
  return isNumbered ? lines.map((line, at) => line.slice(`${at + 1}`.length)) : lines;
}

function asciiOnly(text: string): string {
  return text.replace(/[^\n -~]/g, "");
}

function letters(text: string): string {
  return tokenize(text).join("").replaceAll("_", "");
}

export function structureOf(page: CorpusPage): Structure {
  const $ = load(page.html);
  $("br").replaceWith("\n");
  const truth = letters(page.text);
  const isLabelled = (text: string): boolean => /\p{L}/u.test(text) && truth.includes(letters(text));
  const codeLines = $("pre")
    .toArray()
    .map((pre) => $(pre).text())
    .filter((code) => code.trim().includes("\n") && isLabelled(code))
    .slice(0, MAX_CODE_BLOCKS)
    .map((code) => code.trimEnd().split("\n"));
  const tableRows = $("table")
    .toArray()
    .map((table) => $(table).find("tr").eq(1))
    .filter((row) => row.children().length > 1 && row.find("pre, table").length === 0 && isLabelled(row.text()))
    .map((row) => letters(row.text()));
  return {
    codeBlocks: codeLines.map(outline),
    bareCodeBlocks: codeLines.map((lines) => asciiOnly(outline(withoutGutter(lines)))),
    tableRows: tableRows.slice(0, MAX_TABLES),
    asciiTableRows: tableRows.slice(0, MAX_TABLES).map(asciiOnly),
  };
}

function fencedBlocks(markdown: string): Set<string> {
  const blocks = new Set<string>();
  let open: { margin: number; fence: string; lines: string[] } | undefined;
  for (const line of markdown.split("\n")) {
    if (!open) {
      const [, margin = "", fence] = /^([\s>]*(?:[-*] +|\d+\. +)?)(`{3,})[^`]*$/.exec(line) ?? [];
      if (fence) open = { margin: margin.length, fence, lines: [] };
    } else if (line.replace(/^[\s>]*/, "") === open.fence) {
      blocks.add(outline(open.lines));
      open = undefined;
    } else {
      open.lines.push(line.slice(open.margin));
    }
  }
  return blocks;
}

/** The part of a page's structure that came out whole: fenced with the same outline, or as one pipe-table row. */
export function keptStructure(wanted: Structure, markdown: string): Structure {
  const blocks = fencedBlocks(markdown);
  const asciiBlocks = new Set([...blocks].map(asciiOnly));
  const rows = markdown
    .split("\n")
    .filter((line) => /^[\s>]*\|/.test(line))
    .map((line) => letters(visibleText(line)));
  return {
    codeBlocks: wanted.codeBlocks.filter((code) => blocks.has(code)),
    bareCodeBlocks: wanted.bareCodeBlocks.filter((code) => asciiBlocks.has(code)),
    asciiTableRows: wanted.asciiTableRows.filter((row) => rows.some((line) => asciiOnly(line).includes(row))),
    tableRows: wanted.tableRows.filter((row) => rows.some((line) => line.includes(row))),
  };
}
