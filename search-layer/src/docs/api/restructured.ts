import { outsideCode, withHashHeadings } from "../../../../shared/markdown/rewrite.ts";
import { fenced } from "../../../../shared/markdown/write.ts";
import { dedented, indentOf } from "./entry.ts";

const DIRECTIVE = /^\s*\.\. +([\w:-]+?)::(?: +(.*))?$/;
const CODE = /^(?:code(?:-block)?|sourcecode|ipython|testcode|doctest|plot|parsed-literal|math)$/;
/** These hold layout, or names of things to generate. */
const SILENT = /^(?:toctree|image|figure|raw|index|contents|highlight|currentmodule|module|include|auto\w+|testsetup)$/;
const LEADS: ReadonlyMap<string, string> = new Map([
  ["versionadded", "Added in"],
  ["versionchanged", "Changed in"],
  ["deprecated", "Deprecated since"],
  ["seealso", "See also:"],
]);

/** Where the block that is indented further than the line at `start` ends. */
export function endOfBlock(lines: readonly string[], start: number): number {
  const indent = indentOf(lines[start] ?? "");
  let end = start + 1;
  while (end < lines.length && (!lines[end]?.trim() || indentOf(lines[end] ?? "") > indent)) end++;
  return end;
}

/** Roles and links as their words: ``:meth:`~a.B.c` `` is `a.B.c`. */
function withoutRoles(line: string): string {
  if (!line.includes("`")) return line;
  return line
    .replace(/(?::[\w-]{1,20}){1,2}:`[~!.]?(?:_\w+\.)?([^`<]{1,200}?)(?: ?<[^`]{1,300}>)?`/g, "`$1`")
    .replace(/`([^`<]{1,200}?) ?<([^`]{1,500})>`__?/g, "$1 ($2)")
    .replace(/(?<!`)``([^`]{1,300})``(?!`)/g, "`$1`");
}

const codeOf = (lines: readonly string[], language: string): string[] =>
  lines.some((line) => line.trim())
    ? [
        "",
        fenced(
          dedented(lines)
            .join("\n")
            .replace(/^\n+|\n+$/g, ""),
          language,
        ),
        "",
      ]
    : [];

function rewritten(lines: readonly string[], depth = 0): string[] {
  const parts: string[][] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    const [, directive = "", argument = ""] = DIRECTIVE.exec(line) ?? [];
    const isComment = !directive && /^\s*\.\.(?: (?!\[)|$)/.test(line);
    if (line.trimStart().startsWith(">>>")) {
      const start = at;
      while (lines[at]?.trim()) at++;
      parts.push(codeOf(lines.slice(start, at), "python"));
    } else if ((directive || isComment || line.endsWith("::")) && depth < 10) {
      const end = endOfBlock(lines, at);
      const body = lines.slice(at + 1, end);
      const plain = body.filter((one) => !/^\s+:[\w-]+:(?: [^`]*)?$/.test(one));
      if (CODE.test(directive)) parts.push(codeOf(plain, /^\w+$/.test(argument) ? argument : ""));
      else if (!directive && !isComment) parts.push([withoutRoles(line.slice(0, -1)), ...codeOf(body, "")]);
      else if (directive && !SILENT.test(directive)) {
        const lead = LEADS.get(directive) ?? `${directive.charAt(0).toUpperCase()}${directive.slice(1)}:`;
        parts.push([withoutRoles(`${lead} ${argument}`), ...rewritten(dedented(plain), depth + 1)]);
      }
      at = end;
    } else {
      parts.push([withoutRoles(line)]);
      at++;
    }
  }
  return parts.flat();
}

/** reStructuredText as Markdown. Markdown passes through, since a docstring does not say which it is. */
export function fromRestructured(text: string): string {
  if (!text.includes("\n")) return withoutRoles(text);
  return outsideCode(withHashHeadings(text), (prose) =>
    rewritten(prose.split("\n"))
      .join("\n")
      .replace(/\n{3,}/g, "\n\n"),
  );
}
