import { withQuotesBlanked } from "../../../../shared/markdown/code.ts";
import type { Comment } from "../../../../shared/thread.ts";
import { proseOf } from "../refs/prose.ts";

export type Noise = "bots" | "me_too" | "hidden" | "quotes";

/** A sentence that offers a fix or a way around. */
export interface Remedy {
  kind: "fix" | "workaround";
  /** Where it is in the comment. */
  offset: number;
}

const LONGEST_ME_TOO = 120;
const SENTENCE_REACH = 160;
const ME_TOO =
  /\+ ?\d+|:[\w+-]+:|@[\w-]+|\[(?:deleted|removed)\]|\b(?:me too|same|here|bump(?:ing)?|ditto|following|subscribed?|subscribing|watching|thanks?|thank you|thx|any|updates?|news|progress|eta|on|this|that|the|an?|exact(?:ly)?|issue|problem|error|bug|thing|also|too|still|again|as well|i|we|me|us|am|are|is|it|['’]?m|for|has|have|having|got|getting|see|seeing|hit|hitting|facing|experiencing|happens|happening|please|pls|fix|can confirm|ping|up|mark|to|there)\b|同[问求上]|我?也?遇到了?|同样的?|一样的?|问题|顶|插眼|蹲一?个?|关注|[感谢]谢|楼主|分享|支持|学习了|[^\p{L}\p{N}]/giu;

const anyOf = (...cues: RegExp[]): RegExp => new RegExp(cues.map(({ source }) => source).join("|"), "gi");

/** A fix is a change to the project. A workaround is anything that the reader can do without one. */
const REMEDY_CUES: Readonly<Record<Remedy["kind"], RegExp>> = {
  fix: anyOf(
    /\b(?:fixed|resolved|solved|patched|addressed|released|shipped|landed) (?:\w+ ){0,2}(?:in|by|with|via)\b/,
    /\b(?:the|a|real|actual) (?:fix|solution) (?:is|was|has|landed)\b|\broot cause/,
    /\b(?:fixe[sd]|solve[sd]|resolve[sd]) (?:it|this|that|the \w+)\b/,
    /\b(?:has been|is now|should be|is|was) (?:fixed|resolved|solved)\b/,
    /\bfound (?:the|a) (?:fix|cause|culprit)|已经?(?:修复|解决)|修复了|根本原因|原因是/,
  ),
  workaround: anyOf(
    /\bwork(?:ed|ing)?[- ]?arounds?\b|\b(?:temporary|temp|quick) (?:fix|solution)|\bin the meantime|\bas a stopgap/,
    /\b(?:fix|solution)(?::| (?:is|was) to\b)|\b(?:found|here['’]s|here is) (?:the|a|my) solution/,
    /\b(?:fixed|solved|resolved) (?:it|this|the \w+) (?:by|for (?:me|us))\b|\bdid the trick|\bworked for (?:me|us)\b/,
    /\b(?:downgrad|pinn?|revert)(?:e|ed|ing)? (?:\S{1,40} ){0,2}to\b|\b(?:goes|went) away (?:if|when|after|with)\b/,
    /临时(?:解决|方案|办法)|解决(?:方法|办法|方案|了)|绕过|规避|降级到|回退到|就好了|就可以了|亲测/,
  ),
};
const WISH =
  /\b(?:not|no|any|nor|none|never|without|need|needs|waiting|hope|hoping|wish|please|looking|tried|until|when will|if there)\b|n['’]t\b|[没未求请]|[还也]不/i;
const FAILED = /\b(?:not|never|fails?|failed|nothing|no (?:luck|longer|effect))\b|n['’]t\b|[?？吗]|[没无不][用效行]/i;
const CLAUSE_END = /[.!;,](?:\s|$)|[\n。；，！]/;

/** Why a comment adds nothing, if it does not. */
export function noiseOf({ body, role, hidden, accepted, linked }: Comment): Noise | undefined {
  if (accepted || linked) return undefined;
  if (role === "bot") return "bots";
  if (hidden) return "hidden";
  const own = withQuotesBlanked(body).trim();
  if (own === "" && body.trim() !== "") return "quotes";
  return own.length <= LONGEST_ME_TOO && own.replace(ME_TOO, "") === "" ? "me_too" : undefined;
}

/** "Is there a workaround?" and "the workaround does not work" offer nothing. */
function isOffered(text: string, start: number, end: number): boolean {
  const before =
    text
      .slice(Math.max(0, start - SENTENCE_REACH), start)
      .split(CLAUSE_END)
      .at(-1) ?? "";
  const [after = ""] = text.slice(end, end + SENTENCE_REACH).split(CLAUSE_END);
  // What follows a colon or "is" is the remedy itself, which may well say "do not".
  const [verdict = ""] = text[end - 1] === ":" ? [] : after.split(/[:：]|\b(?:is|was) to\b/);
  return !WISH.test(before) && !FAILED.test(verdict);
}

/** The first offer, in the writer's own words, of the first of these kinds that they make. */
export function remedyIn(body: string, kinds: readonly Remedy["kind"][] = ["workaround", "fix"]): Remedy | undefined {
  const own = withQuotesBlanked(proseOf(body));
  for (const kind of kinds) {
    for (const { index, 0: words } of own.matchAll(REMEDY_CUES[kind])) {
      if (isOffered(own, index, index + words.length)) return { kind, offset: index };
    }
  }
  return undefined;
}

/** Votes, or approving reactions less disapproving ones. */
export function endorsementOf({ score, reactions = {} }: Comment): number {
  const sum = (...names: string[]): number => names.reduce((total, name) => total + (reactions[name] ?? 0), 0);
  return score ?? sum("+1", "heart", "hooray", "rocket") - sum("-1", "confused");
}
