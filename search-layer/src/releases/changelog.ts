import type { Changelog } from "../../../content-extract/src/index.ts";
import { parseDate } from "../../../shared/text/dates.ts";
import { withHashHeadings } from "../../../shared/text/markup.ts";
import { parseVersion } from "../../../shared/text/versions.ts";
import type { Entry } from "./range.ts";

const VERSION =
  /(?<![\w.])v?(\d{1,9}(?:\.\d{1,9})+(?:-?(?:alpha|beta|rc|a|b|dev|pre|next|canary|post)[.-]?\d*(?:\.\d+)?|-\d(?!\d))?)(?!\w|\.[\dx])/i;
const MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}";
const DATE = new RegExp(
  String.raw`\d{4}[-/年]\d\d?[-/月]\d\d?日?|\b${MONTH}\.? \d\d?(?:st|nd|rd|th)?,? \d{4}|(?<![\w.])\d\d? ${MONTH},? \d{4}`,
);
/** What may stand before the number in any file. Other words count if the file's headings mostly have them. */
const USUAL_LEAD = /^(?:version|release|ver|版本)?$/;

interface Start {
  line: number;
  /** The words before the version. */
  lead: string;
  number: string;
  title: string;
  isHeading: boolean;
}

function startsIn(lines: readonly string[]): Start[] {
  let inCode = false;
  const starts = lines.flatMap((text, line): Start[] => {
    if (/^\s*```/.test(text)) inCode = !inCode;
    if (inCode || /^(?:\s|[-*+] |\[[^\]]*\]:)/.test(text)) return [];
    const title = text
      .slice(0, 500)
      .replace(/\]\([^)]*\)|<[^<>]*>/g, "")
      .replace(/[#*[\]`]/g, "")
      .trim();
    const undated = title.replace(DATE, "");
    const match = VERSION.exec(undated);
    const isHeading = /^#{1,6}\s/.test(text);
    if (!match?.[1] || (!isHeading && undated.length - match.index - match[0].length > 12)) return [];
    const lead = undated
      .slice(0, match.index)
      .toLowerCase()
      .replace(/[^\p{L}\d]+/gu, " ")
      .trim();
    return [{ line, lead, number: match[1], title, isHeading }];
  });
  // A plain text file has no marks, so there any short line that names a version starts one.
  const marked = starts.filter(({ isHeading }) => isHeading);
  const candidates = marked.length > 0 ? marked : starts;
  const counts = new Map<string, number>();
  for (const { lead } of candidates) counts.set(lead, (counts.get(lead) ?? 0) + 1);
  return candidates.filter(({ lead }) => USUAL_LEAD.test(lead) || (counts.get(lead) ?? 0) > candidates.length / 3);
}

/** The versions of a changelog in Markdown, reStructuredText or plain text. */
export function entriesOf({ text, url }: Changelog, now: number): Entry[] {
  const lines = withHashHeadings(text).split("\n");
  const starts = startsIn(lines);
  return starts.flatMap(({ line, number, title }, index) => {
    const version = parseVersion(number);
    const body = lines
      .slice(line + 1, starts[index + 1]?.line)
      .join("\n")
      .replace(/^\s*\n/, "");
    const [dateLine = ""] =
      /^[*_]*(?:released?|date)\b.{0,40}$|^[*_]*\d{4}-\d\d-\d\d[*_]*$/im.exec(body.slice(0, 60)) ?? [];
    if (!version || /unreleased|in development|not yet released/i.test(`${title} ${body.split("\n", 1)}`.slice(0, 80)))
      return [];
    const date = DATE.exec(`${title} ${dateLine}`)?.[0].replace(/(?<=\d)(?:st|nd|rd|th)/, "");
    return {
      version,
      url,
      body: date ? body.replace(dateLine, "") : body,
      published: (date && parseDate(date, now)) || undefined,
      isPrerelease: version.isPrerelease,
    };
  });
}
