import { agrees, isLike, isShare, roundsTo } from "./agreement.ts";
import { figuresIn, type Quantity } from "./figures.ts";
import { type FigureMention, isCount } from "./mentions.ts";
import type { Sighting, Stated } from "./sightings.ts";
import type { IndexedSource } from "./statements.ts";
import type { Subject } from "./subject.ts";

/** With more, some pair would give any figure by chance. */
const MOST_OPERANDS = 4;
const DATELINE_REACH = 300;
const RATIO = /\b(?:per|times|average|each|fold)\b|\d[x×/]|[倍每均]/i;
const RELATIVE_YEAR = /\b(?:next|last|previous|coming) (?:year|spring|summer|autumn|fall|winter)|[去明上]年/i;
const RELATIVE_DAY =
  /\b(?:yesterday|tomorrow|last night|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|[昨明][日天晚]|周[一二三四五六日]/i;

/** A year, or about which day of the year a date is. */
const timeOf = ({ digits }: Quantity): number => digits.split(".").reduce((time, part) => 30 * time + Number(part), 0);

/** A page says "on Friday" and "next year", and its reader writes the dates. */
function isOwnDate(claimed: Quantity, { snapshot }: IndexedSource): boolean {
  const { published, modified, title, source_url, markdown } = snapshot;
  const dateline = claimed.kind === "date" ? markdown.slice(0, DATELINE_REACH) : "";
  const about = [
    published?.slice(0, 10),
    modified?.slice(0, 10),
    title,
    dateline,
    source_url.replace(/^\w+:\/\/[^/]*/, ""),
  ];
  const [relative, reach] = claimed.kind === "year" ? [RELATIVE_YEAR, 1] : [RELATIVE_DAY, 6];
  const isNear = (own: Quantity): boolean =>
    Math.abs(timeOf(own) - timeOf(claimed)) <= reach && relative.test(markdown);
  return figuresIn(about.join("\n")).some((own) => own.kind === claimed.kind && (agrees(claimed, own) || isNear(own)));
}

function workingsOf(claimed: FigureMention, a: Quantity, b: Quantity): [name: string, value: number][] {
  // Of a table's cells, as they are and as its caption scales them.
  return a.scales.flatMap((scale, at) => {
    const [x, y] = [Number(a.digits) * scale, Number(b.digits) * (b.scales[at] ?? 1)];
    const workings: [string, number][] = RATIO.test(claimed.clause) ? [["ratio", x / y]] : [];
    if (!isLike(a, b)) return workings;
    if (a.kind === "year") return claimed.unit?.dimension === "time" ? [["difference", x - y]] : [];
    if (isLike(claimed, a)) workings.push(["sum", x + y], ["difference", x - y]);
    else if (isShare(claimed)) workings.push(["change", Math.abs(100 * (x / y - 1))], ["share", (100 * x) / y]);
    return workings;
  });
}

export function workedOut(claimed: FigureMention, stated: readonly Stated[]): Sighting | undefined {
  const operands = stated.filter((one) => one.fit > 0 && (isCount(one) || one.kind === "year")).slice(0, MOST_OPERANDS);
  for (const a of operands) {
    for (const b of operands.filter((one) => one !== a)) {
      const [name] = workingsOf(claimed, a, b).find(([, value]) => roundsTo(claimed, value)) ?? [];
      const note = `${claimed.written} may be worked out: it is the ${name} of ${a.written} and ${b.written}.`;
      if (name) return { written: claimed.written, note, statements: [a.statement, b.statement] };
    }
  }
  return undefined;
}

/** Why a writer may be right to give a figure that the source lacks. A `rival` stands plainly in its place. */
export function excuseFor(
  claimed: FigureMention,
  { sources }: Subject,
  stated: readonly Stated[],
  rival?: Stated,
): Sighting | undefined {
  const { kind, written, digits, neighbours } = claimed;
  const because = (reason: string): Sighting => ({
    written,
    note: `"${written}" is not there. It may be ${reason}.`,
    statements: [],
  });
  if (kind === "year" || kind === "date") {
    const { snapshot } = [...sources.keys()].find((source) => isOwnDate(claimed, source)) ?? {};
    const own = snapshot?.published ? `date, ${snapshot.published.slice(0, 10)}` : "title, dateline or address";
    return (
      snapshot && {
        written,
        statements: [],
        note: `The text lacks its date, which may come from the source's own ${own}.`,
      }
    );
  }
  // Another version of the same thing gainsays a version, and a count of the same things a count.
  const isGainsaid = (side: number): boolean => !!rival && rival.neighbours[side] === neighbours[side];
  if (kind === "name") return digits.includes(".") && isGainsaid(0) ? undefined : because("part of a name");
  if (claimed.isIncidental && !(isShare(claimed) ? rival : isGainsaid(1))) return because("the writer's own count");
  return workedOut(claimed, stated);
}
