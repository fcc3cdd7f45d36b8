import type { Context } from "../../../../shared/context.ts";
import { breathe } from "../../../../shared/deadline.ts";
import { tableRow } from "../../../../shared/markdown/write.ts";
import { queryTerms, termSet } from "../../../../shared/text/terms.ts";
import { agrees, isLike } from "./agreement.ts";
import { citedPlace } from "./cited-place.ts";
import type { Claim } from "./claims.ts";
import { type Exhibit, evidenceFor } from "./evidence.ts";
import { figuresIn, type Quantity } from "./figures.ts";
import { isCheckable, type Literals, literalsOf, MOST_FIGURES } from "./literals.ts";
import type { CheckedClaim } from "./output.ts";
import { OUTCOMES, type Sighting, sightFigure, sightQuotation } from "./sightings.ts";
import type { IndexedSource } from "./statements.ts";
import { type Subject, subjectOf, sum } from "./subject.ts";

/** The share of a claim's words that a passage has when it is plainly about the same thing. Glosses reach less. */
const SAME_THING = { own: 0.55, translated: 0.4 };
const WIDE_ROW = 500;

const DENIAL =
  /(?:\b(?:not|no|never|cannot)|n['’]t)\b(?! (?:only|exceed|\w+ than)|\.)|没有|[并尚][未不非]|不[是会能再支]/i;

type Seen = Sighting & { subject: Subject; name: string; figure?: Quantity };

const rankOf = ({ outcome }: Sighting): number => OUTCOMES.indexOf(outcome);

/** The first words after each denial. */
const deniedIn = (text: string): string[][] =>
  text
    .split(DENIAL)
    .slice(1)
    .map((rest) => queryTerms(rest.slice(0, 60)).slice(0, 2));

/** Whether one text denies words that the other says with no denial. */
function denies(text: string, other: string): boolean {
  const [said, denied] = [termSet(other), deniedIn(other).flat()];
  return deniedIn(text).some(
    (terms) => terms.some((term) => said.has(term)) && !terms.some((term) => denied.includes(term)),
  );
}

/** How the passage that has all of a claim's quotations and figures falls short of being plainly about the same thing. */
function doubtAbout(claim: Claim, seen: readonly Seen[]): string | undefined {
  const wordsAt = (some: readonly Seen[]): string =>
    some
      .flatMap(({ subject, statements }) =>
        statements.map((one) => `${subject.source.settingOf(one)}\n${one.header?.text ?? ""}\n${one.text}`),
      )
      .join("\n");
  const [{ subject } = {}] = seen;
  if (!subject) return undefined;
  // The claim's "November 5" is there, though the source writes "Nov. 5".
  const sureness = subject.surenessIn([wordsAt(seen), ...seen.map(({ name }) => name)].join("\n"));
  const { concepts } = subject;
  const tables = new Set(seen.flatMap(({ statements }) => statements.flatMap(({ header }) => header ?? [])));
  // One word of a name is enough. But a word that other rows of the table have names those, with or without a capital.
  const isNamed = (at: number): boolean => !!concepts[at]?.isName && sureness[at] !== 0;
  const stranger = concepts.find(
    ({ isName, holders }, at) =>
      sureness[at] === 0 &&
      ((isName && !subject.isTranslated && !(isNamed(at - 1) || isNamed(at + 1))) ||
        [...holders].some(([{ header }, surely]) => surely === 1 && header && tables.has(header))),
  );
  if (stranger) return `does not name ${stranger.word}`;
  const share = sum(subject.concepts.map(({ weight }, at) => weight * (sureness[at] ?? 0)));
  if (share < (subject.isTranslated ? SAME_THING.translated : SAME_THING.own)) return "lacks many of its words";
  // The year or version of an amount is the one beside that amount, whatever other passages have.
  const beside = figuresIn(wordsAt(seen.filter(({ figure }) => figure?.kind === "measure")));
  const isOfOther = (label: Quantity): boolean =>
    beside.some((one) => isLike(label, one)) && !beside.some((one) => agrees(label, one));
  const misplaced = seen.find(({ figure }) => figure && figure.kind !== "measure" && isOfOther(figure));
  if (misplaced) return `is not plainly of ${misplaced.name}`;
  const theirs = seen.flatMap(({ clause, statements }) => clause ?? statements.map(({ text }) => text)).join(" ");
  if (denies(theirs, claim.text)) return "has a denial that the sentence lacks";
  return denies(claim.text, theirs) ? "lacks the sentence's denial" : undefined;
}

/** A row comes under its header. Of a wide one, only the first column is kept and those that the claim speaks of. */
function textOf({ subject, statement }: Exhibit, { figures }: Literals): string {
  const { text, cells = [], header } = statement;
  if (!header?.cells) return text;
  if (header.text.length + text.length <= WIDE_ROW) return `${header.text}\n${text}`;
  const names = header.cells;
  const stated = subject.source
    .mentionsOf(statement)
    .filter((one) => figures.some(({ figure }) => agrees(figure, one.figure)));
  const kept = cells.map(
    (cell, at) =>
      at === 0 || stated.some(({ column }) => column === at) || subject.surenessIn(`${names[at]} ${cell}`).includes(1),
  );
  const narrowed = (row: readonly string[]): string =>
    tableRow(row.flatMap((cell, at) => (kept[at] ? cell : kept[at - 1] ? "…" : [])));
  return `${narrowed(names)}\n${narrowed(cells)}`;
}

/** Compares a claim with those of its sources that could be read, by the address that cites each. */
export async function checkClaim(
  ctx: Context,
  claim: Claim,
  sources: ReadonlyMap<string, IndexedSource>,
): Promise<Pick<CheckedClaim, "verdict" | "missing" | "passages"> & { notes: string[] }> {
  const literals = literalsOf(claim);
  if (literals.figures.length + literals.quotations.length > MOST_FIGURES)
    return {
      verdict: "to_judge",
      missing: [],
      passages: [],
      notes: [`Not checked: it has over ${MOST_FIGURES} figures. Split it.`],
    };
  const urls = new Map(
    [...sources].map(([url, source]) => [subjectOf(literals.topic, source, citedPlace(source.snapshot, url)), url]),
  );
  const subjects = [...urls.keys()];
  const seen: Seen[] = [];
  for (const literal of [...literals.quotations, ...literals.figures]) {
    const sightings: Seen[] = [];
    for (const subject of subjects) {
      sightings.push(
        typeof literal === "string"
          ? { ...sightQuotation(literal, claim.text, subject), subject, name: literal }
          : {
              ...(await sightFigure(ctx, literal, literals, subject)),
              subject,
              name: literal.written,
              figure: literal.figure,
            },
      );
      await breathe(ctx);
    }
    seen.push(...sightings.sort((a, b) => rankOf(a) - rankOf(b) || (b.fit ?? 0) - (a.fit ?? 0)).slice(0, 1));
  }
  seen.sort((a, b) => rankOf(b) - rankOf(a));
  const exhibits = evidenceFor(
    subjects,
    seen.flatMap(({ subject, statements }) => statements.map((statement) => ({ subject, statement }))),
  );

  const missing = seen.filter(({ outcome }) => outcome === "absent" || outcome === "other").map(({ name }) => name);
  const isAllThere = isCheckable(literals) && seen.every(({ outcome }) => outcome === "there");
  const doubt = isAllThere ? doubtAbout(claim, seen) : undefined;
  const notes = [
    ...seen.map(({ note }) => note),
    doubt && `What it quotes or counts is there, but that passage ${doubt}.`,
    subjects.every(({ nearest }) => nearest.length === 0) && "The source has none of its words.",
  ];
  return {
    verdict: missing.length > 0 ? "not_found" : isAllThere && !doubt ? "found" : "to_judge",
    missing: [...new Set(missing)],
    passages: exhibits.map((exhibit) => {
      const { snapshot, locate } = exhibit.subject.source;
      const { title, published, document_id } = snapshot;
      return {
        text: textOf(exhibit, literals),
        ...locate(exhibit.statement),
        url: urls.get(exhibit.subject),
        title,
        published,
        document_id: document_id || undefined,
      };
    }),
    notes: [...new Set(notes.filter((note) => typeof note === "string"))],
  };
}
