const FENCE = /^\s*(?:```|~~~)/;
const UNDERLINE = /^([=\-~^*#+"])\1{2,}\s*$/;

/** Changes the lines of Markdown that are not code. */
export function outsideCode(markdown: string, change: (prose: string) => string): string {
  const parts: { isCode: boolean; lines: string[] }[] = [{ isCode: false, lines: [] }];
  for (const line of markdown.split("\n")) {
    const wasCode = parts.at(-1)?.isCode;
    if (FENCE.test(line) && !wasCode) parts.push({ isCode: true, lines: [] });
    parts.at(-1)?.lines.push(line);
    if (FENCE.test(line) && wasCode) parts.push({ isCode: false, lines: [] });
  }
  const filled = parts.filter(({ lines }) => lines.length > 0);
  return filled.map(({ isCode, lines }) => (isCode ? lines.join("\n") : change(lines.join("\n")))).join("\n");
}

/** Rewrites underlined headings, as older Markdown and reStructuredText have them, with `#`. */
export function withHashHeadings(text: string): string {
  const marks = ["=", "-"];
  const lines = text.split("\n");
  let inCode = false;
  for (const [index, line] of lines.entries()) {
    const [title = "", above = ""] = [lines[index - 1], lines[index - 2]];
    const mark = UNDERLINE.exec(line)?.[1];
    const standsAlone = above.trim() === "" || above === line || above.startsWith("#");
    const isTitle = /^ ?[^\s#|>]/.test(title) && !/^[-*+] /.test(title) && !FENCE.test(title) && !UNDERLINE.test(title);
    // A short row of tildes opens code, and of stars is a rule.
    if (!inCode && mark && isTitle && standsAlone && ("=-".includes(mark) || line.length >= title.trim().length)) {
      if (!marks.includes(mark)) marks.push(mark);
      lines[index - 1] = `${"#".repeat(Math.min(6, marks.indexOf(mark) + 1))} ${title.trim()}`;
      lines[index] = "";
      if (above === line) lines[index - 2] = "";
    } else if (FENCE.test(line)) inCode = !inCode;
  }
  return lines.join("\n");
}

/** Without what GitHub does not show. */
export function withoutComments(prose: string): string {
  return prose.replace(/(`[^`\n]*`)|<!--[\s\S]*?(?:-->|$)/g, "$1");
}
