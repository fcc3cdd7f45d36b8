import { tableRow } from "../../../../shared/markdown/write.ts";
import { weigh } from "../../../../shared/text/weight.ts";
import { agrees } from "./agreement.ts";
import type { Quantity } from "./figures.ts";
import type { Evidence } from "./output.ts";
import type { Statement } from "./statements.ts";
import { type Subject, sum } from "./subject.ts";

const EVIDENCE = { characters: 720, sentences: 4, statements: 8 };
/** What a word counts once it has been shown, and the least that a further statement must add. */
const REPEAT = 0.25;
const LEAST_GAIN = 0.03;
/** The sentence beside one that is shown may go on about it in other words. */
const BESIDE = 0.07;
const WIDE_ROW = 500;
const FRAGMENT_WEIGHT = 70;

/** A heading, a byline or a date on a line of its own is not counted as one. */
const isSentence = ({ isHeading, cells, text }: Statement): boolean =>
  cells !== undefined || (!isHeading && weigh(text) > FRAGMENT_WEIGHT);

/** A row comes under its header. Of a wide one, only the first column is kept and those that the claim speaks of. */
function textOf(statement: Statement, subject: Subject, claimed: readonly Quantity[]): string {
  const { source, text, cells = [], header } = statement;
  if (!header?.cells) return text;
  if (header.text.length + text.length <= WIDE_ROW) return `${header.text}\n${text}`;
  const names = header.cells;
  const stated = source.figuresOf(statement).filter((one) => claimed.some((own) => agrees(own, one)));
  const columns = [0, ...stated.map(({ column }) => column)];
  const kept = cells.map((cell, at) => columns.includes(at) || subject.surenessIn(`${names[at]} ${cell}`).includes(1));
  const narrowed = (row: readonly string[]): string =>
    tableRow(row.flatMap((cell, at) => (kept[at] ? cell : kept[at - 1] ? "…" : [])));
  return `${narrowed(names)}\n${narrowed(cells)}`;
}

function neighboursOf(statement: Statement): Statement[] {
  const { statements } = statement.source;
  const at = statements.indexOf(statement);
  return statements.slice(Math.max(0, at - 1), at + 2).filter(({ cells, isHeading }) => !cells && !isHeading);
}

/** The best statement at a cited place; those on which the verdict rests; then, in turn, whichever adds most of the claim. */
function choose({ sources, concepts, cited, nearest }: Subject, decisive: readonly Statement[]): Statement[] {
  let chosen: Statement[] = [];
  let beside: Statement[] = [];
  const gainOf = (statement: Statement): number =>
    sum(
      concepts.map(({ weight, holders }) => {
        const isShown = chosen.some((one) => (holders.get(one) ?? 0) >= (holders.get(statement) ?? 0));
        return weight * (holders.get(statement) ?? 0) * (isShown ? REPEAT : 1);
      }),
    );
  const bestOf = (statements: readonly Statement[]): Statement[] => {
    const gains = statements.map((statement) => ({ statement, gain: gainOf(statement) }));
    for (const one of gains)
      if (beside.includes(one.statement) && (one.gain > 0 || chosen.length < 2)) one.gain += BESIDE;
    const [best] = gains.sort((a, b) => b.gain - a.gain);
    return best && best.gain > (chosen.length > 0 ? LEAST_GAIN : 0) ? [best.statement] : [];
  };
  // Two tables may have the same row under other headers.
  const isNew = ({ text, header }: Statement): boolean =>
    !chosen.some((one) => one.text === text && one.header === header);
  chosen = [...new Set([...bestOf([...cited]), ...decisive])];
  for (let count = chosen.length; count < EVIDENCE.statements; count++) {
    if (chosen.filter(isSentence).length >= EVIDENCE.sentences) break;
    const room = count === 0 ? Infinity : EVIDENCE.characters - sum(chosen.map(({ text }) => text.length));
    beside = chosen.flatMap(neighboursOf);
    chosen.push(...bestOf([...nearest, ...beside].filter((one) => isNew(one) && one.text.length <= room)));
  }
  // A source with none of the claim's words shows how it opens.
  return chosen.length > 0 ? chosen : [...sources.keys()].flatMap(({ statements }) => statements.slice(0, 1));
}

/** The few statements that together cover most of a claim. */
export function evidenceFor(
  subject: Subject,
  decisive: readonly Statement[],
  claimed: readonly Quantity[],
): Evidence[] {
  // A row brings its header, and a heading proves least.
  return choose(subject, decisive)
    .filter((statement, _, chosen) => !chosen.some(({ header }) => header === statement))
    .sort((a, b) => Number(a.isHeading) - Number(b.isHeading))
    .map((statement) => {
      const { source } = statement;
      const { title, published, document_id } = source.snapshot;
      const about = { url: subject.sources.get(source), title, published, document_id: document_id || undefined };
      return { text: textOf(statement, subject, claimed), ...source.locate(statement), ...about };
    });
}
