import { inline } from "../output/markdown.ts";
import { type Heading, shortTitle } from "../text/outline.ts";
import { type Piece, termsOver } from "./candidates.ts";
import type { Scored } from "./score.ts";

/** Some of many like things, which a reader could take for all. */
interface Sample {
  shown: number;
  total: number;
  /** One that is left out matches about as well as the best that is shown. */
  isTie: boolean;
  /** Those shown look like a list. */
  isList: boolean;
  told: string;
}

const FEWEST_ALIKE = 8;
/** Fewer than this do not look like a list. */
const FEWEST_SHOWN = 3;
const TIE = 0.8;
const TITLE_WEIGHT = 50;

/** The best score of each member of a group, and which members are shown. */
type Group<Member> = { scores: Map<Member, number>; shown: Set<Member> };

function note<Key, Member>(groups: Map<Key, Group<Member>>, key: Key, member: Member, score: number, isShown: boolean) {
  const group = groups.get(key) ?? { scores: new Map(), shown: new Set() };
  groups.set(key, group);
  group.scores.set(member, Math.max(score, group.scores.get(member) ?? 0));
  if (isShown) group.shown.add(member);
}

function sampleOf<Member>({ scores, shown }: Group<Member>, total: number, told: string, best: number): Sample {
  const isTie = [...scores].some(([member, score]) => !shown.has(member) && score >= TIE * best);
  return { shown: shown.size, total, isTie, isList: shown.size >= FEWEST_SHOWN, told: `Only ${shown.size} of ${told}` };
}

/** Says so when the pieces that are shown are only some of a table's rows, a list's items or a reference's entries. */
export function sampleWarning(
  scored: readonly Scored[],
  isShown: (from: Scored, piece: Piece) => boolean,
  markdownOf: (document: number) => string,
): string | undefined {
  const tables = new Map<Scored["whole"], Group<number>>();
  const lists = new Map<Scored["whole"], Group<number>>();
  const families = new Map<Heading | number, Group<Heading>>();
  const documents = new Map<Scored["whole"], number>();
  const touched = new Set(
    scored.flatMap((from) => (from.pieces.some((piece) => isShown(from, piece)) ? from.whole : [])),
  );
  let best = 0;
  for (const from of scored) {
    const { whole, document, path, score, shares, pieces } = from;
    best = Math.max(best, score);
    for (const [at, heading] of path.entries())
      if (heading.level > 0) note(families, path[at - 1] ?? document, heading, score, touched.has(whole));
    if (!touched.has(whole)) continue;
    documents.set(whole, document);
    for (const [at, piece] of pieces.entries()) {
      const own = [score * (shares[at] ?? 1), isShown(from, piece)] as const;
      if (whole.kind === "table") {
        const line = markdownOf(document).lastIndexOf("\n", piece.start - 1) + 1;
        if (line > whole.start && /[\p{L}\p{N}]/u.test(piece.words)) note(tables, whole, line, ...own);
      } else {
        const item = termsOver(from, piece).find((at) => at >= whole.start);
        if (item !== undefined) note(lists, whole, item, ...own);
      }
    }
  }
  const samples = [
    ...[...tables].map(([table, group]) => {
      const rows =
        markdownOf(documents.get(table) ?? 0)
          .slice(table.start, table.end)
          .split("\n").length - 2;
      return sampleOf(
        group,
        rows,
        `a table's ${rows} rows are shown. For all, use --grep, or --sql to count or sum.`,
        best,
      );
    }),
    ...[...lists.values()].map((group) => {
      const { size } = group.scores;
      return sampleOf(group, size, `a list's ${size} items are shown. For all, use --grep.`, best);
    }),
    ...[...families].map(([parent, group]) => {
      const { size } = group.scores;
      const place = typeof parent === "number" ? "" : ` under "${inline(shortTitle(parent.title), TITLE_WEIGHT)}"`;
      const sample = sampleOf(
        group,
        size,
        `the ${size} sections${place} are quoted. For all, use --grep or --outline.`,
        best,
      );
      // Any answer comes from some of a document's sections. It is a sample if it has many of them, or others as good wait.
      const isList = sample.isList && (sample.isTie || sample.shown >= FEWEST_ALIKE);
      return { ...sample, isTie: false, isList };
    }),
  ];
  return samples
    .filter(({ shown, total }) => shown > 0 && shown < total && total >= FEWEST_ALIKE)
    .filter(({ isList, isTie }) => isTie || isList)
    .sort((a, b) => b.shown - a.shown)[0]?.told;
}
