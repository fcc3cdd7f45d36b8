const FENCE = /^[ \t>]{0,12}(?:[-*+] |\d{1,3}\. )?(`{3,}|~{3,})/;
const LIST_ITEM = /^\s{0,8}(?:[-*+]|\d{1,3}[.)])\s/;

const blank = (text: string): string => " ".repeat(text.length);

function blankCodeBlocks(text: string): string {
  let fence = "";
  let codeMayStart = true;
  let inList = false;
  const lines = text.split("\n").map((line) => {
    const opening = FENCE.exec(line);
    const marks = opening?.[1] ?? "";
    const after = line.slice(opening?.[0].length);
    if (fence) {
      if (marks.startsWith(fence) && after.trim() === "") fence = "";
      // People often close a block at the end of its last line.
      else if (!marks && line.trimEnd().endsWith(fence)) fence = "";
      return blank(line);
    }
    if (marks && !after.includes("`")) {
      fence = marks;
      return blank(line);
    }
    const indented = /^(?: {4}|\t)/.test(line);
    if (indented && codeMayStart && !inList) return blank(line);
    codeMayStart = line.trim() === "";
    if (!codeMayStart && !indented) inList = LIST_ITEM.test(line);
    return line;
  });
  return lines.join("\n");
}

/** A span ends at the next run of as many backticks, within its paragraph. */
function blankCodeSpans(paragraph: string): string {
  const runs = [...paragraph.matchAll(/`+/g)];
  const lastOfLength = new Map(runs.map((run) => [run[0].length, run.index]));
  let result = "";
  let open: RegExpExecArray | undefined;
  for (const run of runs) {
    if (!open && lastOfLength.get(run[0].length) !== run.index) open = run;
    else if (open?.[0].length === run[0].length) {
      result += paragraph.slice(result.length, open.index) + " ".repeat(run.index + run[0].length - open.index);
      open = undefined;
    }
  }
  return result + paragraph.slice(result.length);
}

function blankBetween(text: string, start: string, end: string): string {
  let result = "";
  for (let from = text.indexOf(start); from >= 0; from = text.indexOf(start, result.length)) {
    const to = text.indexOf(end, from);
    if (to < 0) break;
    result += text.slice(result.length, from) + " ".repeat(to + end.length - from);
  }
  return result + text.slice(result.length);
}

/** Markdown with its code and HTML comments turned to spaces, so that offsets still hold. Nothing links in those. */
export function proseOf(markdown: string): string {
  let prose = /```|~~~|^(?: {4}|\t)/m.test(markdown) ? blankCodeBlocks(markdown) : markdown;
  if (prose.includes("`")) prose = prose.split("\n\n").map(blankCodeSpans).join("\n\n");
  if (!prose.includes("<")) return prose;
  return blankBetween(blankBetween(blankBetween(prose, "<!--", "-->"), "<pre", "</pre>"), "<code", "</code>");
}

/** What the writer says, without what they quote. Offsets still hold. */
export function unquoted(text: string): string {
  return text.includes(">") ? text.replace(/^ {0,3}>.*/gm, blank) : text;
}
