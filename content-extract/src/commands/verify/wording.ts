import type { Span } from "../../../../shared/markdown/blocks.ts";
import { STOP_WORDS } from "../../../../shared/text/stop-words.ts";
import { termsOf } from "../../../../shared/text/terms.ts";
import { fold } from "../../../../shared/text/words.ts";

const TOKEN = /[\u3040-\u9fff]|(?:(?![\u3040-\u9fff])[\p{L}\d]|(?<=\d)[.,](?=\d)|['’](?=t\b))+/gu;
const NEGATION = /^(?:not|no|never|cannot|neither|nor|none|without|\w+n['’]t|[不没未无非])$/;
const RISE =
  /\b(?:increas|ris(?:e|en|es|ing)\b|rose\b|gr[eo]w|up\b|climb|jump|surg|soar|gain(?:s|ed)?\b)|增长|增加|上升|上涨|提高|提升/i;
const MOVES_DOWN =
  /\b(?:decreas|declin|f[ae]ll|drop|down\b|shr[aiu]nk|slip|plung|plummet|tumbl|slump)|下降|减少|下跌|下滑|降低/i;
const IS_BELOW_ZERO = /\b(?:lower|reduc|loss|lost\b|minus|negative|below|deficit)|亏损|零下|负/i;

const DIRECTION = new RegExp(`(?:${RISE.source}|${MOVES_DOWN.source})[a-z]*`, "gi");

const tokensOf = (text: string): string[] => fold(text).match(TOKEN) ?? [];
/** An ideograph is about half a word, and "in the" stands beside many a figure. */
const lengthOf = (tokens: readonly string[]): number =>
  tokens.reduce((sum, token) => sum + (token.charCodeAt(0) >= 0x3040 || STOP_WORDS.has(token) ? 0.6 : 1), 0);

const SLOT_CHARS = 200;

/** The words on each side of a figure, nearest first. */
export type Slot = readonly [before: string[], after: string[]];

export function slotOf(text: string, { start, end }: Span): Slot {
  return [
    tokensOf(text.slice(Math.max(0, start - SLOT_CHARS), start)).reverse(),
    tokensOf(text.slice(end, end + SLOT_CHARS)),
  ];
}

/** The words right after a figure, which say what it counts. */
export function countedBy(text: string, { end }: Span): string {
  return (
    /^\+? ?(?!(?:and|or|to|in|on|of|at|by|for)\b)\p{L}[\p{L}-]*(?: [\p{L}-]+){0,2}/u.exec(
      text.slice(end, end + 60),
    )?.[0] ?? ""
  );
}

/** How many words two figures have in common beside them, up to the first difference on each side. */
export function sharedWording(a: Slot, b: Slot): number {
  const shared = (ours: string[], theirs: string[]): number => {
    const differs = ours.findIndex((token, place) => token !== theirs[place]);
    return lengthOf(differs < 0 ? ours : ours.slice(0, differs));
  };
  return shared(a[0], b[0]) + shared(a[1], b[1]);
}

/** Whether `text` denies where `other` has the same neighbouring words with no denial between them. */
function insertsDenial(text: readonly string[], other: readonly string[]): boolean {
  const joined = ` ${other.join(" ")} `;
  const own = ` ${text.join(" ")} `;
  return text.some((token, at) => {
    if (!NEGATION.test(token)) return false;
    const around = ` ${[...text.slice(Math.max(0, at - 2), at), ...text.slice(at + 1, at + 3)].join(" ")} `;
    return joined.includes(around) && !own.includes(around);
  });
}

/** 1 where some words speak of a rise, -1 of a fall, and 0 of neither or both. */
export const directionOf = (text: string): number => Number(RISE.test(text)) - Number(MOVES_DOWN.test(text));
/** Any figure may rise or fall, so these words do not tell which figure is meant. */
export const withoutDirection = (text: string): string => text.replace(DIRECTION, " ");
export const speaksOfFall = (text: string): boolean => MOVES_DOWN.test(text) || IS_BELOW_ZERO.test(text);

/** "No more than" and "not only" deny nothing. Chinese denials are also parts of ordinary words, so few count alone. */
const DENIAL =
  /(?:\b(?:not|no|never|cannot|neither)|n['’]t)\b(?! (?:only|exceed|\w+ than)|\.)|没有|并[未不非]|不[是会能再支]/gi;

export const denies = (text: string): boolean => text.search(DENIAL) >= 0;
/** Whether a denial stands right before a place in a text, or across it. */
export function isDeniedAt(text: string, offset: number): boolean {
  const from = Math.max(0, offset - 12);
  return [...text.slice(from, offset + 8).matchAll(DENIAL)].some(
    ({ 0: denial, index }) => from + index < offset && from + index + denial.length >= offset - 1,
  );
}

/** Whether a passage denies the very words that a sentence says: "does not cover the" beside "covers the". */
function deniesWordsOf(sentence: string, passage: string): boolean {
  const [said = "", stated = ""] = [sentence, passage].map((text) => ` ${termsOf(text).join(" ")} `);
  return [...passage.matchAll(DENIAL)].some(({ 0: denial, index }) => {
    const denied = termsOf(passage.slice(index + denial.length, index + 60)).slice(0, 2);
    const words = ` ${denied.join(" ")} `;
    // A passage may say them once with a denial and once without.
    return denied.length === 2 && said.includes(words) && stated.indexOf(words) === stated.lastIndexOf(words);
  });
}

/** Why a sentence may say the opposite of the passage that holds its figures, if there is a sign of that. */
export function oppositionOf(sentence: string, passage: string): string | undefined {
  const [ours, theirs] = [tokensOf(sentence), tokensOf(passage)];
  if (insertsDenial(ours, theirs) || (denies(sentence) && !theirs.some((token) => NEGATION.test(token)))) {
    return "The sentence denies something that the passage does not.";
  }
  const isDropped = !ours.some((token) => NEGATION.test(token)) && deniesWordsOf(sentence, passage);
  return isDropped || insertsDenial(theirs, ours) ? "The passage has a denial that the sentence lacks." : undefined;
}
