import { type ApiOption, type Described, dedented, indentOf } from "../api/entry.ts";
import { endOfBlock, fromRestructured } from "../api/restructured.ts";

const OPTIONS = /^(?:(?:Other |Keyword )?(?:Parameters|Arguments|Args)|Params|Attributes|Options)$/i;
const NUMPY_ITEM = /^(\\?\*{0,2}\\?\*?\w[\w\\*, ]{0,200}?)(?: ?: ?(.*))?$/;
const GOOGLE_ITEM = /^\s*(\*{0,2}\w+) ?(?:\((.{0,200}?)\))? ?:(?: (.*))?$/;
const SPHINX_FIELD = /^:(?:param|parameter|arg|keyword|key|ivar|var) +(?:([^:]{1,200}) +)?([\w\\*]+) ?:(.*)$/;
/** As in `* **url** - The address`. */
const BOLD_ITEM = /^[*-] \*\*(\w+)\*\*:? (?:- )?(.*)$/;
/** As in a definition list: a name in backticks, with its text indented below. */
const TERM = /^\s*`{1,2}(\w+)`{1,2}$/;
const DEPRECATION = /^\.\. deprecated:: *(.*)|^(?:Deprecated[:.]|!!! \w+ "Deprecated") *(.*)/i;

const isRule = (line: string | undefined): boolean => /^-{3,}$/.test(line ?? "");

/** The text, and apart from it the notice that what it describes is deprecated. */
function described(lines: readonly string[]): Omit<Described, "options"> {
  const at = lines.findIndex((line) => DEPRECATION.test(line));
  if (at < 0) return { text: fromRestructured(lines.join("\n").trim()) };
  const end = endOfBlock(lines, at);
  const [, since, said] = DEPRECATION.exec(lines[at] ?? "") ?? [];
  const notice = [since ? `since ${since}` : said, ...lines.slice(at + 1, end)].join(" ").trim();
  // Such a notice is often about one way of calling it, and the rest is as good as ever.
  const isPartial = /\b(?:parameter|argument|keyword|passing|option|value|default)s?\b/i.test(notice);
  const rest = isPartial ? lines : [...lines.slice(0, at), ...lines.slice(end)];
  return {
    text: fromRestructured(rest.join("\n").trim()),
    deprecation: isPartial ? undefined : fromRestructured(notice),
  };
}

function optionAt(
  lines: readonly string[],
  at: number,
  name: string,
  type?: string,
  first = "",
): [ApiOption, end: number] {
  const end = endOfBlock(lines, at);
  const body = [first.trim(), ...dedented(lines.slice(at + 1, end))];
  return [{ name: name.replaceAll("\\", ""), type, ...described(body) }, end];
}

/** A docstring in NumPy's, Google's or Sphinx's style, or in Markdown. */
export function readDocstring(docstring: string): Described {
  const [first = "", ...others] = docstring.replaceAll("\t", "    ").split("\n");
  const lines = [first.trim(), ...dedented(others)];
  const [kept, options]: [string[], ApiOption[]] = [[], []];
  /** Within a section of options: its style, and for Google's, the line after it. */
  let section: { style: "numpy" } | { style: "google"; end: number } | undefined;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] ?? "";
    if (section?.style === "google" && at >= section.end) section = undefined;
    if (line && isRule(lines[at + 1])) {
      section = OPTIONS.test(line) ? { style: "numpy" } : undefined;
      if (!section) kept.push(`${line}:`);
      at += 2;
      continue;
    }
    if (line.endsWith(":") && OPTIONS.test(line.slice(0, -1).replaceAll("*", ""))) {
      section = { style: "google", end: endOfBlock(lines, at++) };
      continue;
    }
    const field = SPHINX_FIELD.exec(line);
    const bold = BOLD_ITEM.exec(line);
    const item =
      section?.style === "google" ? GOOGLE_ITEM.exec(line) : section && indentOf(line) === 0 && NUMPY_ITEM.exec(line);
    const term = indentOf(lines[at + 1] ?? "") > indentOf(line) && TERM.exec(line);
    const found =
      (term && optionAt(lines, at, term[1] ?? "")) ||
      (field && optionAt(lines, at, field[2] ?? "", field[1], field[3])) ||
      (item && optionAt(lines, at, item[1] ?? "", item[2], item[3]));
    if (found) {
      options.push(found[0]);
      at = found[1];
    } else if (bold) {
      const start = at++;
      while (lines[at] && !BOLD_ITEM.test(lines[at] ?? "")) at++;
      options.push({ name: bold[1] ?? "", ...described([bold[2] ?? "", ...dedented(lines.slice(start + 1, at))]) });
    } else {
      if (!/^\*\*Parameters:\*\*$/.test(line)) kept.push(line);
      at++;
    }
  }
  return { ...described(kept), options };
}
