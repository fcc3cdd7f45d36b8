import MarkdownIt, { type StateBlock, type Token } from "markdown-it";
import { isDelimiterRow } from "./cells.ts";
import { PAGE_MARKER } from "./pages.ts";

/** Some whole lines that markdown-it took for one thing. */
export interface LineRun {
  type: string;
  /** The marks that made it one: a fence, the `#`s, an underline's character or a bullet. */
  markup: string;
  /** What follows a fence. */
  info: string;
  start: number;
  /** Before the last line's break. */
  end: number;
  lines: number;
}

/** markdown-it skips the rest of a document that nests 100 deep, so we stop it sooner. */
const DEEPEST = 60;

const textStartOf = (state: StateBlock, line: number): number => (state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0);
const lineAt = (state: StateBlock, line: number): string =>
  state.src.slice(textStartOf(state, line), state.eMarks[line]).trimEnd();
const indentOf = (state: StateBlock, line: number): number => (state.sCount[line] ?? 0) - state.blkIndent;

function take(state: StateBlock, type: string, from: number, to: number): true {
  state.push(type, "", 0).map = [from, to];
  state.line = to;
  return true;
}

function page(state: StateBlock, line: number, _end: number, silent: boolean): boolean {
  const start = textStartOf(state, line);
  if (state.src[start] !== "<" || (start > 0 && state.src[start - 1] !== "\n")) return false;
  return PAGE_MARKER.test(lineAt(state, line)) && (silent || take(state, "page", line, line + 1));
}

/** markdown-it's own rule makes three tokens of each cell. This one also takes rows whose header is lost or miscounted. */
function table(state: StateBlock, line: number, end: number, silent: boolean): boolean {
  const isPiped = (row: number): boolean => state.src[textStartOf(state, row)] === "|";
  const isRow = (row: number): boolean => row < end && indentOf(state, row) >= 0 && lineAt(state, row).includes("|");
  const hasDashes =
    "|-:".includes(state.src[textStartOf(state, line + 1)] ?? " ") &&
    isRow(line + 1) &&
    isDelimiterRow(lineAt(state, line + 1));
  if (!(hasDashes ? isRow(line) : isPiped(line) && /.\|$/.test(lineAt(state, line)))) return false;
  if (silent) return true;
  const enders = state.md.block.ruler.getRules("blockquote");
  let next = line + (hasDashes ? 2 : 1);
  while (isRow(next) && (isPiped(next) || (hasDashes && !enders.some((ends) => ends(state, next, end, true))))) next++;
  return take(state, "table", line, next);
}

/**
 * What Markdown calls indented code is mostly prose in the texts that we read: licences, reStructuredText, the notes and
 * tabs of MkDocs. So it is read as a container, and may hold lists, tables and fences.
 */
function indented(state: StateBlock, line: number, end: number): boolean {
  if (indentOf(state, line) < 4) return false;
  const outer = state.blkIndent;
  const lines: [number, number] = [line, line];
  state.push("indented_open", "", 1).map = lines;
  state.blkIndent += 4;
  state.md.block.tokenize(state, line, end);
  state.blkIndent = outer;
  lines[1] = state.line;
  state.push("indented_close", "", -1);
  return true;
}

type Rule = (state: StateBlock, line: number, end: number, silent: boolean) => boolean;

/** Looking ahead for lines that go on without a `>` takes quadratic time, and such lines are prose either way. */
function endingAtItsLastMark(quote: Rule): Rule {
  return (state, line, end, silent) => {
    const isMarked = (row: number): boolean =>
      row < end && state.src[textStartOf(state, row)] === ">" && indentOf(state, row) >= 0 && indentOf(state, row) < 4;
    let next = line + 1;
    if (!silent && isMarked(line)) while (isMarked(next)) next++;
    return quote(state, line, next, silent);
  };
}

function createParser(): InstanceType<typeof MarkdownIt> {
  const parser = new MarkdownIt("zero", { maxNesting: 100 });
  const { ruler } = parser.block;
  ruler.enable("blockquote");
  const [quote] = ruler.getRules("");
  if (quote) ruler.at("blockquote", endingAtItsLastMark(quote), { alt: ["paragraph", "blockquote", "list"] });
  ruler.enable(["fence", "hr", "list", "heading", "lheading"]);
  ruler.before("fence", "too_deep", (state, line) => state.level > DEEPEST && take(state, "too_deep", line, line + 1));
  ruler.before("fence", "indented", indented);
  ruler.before("fence", "page", page, { alt: ["paragraph", "blockquote", "list"] });
  ruler.after("heading", "rows", table, { alt: ["paragraph"] });
  return parser;
}

let parser: ReturnType<typeof createParser> | undefined;

/**
 * Runs markdown-it's block pass and reports the tokens of the wanted types, each when it is complete, with the types of
 * the containers around it. No token is kept: those of a 9 MB list would take a gigabyte.
 */
export function passOver(
  markdown: string,
  wanted: ReadonlySet<string>,
  report: (found: LineRun, within: readonly string[]) => void,
): void {
  parser ??= createParser();
  // The block pass knows no carriage return or byte order mark. Spaces keep every offset.
  const source = markdown.replace(/\r(?=\n)|^\ufeff/g, " ");
  const state = new parser.block.State(source, parser, {}, []);
  const ignored = new state.Token("", "", 0);
  const open: (Token | undefined)[] = [];
  const within: string[] = [];
  let last: Token | undefined;
  const finish = (token: Token | undefined): void => {
    if (!token?.map) return;
    const [from, to] = token.map;
    const start = from === 0 ? 0 : (state.eMarks[from - 1] ?? 0) + 1;
    const { type, markup, info } = token;
    report({ type, markup, info, start, end: state.eMarks[to - 1] ?? start, lines: to - from }, within);
  };
  state.getLines = () => "";
  state.push = (type, tag, nesting) => {
    // A rule fills in its token after it has pushed or closed it.
    finish(last);
    last = undefined;
    state.level += nesting;
    if (nesting < 0) {
      within.pop();
      last = open.pop();
      return ignored;
    }
    const token = wanted.has(type) ? new state.Token(type, tag, nesting) : undefined;
    if (nesting === 0) last = token;
    else {
      open.push(token);
      within.push(type);
    }
    return token ?? ignored;
  };
  parser.block.tokenize(state, 0, state.lineMax);
  finish(last);
}
