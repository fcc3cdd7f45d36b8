import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { agrees, amountOf, isLike, isShare, roundsTo } from "./agreement.ts";
import { figuresIn, type Quantity } from "./figures.ts";
import type { Literals } from "./literals.ts";
import type { FigureMention } from "./mentions.ts";
import type { Stated } from "./sightings.ts";
import type { IndexedSource, Statement } from "./statements.ts";

interface Excuse {
  note: string;
  statements: Statement[];
}

/** With more, some pair would give any figure by chance. */
const MOST_OPERANDS = 6;
const DATELINE_REACH = 300;
const RATIO = /\b(?:per|times|average|each|fold)\b|\d[x×/]|[倍每均]/i;
const RELATIVE_YEAR = /\b(?:next|last|previous|coming) (?:year|spring|summer|autumn|fall|winter)|[去明上]年/i;
const RELATIVE_DAY =
  /\b(?:yesterday|tomorrow|last night|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b|[昨明][日天晚]|周[一二三四五六日]/i;

/** A page says "on Friday" and "next year", and its reader writes the dates. */
function ownDate(
  { figure }: FigureMention,
  { snapshot }: IndexedSource,
  stated: readonly Stated[],
): Excuse | undefined {
  const { published, modified, title, source_url, markdown } = snapshot;
  const date = [published, modified].map((day) => day?.slice(0, 10)).join(" ");
  const dates = figuresIn(
    [
      date,
      title,
      figure.kind === "day" ? markdown.slice(0, DATELINE_REACH) : "",
      source_url.replace(/^\w+:\/\/[^/]*/, ""),
    ].join("\n"),
  );
  const [relative, reach] = figure.kind === "year" ? [RELATIVE_YEAR, 1] : [RELATIVE_DAY, 6];
  const isNear = (own: Quantity): boolean =>
    own.kind === figure.kind &&
    Math.abs(amountOf(own) - amountOf(figure) + 30 * ((own.month ?? 0) - (figure.month ?? own.month ?? 0))) <= reach &&
    relative.test(markdown);
  if (!dates.some((own) => agrees(figure, own) || isNear(own))) return undefined;
  const note = `The text lacks its date, which may come from the source's own ${published ? `date, ${published.slice(0, 10)}` : "title, dateline or address"}.`;
  return { note, statements: stated.slice(0, 1).map(({ statement }) => statement) };
}

function workingsOf({ figure, clause }: FigureMention, a: Quantity, b: Quantity): [name: string, value: number][] {
  const [x, y] = [amountOf(a), amountOf(b)];
  if (a.kind === "year" && b.kind === "year")
    return figure.unit?.dimension === "time" || !figure.unit ? [["difference", x - y]] : [];
  if (a.kind !== "measure" || b.kind !== "measure") return [];
  const workings: [string, number][] = [];
  if (isLike(a, b) && isLike(figure, a)) workings.push(["sum", x + y], ["difference", x - y]);
  if (isLike(a, b) && isShare(figure) && !isShare(a))
    workings.push(["change", Math.abs(100 * (x / y - 1))], ["share", (100 * x) / y]);
  if (RATIO.test(clause)) workings.push(["ratio", x / y]);
  return workings;
}

/** From two figures of one sentence, row or column, or two that the claim itself gives. */
function workedOut(
  claimed: FigureMention,
  { figures }: Literals,
  source: IndexedSource,
  stated: readonly Stated[],
): Excuse | undefined {
  const isGiven = (one: Stated): boolean =>
    figures.some(({ figure }) => agrees(figure, one.figure, source.scalesOf(one.statement)));
  const usable = stated.filter(({ figure, fit }) => !figure.isIncidental && fit > 0);
  const operands = usable.slice(0, MOST_OPERANDS);
  for (const a of operands) {
    for (const b of operands) {
      const isColumn = a.statement.header && a.statement.header === b.statement.header && a.column === b.column;
      if (a === b || !(a.statement === b.statement || isColumn || isGiven(a) || isGiven(b))) continue;
      const scales = [1, ...source.scalesOf(a.statement)];
      const [name] =
        workingsOf(claimed, a.figure, b.figure).find(([, value]) =>
          scales.some((scale) => roundsTo(claimed.figure, value * scale)),
        ) ?? [];
      if (!name) continue;
      const note = `${claimed.written} is not there. It may be worked out: the ${name} of ${a.written} and ${b.written}.`;
      return { note, statements: [a.statement, b.statement] };
    }
  }
  return undefined;
}

/** A sentence's first word has a capital in any case, so "Apollo 11" cannot be told from "Supports 11". */
function mayBeOpeningName({ figure, written, clause, neighbours: [before = ""] }: FigureMention): boolean {
  const isBare = figure.kind === "measure" && /^[\d.]+$/.test(written) && !figure.hedge;
  return (
    isBare &&
    /^[a-z]/.test(before) &&
    figure.start === before.length + 1 &&
    /^[A-Z]/.test(clause) &&
    !STOP_WORDS.has(before)
  );
}

/** Why a writer may be right to give a figure that the source lacks. `stated` are the source's figures, the best fit first. */
export function excuseFor(
  claimed: FigureMention,
  literals: Literals,
  source: IndexedSource,
  stated: readonly Stated[],
  rival?: Stated,
): Excuse | undefined {
  const { figure, written } = claimed;
  if (figure.kind === "name" || (!rival && mayBeOpeningName(claimed))) {
    const isOtherVersion = figure.digits.includes(".") && rival?.neighbours[0] === claimed.neighbours[0];
    return rival && isOtherVersion
      ? undefined
      : { note: `${written} is not there. It may be part of a name.`, statements: [] };
  }
  if (figure.kind !== "measure") return ownDate(claimed, source, stated);
  if (figure.isIncidental && !rival)
    return { note: `"${written}" is not there. It may be the writer's own count.`, statements: [] };
  return workedOut(claimed, literals, source, stated);
}
