import type { Context } from "../../../../shared/context.ts";
import { breathe } from "../../../../shared/deadline.ts";
import { queryTerms, termSet } from "../../../../shared/text/terms.ts";
import { citedPlace } from "./cited-place.ts";
import type { Claim } from "./claims.ts";
import { type Exhibit, evidenceFor } from "./evidence.ts";
import { isCheckable, literalsOf } from "./literals.ts";
import type { CheckedClaim, Evidence } from "./output.ts";
import { OUTCOMES, type Sighting, sightFigure, sightQuotation } from "./sightings.ts";
import type { IndexedSource } from "./statements.ts";
import { type Subject, subjectOf, sum } from "./subject.ts";

const E = (name: string, value: number): number => (globalThis as any).T?.[name] ?? value;
/** Each figure of a sentence is weighed against all its others. */
export const MOST_FIGURES = 50;
/** The share of a claim's words that a passage has when it is plainly about the same thing. Glosses reach less. */
const SAME_THING = { get own() { return E("COV", 0.6); }, translated: 0.45 };

const DENIAL = /(?:\b(?:not|no|never|cannot)|n['’]t)\b(?! (?:only|exceed|\w+ than)|\.)|没有|[并尚][未不非]|不[是会能再支]/i;
const RISE = /\b(?:increas|ris(?:e|en|es|ing)\b|rose\b|gr[eo]w|up\b(?! to)|climb|jump|profit)|增长|增加|上升|上涨|提高|盈利/i;
const FALL = /\b(?:decreas|declin|f[ae]ll|drop|down\b|shr[aiu]nk|loss)|下降|减少|下跌|下滑|降低|亏损/i;
const directionOf = (text: string): number => Number(RISE.test(text)) - Number(FALL.test(text));

type Seen = Sighting & { subject: Subject; name: string; said?: string };

const rankOf = ({ outcome }: Sighting): number => OUTCOMES.indexOf(outcome);

/** Whether one text denies words that the other says with no denial. */
function denies(text: string, other: string): boolean {
  const denial = DENIAL.exec(text);
  if (!denial || DENIAL.test(other)) return false;
  const said = termSet(other);
  const from = denial.index + denial[0].length;
  return queryTerms(text.slice(from, from + 60)).slice(0, 2).some((term) => said.has(term));
}

/** Why a claim should be read though all its quotations and figures are there, if it should. */
function doubtAbout(claim: Claim, seen: readonly Seen[]): string | undefined {
  const [{ subject } = {}] = seen;
  if (!subject) return undefined;
  const texts = seen.flatMap(({ statements }) => statements.map(({ text, header }) => `${header?.text ?? ""} ${text}`));
  const settings = seen.flatMap(({ subject: { source }, statements }) => statements.map(source.settingOf));
  const sureness = subject.surenessIn([...texts, ...settings].join("\n"));
  const stranger = subject.concepts.find(({ isName }, at) => isName && sureness[at] === 0);
  if (E("NAME", 1) && stranger && !subject.isTranslated) return `The passage that has them does not name ${stranger.word}.`;
  const share = sum(subject.concepts.map(({ weight }, at) => weight * (sureness[at] ?? 0)));
  if (share < (subject.isTranslated ? SAME_THING.translated : SAME_THING.own)) return "The passage that has them lacks much of the rest.";
  const theirs = seen.map(({ clause, statements }) => clause ?? statements.map(({ text }) => text).join(" ")).join(" ");
  if (E("DEN", 1) && (denies(claim.text, theirs) || denies(theirs, claim.text))) return "Only one of the two has a denial.";
  const isTurned = seen.some(({ said = "", clause = "" }) => directionOf(said) * directionOf(clause) < 0);
  return isTurned ? "One speaks of a rise or gain, and the other of a fall or loss." : undefined;
}

function passageOf({ subject: { source }, statement: { start, text, header } }: Exhibit, url: string | undefined): Evidence {
  const { document_id, title, published } = source.snapshot;
  return { text: header ? `${header.text}\n${text}` : text, ...source.locate(start), url, title, published, document_id };
}

/** Compares a claim with those of its sources that could be read, by the address that cites each. */
export async function checkClaim(ctx: Context, claim: Claim, sources: ReadonlyMap<string, IndexedSource>): Promise<Pick<CheckedClaim, "verdict" | "missing" | "passages"> & { notes: string[] }> {
  const literals = literalsOf(claim);
  if (literals.figures.length + literals.quotations.length > MOST_FIGURES)
    return { verdict: "to_judge", missing: [], passages: [], notes: [`Not checked: it has over ${MOST_FIGURES} figures. Split it.`] };
  const urls = new Map([...sources].map(([url, source]) => [subjectOf(literals.topic, source), url]));
  const subjects = [...urls.keys()];
  const seen: Seen[] = [];
  for (const literal of [...literals.quotations, ...literals.figures]) {
    const sightings: Seen[] = [];
    for (const subject of subjects) {
      sightings.push(
        typeof literal === "string"
          ? { ...sightQuotation(literal, subject), subject, name: literal }
          : { ...(await sightFigure(ctx, literal, literals, subject)), subject, name: literal.written, said: literal.clause },
      );
      await breathe(ctx);
    }
    seen.push(...sightings.sort((a, b) => rankOf(a) - rankOf(b) || (b.fit ?? 0) - (a.fit ?? 0)).slice(0, 1));
  }
  seen.sort((a, b) => rankOf(b) - rankOf(a));
  const places = new Map([...urls].flatMap(([subject, url]) => {
    const place = citedPlace(subject.source.snapshot, url);
    return place ? [[subject, place] as const] : [];
  }));
  const exhibits = evidenceFor(subjects, seen.flatMap(({ subject, statements }) => statements.map((statement) => ({ subject, statement }))), places);

  const missing = seen.filter(({ outcome }) => outcome === "absent" || outcome === "other").map(({ name }) => name);
  const isAllThere = isCheckable(literals) && seen.every(({ outcome }) => outcome === "there");
  const doubt = isAllThere ? doubtAbout(claim, seen) : undefined;
  const notes = [
    ...seen.map(({ note }) => note),
    doubt && `Its quotations and figures are there. ${doubt}`,
    exhibits.length === 0 && "The source has none of its words.",
  ];
  return {
    verdict: missing.length > 0 ? "not_found" : isAllThere && !doubt ? "found" : "to_judge",
    missing: [...new Set(missing)],
    passages: exhibits.map((exhibit) => passageOf(exhibit, urls.get(exhibit.subject))),
    notes: [...new Set(notes.filter((note) => typeof note === "string"))],
  };
}
