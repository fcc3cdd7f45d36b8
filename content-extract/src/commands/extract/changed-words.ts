import { diffArrays } from "diff";

/** A shorter stretch is quicker to read whole. */
const LONG_STRETCH = 160;
const CONTEXT_TOKENS = 12;
const MOST_CHANGED_TOKENS = 400;
/** A figure is one word, and so is each character of a script that has no spaces. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|\d+(?:[.,]\d+)+|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}])+|\s+|./gsu;

function tokensOf(text: string): string[] {
  return text.replace(/\s+/g, " ").match(TOKEN) ?? [];
}

function shortened(same: readonly string[], isFirst: boolean, isLast: boolean): string {
  const [head, tail] = [isFirst ? 0 : CONTEXT_TOKENS, isLast ? 0 : CONTEXT_TOKENS];
  if (same.length <= head + tail + CONTEXT_TOKENS) return same.join("");
  return `${same.slice(0, head).join("").trimEnd()} … ${same
    .slice(same.length - tail)
    .join("")
    .trimStart()}`;
}

/** Two long wordings as one, marked as `git diff --word-diff` does. Undefined where that would not read better. */
export function markedWords(removed: string, added: string): string | undefined {
  if (Math.min(removed.length, added.length) < LONG_STRETCH) return undefined;
  const steps = diffArrays(tokensOf(removed), tokensOf(added), { maxEditLength: MOST_CHANGED_TOKENS });
  if (!steps || steps.length === 1) return undefined;
  const same = steps.flatMap((step) => (step.added || step.removed ? [] : step.value)).join("");
  if (same.length < Math.min(removed.length, added.length) / 2) return undefined;
  const parts: string[] = [];
  let [gone, come] = ["", ""];
  const close = (): void => {
    parts.push(gone && `[-${gone}-]`, come && `{+${come}+}`);
    [gone, come] = ["", ""];
  };
  for (const [index, step] of steps.entries()) {
    const [text, isLast] = [step.value.join(""), index === steps.length - 1];
    // A space between two changed words would break a changed phrase into pieces.
    const isGap = text === " " && gone !== "" && come !== "" && !isLast;
    if (step.removed || isGap) gone += text;
    if (step.added || isGap) come += text;
    if (step.removed || step.added || isGap) continue;
    close();
    parts.push(shortened(step.value, index === 0, isLast));
  }
  close();
  return parts.join("").trim();
}
