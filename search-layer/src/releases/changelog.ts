import type { Changelog } from "../../../content-extract/src/index.ts";
import { plainText, writtenLinksOf } from "../../../shared/markdown/inline.ts";
import { type TextLine, textLinesOf } from "../../../shared/markdown/lines.ts";
import { definitionIn } from "../../../shared/markdown/links.ts";
import { withHashHeadings } from "../../../shared/markdown/rewrite.ts";
import { paragraphs } from "../../../shared/output/markdown.ts";
import { parseDate } from "../../../shared/text/dates.ts";
import { compareVersions, parseVersion } from "../../../shared/text/versions.ts";
import type { VersionEntry } from "./range.ts";

const DOTTED =
  /(?<![\w.])(?:@?[\w./-]{1,80}@)?v?\d{1,9}(?:\.\d{1,9})+(?:[-.]?(?:alpha|beta|rc|dev|pre|next|canary|post)[.-]?\d*(?:\.\d+)?|[a-z]\d*|-\d(?!\d))?(?!\w|\.[\dx])/gi;
const WHOLE = /(?<![\w.-]|\d\.\d.*)v?\d{1,3}(?![\w.-])/gi;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`;
const DATE = new RegExp(
  [
    String.raw`\d{4}[-/年]\d\d?[-/月]\d\d?日?`,
    String.raw`\b${MONTH}\.? ${DAY},? \d{4}`,
    String.raw`(?<![\w.])${DAY}[ -]${MONTH},?[ -]\d{4}`,
    String.raw`\b\d{4} ${MONTH} \d\d?\b`,
    // Alone on its line, a date with dots is a version.
    String.raw`(?<=\d\.\d.{0,40}[ (])(?:\d{4}\.\d\d\.\d\d|\d\d\.\d\d\.\d{4})\b`,
    String.raw`^(?:\d{4}\.\d\d\.\d\d|\d\d\.\d\d\.\d{4})(?=,? .{0,20}\d\.\d)`,
  ].join("|"),
);
/** A line under the version that only dates it. */
const DATE_LINE = /^[\W_]{0,4}(?:(?:released?|date)\b.{0,40}|\d{4}-\d\d-\d\d[\W_]{0,4})$/im;
const UNRELEASED = /\b(?:unreleased|in development|not (?:yet )?released(?: yet)?)[\W_]*$/i;
/** What may stand before the number in any file. Other words count where the file repeats them. */
const USUAL_LEAD = /^(?:version|release|ver|版本|(?:\w+ )?changes in(?: \w+){0,2})?$/;
/** Such a line names the version before the one that it tells of. */
const LOOKS_BACK = /\b(?:since|relative to|from|between)(?: versions?)?$/;
const LEADS_ON = /^[.*x]{0,2} (?:to|and|->|→) (?:\S+ )?$/i;

/** A line that may start a version's notes. */
interface Start {
  line: number;
  isHeading: boolean;
  /** The kind of line, with a heading's level or an item's bullet. */
  mark: string;
  /** The words before the version, and what follows it. */
  lead: string;
  number: string;
  tail: string;
  date?: string;
}

function startAt(lines: readonly string[], written: TextLine, pattern: RegExp): Start | undefined {
  const { kind, text, marks, level = "" } = written;
  const [line, mark, isHeading] = [written.number - 1, `${kind}${level}${marks.trim()}`, kind === "heading"];
  if (!/\d/.test(text) || (!isHeading && /^[\s>]/.test(marks)) || definitionIn(text)) return undefined;
  // A row of the contents.
  if (!isHeading && writtenLinksOf(text).some(({ target }) => target.startsWith("#"))) return undefined;
  const title = plainText(text).replace(/^\| | ?<(?:https?:|\/)[^<>]{0,500}>_{0,2}|[[\]]/g, "");
  const date = DATE.exec(title.slice(0, 100))?.[0];
  const undated = title.replace(date ?? "", "");
  const [first, second] = undated.slice(0, 200).matchAll(pattern);
  if (!first || /:\/\/\S*$/.test(undated.slice(0, first.index))) return undefined;
  const isSpan = second && LEADS_ON.test(undated.slice(first.index + first[0].length, second.index));
  const { 0: number, index } = isSpan ? second : first;
  const tail = undated.slice(index + number.length);
  const before = undated.slice(0, first.index).toLowerCase();
  const lead = before.replace(/[^\p{L}\d]+/gu, " ").trim();
  // Wrapped prose may have a version anywhere, so a plain line must look like a title.
  const [isUsual, isApart] = [USUAL_LEAD.test(lead), !/\p{L}/u.test(lines[line - 1] ?? "")];
  const isShort = tail.length <= 12 || (/^\s*[-–—:：(|]/.test(tail) && (kind !== "prose" || isApart));
  const isTitle = isHeading || (isShort && (isUsual || (kind === "prose" && isApart)));
  return isTitle && (isSpan || !LOOKS_BACK.test(lead))
    ? { line, isHeading, mark, lead, number, tail, date }
    : undefined;
}

/** Of the lines that name a version, those in a style that the file keeps to. */
function inStyle(starts: readonly Start[]): Start[] {
  const numbers = new Map<string, Set<string>>();
  for (const { mark, lead, number } of starts) {
    numbers.set(mark + lead, (numbers.get(mark + lead) ?? new Set()).add(number));
  }
  const recurs = ({ mark, lead }: Start): boolean =>
    (numbers.get(mark + lead)?.size ?? 0) >= Math.min(starts.length, USUAL_LEAD.test(lead) ? 2 : 3);
  const isHeading = (start: Start): boolean => start.isHeading;
  // A project may have been renamed just now, or have only two versions.
  const first = starts.find(isHeading) ?? starts[0];
  // Such as "Version 2.9 of the protocol".
  const isSubheading = ({ mark, tail }: Start): boolean => mark > (first?.mark ?? mark) && /^ \p{Ll}/u.test(tail);
  const styled = starts.filter(
    (start) =>
      recurs(start) ||
      (isHeading(start) && USUAL_LEAD.test(start.lead) && !isSubheading(start)) ||
      (start.mark === first?.mark && start.lead === first.lead),
  );
  // Below a heading that names a version, a plain line that names another is only text. But the oldest part of a file
  // may have no headings.
  const last = styled.findLast(isHeading)?.line ?? 0;
  return styled.slice(0, 2).some(isHeading)
    ? styled.filter((start) => isHeading(start) || (start.line > last && start.date))
    : styled;
}

function startsIn(lines: readonly string[], written: readonly TextLine[], pattern: RegExp): Start[] {
  const starts = written.flatMap((line) => startAt(lines, line, pattern) ?? []);
  // "2.0.0 migration guide" is a part of 2.0.0.
  return inStyle(starts).filter(({ number }, index, all) => number !== all[index - 1]?.number);
}

/** The versions of a changelog in Markdown, reStructuredText or plain text. */
export function entriesOf({ text, url }: Changelog, now: number): VersionEntry[] {
  const markdown = withHashHeadings(text);
  const [lines, written] = [markdown.split("\n"), textLinesOf(markdown)];
  const dotted = startsIn(lines, written, DOTTED);
  // A whole number may be anything, so these count only above the others, and when they count down.
  const whole = startsIn(
    lines,
    written.filter(({ number }) => number <= (dotted[0]?.line ?? number)),
    WHOLE,
  );
  const numbers = whole.map(({ number }) => Number(number.replace(/^v/i, "")));
  const countsDown = numbers.length > 1 && numbers.every((number, index) => number > (numbers[index + 1] ?? -1));
  const starts = countsDown ? [...whole, ...dotted] : dotted;
  const all = starts.flatMap(({ line, number, tail, date }, index) => {
    const version = parseVersion(number);
    const below = lines
      .slice(line + 1, starts[index + 1]?.line)
      .join("\n")
      .replace(/^\s*\n/, "");
    const [opening = ""] = below.split("\n", 1);
    if (!version) return [];
    const isUnreleased =
      UNRELEASED.test(tail.slice(0, 40)) || UNRELEASED.exec(opening.replace(/^[\W_]+/, ""))?.index === 0;
    const dateLine = DATE_LINE.exec(below.slice(0, 80))?.[0] ?? "";
    const dateBelow = DATE.exec(dateLine)?.[0];
    const isOnlyDate =
      dateBelow && !/\p{L}/u.test(dateLine.replace(dateBelow, "").replace(/released?|date|\bon\b/gi, ""));
    // What follows the number may be a code name, a warning, or all of the notes.
    const remark = tail
      .replace(/\((?:released?(?: on)?)?\W{0,4}\)/gi, "")
      .replace(/^[\s_:：|/,–—-]+|[\s|–—-]{1,500}$/g, "");
    return {
      version,
      url,
      body: "",
      loggedAt: url,
      logged: paragraphs(/\p{L}/u.test(remark) && remark, isOnlyDate ? below.replace(dateLine, "") : below),
      published: parseDate(date ?? dateBelow ?? "", now) ?? undefined,
      isPrerelease: version.isPrerelease,
      isUnreleased,
    };
  });
  // The changes of a version that was skipped came out with the next.
  const released = all.filter(({ isUnreleased }) => !isUnreleased);
  return all.filter(
    ({ version, isUnreleased }) => !isUnreleased || released.some((one) => compareVersions(one.version, version) > 0),
  );
}
