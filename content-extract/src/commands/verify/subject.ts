import { remembering } from "../../../../shared/remembering.ts";
import { queryTerms } from "../../../../shared/text/terms.ts";
import { conceptsOf, rarityIn, surenessOf } from "./concepts.ts";
import type { Statement, Statements } from "./statements.ts";

/** The words around one figure of a source, nearest first. */
export interface Surroundings {
  statement: Statement;
  /** Its clause, or its row and column. By default, the whole statement. */
  clause?: string;
}

/** How far the text of a source is about what a claim is about. */
export interface Subject {
  /** The share of itself that the claim can hope to find: less than 1 in another language. */
  reach: number;
  /** The names in it that the source never has. */
  strangers: string[];
  /** The statements that hold most of it, best first. */
  nearest: readonly Statement[];
  /** Those of some statements that hold most of it. */
  nearestOf(statements: readonly Statement[]): Statement[];
  /** From 0 to 1. */
  shareIn(statement: Statement): number;
  /**
   * Gives what each concept adds to the share of a place. Words of the `focus`, a clause of the claim, count for more
   * than its other words, and the `label` that is being looked for counts for nothing.
   */
  creditor(focus: string, label?: string): (place: Surroundings) => number[];
  /** Whether a text holds one of the concepts in some of the claim's words, names aside, if they have any. */
  isEchoed(words: string, text: string): boolean;
  /** The weight of the concepts that some words hold. */
  weightIn(words: string): number;
}

const MOST_NEAREST = 20;
const TRANSLATED_REACH = 0.75;
const ASIDE_WEIGHT = 0.35;
/** What a concept counts where it is found, beside 1 in the figure's own clause. */
const CREDIT = { heading: 0.9, statement: 0.7, setting: 0.7, leadUp: 0.5, front: 0.4 };

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

function best(tally: ReadonlyMap<Statement, number>, among: Iterable<Statement>): Statement[] {
  return [...among].sort((a, b) => (tally.get(b) ?? 0) - (tally.get(a) ?? 0)).slice(0, MOST_NEAREST);
}

/** The statements that hold most of these very words. */
export function nearestByWords(words: string, source: Statements): Statement[] {
  const tally = new Map<Statement, number>();
  for (const term of queryTerms(words)) {
    const holders = source.holding(term);
    for (const holder of holders) tally.set(holder, (tally.get(holder) ?? 0) + rarityIn(source, holders.length));
  }
  return best(tally, tally.keys());
}

/** `words` are the claim's without its measures, which must not vouch for themselves. */
export function subjectOf(words: string, source: Statements): Subject {
  const { concepts, strangers, isTranslated } = conceptsOf(words, source);
  const tally = new Map<Statement, number>();
  for (const { holders, weight } of concepts) {
    for (const holder of holders) tally.set(holder, (tally.get(holder) ?? 0) + weight);
  }
  const surenessIn = remembering((text: string) => concepts.map((concept) => surenessOf(concept, text, source)));
  const hasNames = concepts.some(({ kind }) => kind === "name");
  // A caption says what a table's figures are, as a heading does of a section.
  const nameAbove = remembering((statement: Statement): string => {
    const heading = source.headingsOf(statement).slice(1).at(-1) ?? "";
    return statement.block.kind === "table" ? `${heading}\n${source.captionOf(statement.block)}` : heading;
  });
  const creditor: Subject["creditor"] = (focus, label = "") => {
    const [inFocus, inLabel, inFront] = [surenessIn(focus), surenessIn(label), surenessIn(source.front)];
    const weights = concepts.map(({ weight }, index) =>
      inLabel[index] ? 0 : weight * (inFocus[index] ? 1 : ASIDE_WEIGHT),
    );
    const total = sum(weights) || 1;
    return ({ statement, clause = statement.text }) => {
      const [inClause = [], inStatement = [], inHeading = [], inSetting = []] = [
        clause,
        statement.text,
        nameAbove(statement),
        source.settingOf(statement),
      ].map(surenessIn);
      const inLeadUp = hasNames ? surenessIn(source.leadUpOf(statement)) : [];
      const near = concepts.map(({ kind }, index) =>
        Math.max(
          inClause[index] ?? 0,
          CREDIT.statement * (inStatement[index] ?? 0),
          CREDIT.heading * (inHeading[index] ?? 0),
          CREDIT.setting * (inSetting[index] ?? 0),
          kind === "name" ? CREDIT.leadUp * (inLeadUp[index] ?? 0) : 0,
        ),
      );
      const front = near.some((sureness, index) => sureness * (weights[index] ?? 0) > 0) ? CREDIT.front : 0;
      return weights.map(
        (weight, index) => (Math.max(near[index] ?? 0, front * (inFront[index] ?? 0)) * weight) / total,
      );
    };
  };
  const whole = creditor(words);
  const top = best(tally, tally.keys());
  // What a heading or a sentence names, the next few go on about without naming it.
  const following = top
    .slice(0, MOST_NEAREST / 2)
    .flatMap(({ index, block }) => source.all.slice(index + 1, index + (block.kind === "heading" ? 9 : 3)));
  return {
    reach: isTranslated ? TRANSLATED_REACH : 1,
    strangers,
    nearest: [...new Set([...top, ...following])],
    nearestOf: (statements) => best(tally, statements),
    shareIn: (statement) => sum(whole({ statement })),
    creditor,
    isEchoed(some, text) {
      const [ours, theirs] = [surenessIn(some), surenessIn(text)];
      const asked = [...concepts.keys()].filter((index) => ours[index] === 1 && concepts[index]?.kind === "common");
      return asked.length === 0 || asked.some((index) => theirs[index]);
    },
    weightIn: (text) => sum(surenessIn(text).map((sureness, index) => sureness * (concepts[index]?.weight ?? 0))),
  };
}
