import type { Context } from "../../../../shared/context.ts";
import { breathe } from "../../../../shared/deadline.ts";
import { queryTerms, termSet } from "../../../../shared/text/terms.ts";
import type { Claim } from "./claims.ts";
import { evidenceFor } from "./evidence.ts";
import { isCheckable, literalsOf, MOST_FIGURES } from "./literals.ts";
import type { CheckedClaim } from "./output.ts";
import { type Sighting, sightFigure, sightQuotation } from "./sightings.ts";
import type { Statement } from "./statements.ts";
import { type Subject, subjectOf, sum } from "./subject.ts";

/** The share of a claim's words that a passage has when it is plainly about the same thing. Glosses reach less. */
const SAME_THING = { own: 0.55, translated: 0.4 };

const DENIAL =
  /(?:\b(?:not|no|never|cannot)|n['’]t)\b(?! (?:only|exceed|\w+ than)|\.)|没有|[并尚][未不非]|不[是会能再支]/i;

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
function doubtAbout({ text }: Claim, seen: readonly Sighting[], subject: Subject): string | undefined {
  const { concepts, isTranslated } = subject;
  const statements = seen.flatMap((sighting) => sighting.statements);
  const words = statements.flatMap((one) => [one.setting, one.header?.text, one.text]);
  // The claim's "November 5" is there, though the source writes "Nov. 5".
  const sureness = subject.surenessIn([...words, ...seen.map(({ written }) => written)].join("\n"));
  // Any word that opens a sentence has a capital, so there the source must give it one too.
  const names = concepts.map(
    ({ word, holders }) =>
      /^\p{Lu}/u.test(word) &&
      (!text.startsWith(word) || (holders.size > 0 && [...holders.keys()].every((one) => one.text.includes(word)))),
  );
  // One word of a name is enough. But a word that other rows of the table have names those, with or without a capital.
  const isNamed = (at: number): boolean => !!names[at] && sureness[at] !== 0;
  const isOfTable = ([{ header }, surely]: [Statement, number]): boolean =>
    surely === 1 && !!header && statements.some((one) => one.header === header);
  const stranger = concepts.find(
    ({ holders }, at) =>
      sureness[at] === 0 &&
      ((names[at] && !isTranslated && !isNamed(at - 1) && !isNamed(at + 1)) || [...holders].some(isOfTable)),
  );
  if (stranger) return `does not name ${stranger.word}`;
  const share = sum(concepts.map(({ weight }, at) => weight * (sureness[at] ?? 0)));
  if (share < SAME_THING[isTranslated ? "translated" : "own"]) return "lacks many of its words";
  const theirs = seen.flatMap((one) => one.clause ?? one.statements.map((statement) => statement.text)).join(" ");
  if (denies(theirs, text)) return "has a denial that the sentence lacks";
  return denies(text, theirs) ? "lacks the sentence's denial" : undefined;
}

/** Compares a claim with those of its sources that could be read. */
export async function checkClaim(
  ctx: Context,
  claim: Claim,
  sources: Subject["sources"],
): Promise<Pick<CheckedClaim, "verdict" | "missing" | "passages"> & { notes: string[] }> {
  await breathe(ctx);
  const literals = literalsOf(claim);
  const { quotations, figures, topic } = literals;
  if (figures.length + quotations.length > MOST_FIGURES) {
    const notes = [`Not checked: it has over ${MOST_FIGURES} figures. Split it.`];
    return { verdict: "to_judge", missing: [], passages: [], notes };
  }
  const subject = subjectOf(topic, sources);
  const seen: Sighting[] = [];
  for (const quotation of quotations) {
    seen.push(sightQuotation(quotation, claim.text, subject));
    await breathe(ctx);
  }
  for (const figure of figures) seen.push(await sightFigure(ctx, figure, figures, subject));
  const missing = seen.filter(({ isMissing }) => isMissing);
  const doubted = seen.filter(({ note }) => note);
  const isAllThere = missing.length + doubted.length === 0 && isCheckable(literals);
  const doubt = isAllThere && doubtAbout(claim, seen, subject);
  const notes = [
    ...doubted.map(({ note }) => note),
    doubt && `What it quotes or counts is there, but that passage ${doubt}.`,
    subject.nearest.length === 0 && "The source has none of its words.",
  ];
  const decisive = [...missing, ...doubted, ...seen].flatMap(({ statements }) => statements);
  return {
    verdict: missing.length > 0 ? "not_found" : isAllThere && !doubt ? "found" : "to_judge",
    missing: [...new Set(missing.map(({ written }) => written))],
    passages: evidenceFor(subject, decisive, figures),
    notes: notes.filter((note) => typeof note === "string"),
  };
}
