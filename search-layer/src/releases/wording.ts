import type { Risk } from "./shapes.ts";

/** What an item's own words and its headings say of it. It orders the notes, and never drops one. */
export interface Sense {
  risk?: Risk;
  /** `behaviour`: something works otherwise than before. `chore`: no user depends on it. */
  kind?: "behaviour" | "chore";
}

type Cues = readonly (readonly [Risk, RegExp])[];

const anyOf = (flags: string, ...cues: RegExp[]): RegExp =>
  new RegExp(cues.map(({ source }) => source).join("|"), flags);

const DENIED =
  /\b(?:non|no|not an?|without|avoid(?:ing)?|revert(?:ed)?(?: the)?)[- ](?:known |api )?breaking|(?:没有|无|非)破坏性/gi;

const BY_HEADING: Cues = [
  ["breaking", /breaking|incompatib|major changes|破坏性|不兼容|重大变[更化]/i],
  ["removal", /\bremov|dropped|deleted|移除|删除/i],
  ["security", /security|vulnerab|安全|漏洞/i],
  ["deprecation", /deprecat|废弃|弃用/i],
];

const BREAKING = anyOf(
  "",
  /BREAKING|\b[Bb]reaking(?: [Cc]hanges?\b|[\]:*)])|^\W{0,20}[Bb]reaking\b|\b(?:may|might|could|will) break\b|SEMVER-MAJOR|💥/,
  /\b[Bb]ackwards?[- ][Ii]ncompatib|^\W{0,20}\w+(?:\([^)\n]*\))?!:/,
  /\b(?:[Nn]ow requires?|[Rr]equires? (?:Node|Python|Go|Java|PHP|Ruby|Rust)\b|[Mm]inimum (?:\S+ ){0,3}version)/,
  /\b(?:is|are|was|were|been) renamed|^\W{0,20}[Rr]enamed? (?:the )?`/,
  /\b[Dd]efault (?:\S+ ){0,4}(?:is now|are now|changed)|\bnow defaults?\b|\b[Cc]hanged? (?:\S+ ){0,2}default\b/,
  /\b(?:YANKED|[Yy]anked|RETRACTED|[Rr]etracted)\b(?! (?:links?|versions|releases|files?))|\b(?:DO NOT|[Dd]o not|[Dd]on't) (?:USE|use|install) (?:THIS|this)/,
  /破坏性|不兼容|默认值?(?:改|从|由|不)|升级后需|重命名/,
);
const SECURITY =
  /\b(?:CVE-\d|GHSA-|security\b|sec[):]|vulnerab|XSS|CSRF|XSRF|SSRF|ReDoS|RCE\b|denial[- ]of[- ]service|prototype pollution|(?:path|directory) traversal|(?:sql|command|code|header|crlf) injection|open redirect|request smuggling)|安全(?:问题|修复|更新)|漏洞/i;
/** Blank lines and warnings are removed too, so the verb must have code or a part of an interface for its object. */
const REMOVAL = anyOf(
  "im",
  /(?:^\W{0,20}|[.:;)] +|\b(?:this|also|release|and) )(?:remove[sd]?|drop(?:s|ped)?)\b(?! (?:an? |the |some )?(?:unused|unnecessary|unneeded|redundant|dead|duplicated?|extra|useless|stray|leftover|trailing))(?:[^.`]|\.\S){0,50}?(?:`|\w\(\)|\b(?:apis?|options?|param(?:eter)?s?|arguments?|methods?|functions?|class(?:es)?|modules?|flags?|exports?|propert(?:y|ies)|attributes?|commands?|deprecated|legacy|compatibility|node|python)\b)/,
  /\b(?:drop(?:s|ped)?|remove[sd]?) (?:\S+ ){0,3}support|\b(?:been|is|are|was|were|now) (?:removed|dropped)\b/,
  /no longer (?:an? )?(?:support|available|export|accept)|移除|不再支持/,
);
const DEPRECATION =
  /\bdeprecat(?:es?|ing)\b|(?:^\W{0,20}|[.:] +|\b(?:is|are|was|were|been|now|as) (?:\w+ )?)deprecated\b|废弃|弃用/im;
const BY_TEXT: Cues = [
  ["breaking", BREAKING],
  ["security", SECURITY],
  ["removal", REMOVAL],
  ["deprecation", DEPRECATION],
];

const BEHAVIOUR_HEADING = /^changed\b|behaviou?r|migrat(?:e|ion|ing)\b|upgrad|important|notable|highlights|变更|调整/i;
const BEHAVIOUR = anyOf(
  "i",
  /\b(?:no longer|any ?more|now(?! (?:also )?(?:supports?|accepts?|be|possible|works?|correctly|properly))|instead|previously|by default|defaults? to)\b/,
  /\b(?:chang(?:e|ed)|renam\w+|remov(?:e|es|ed)|drop(?:s|ped)?|replac(?:e|es|ed)|moved?|switch(?:es|ed)?|stop(?:s|ped)?|disabled?|disallow\w*|reject\w*)\b/,
  /\b(?:must|required?|requires|strict(?:er|ly)|precedence|overrides|behaviou?r|raises?|throws?|fails? with|important|warning\W*[:\]])/,
  /不再|改为|改成|调整|默认|需要|必须/,
);
const FIX = /^\W{0,20}(?:bug ?)?fix(?:e[sd])?\b|^\W{0,20}add(?:s|ed)?\b/i;

/** These say "remove" and "security" of things that no user depends on. */
const CHORE = anyOf(
  "i",
  /^\W{0,20}(?:\w{7}:? )?(?:docs?|tests?|ci|chore|style|build|refactor)\b[^:!\n]{0,30}:|^\W{0,20}\[(?:docs?|tests?|ci|meta|readme|dev deps|actions|eslint)\]/,
  /^\W{0,20}(?:deps\b[^\n]*|(?:bump|upgrade|update) \S+ (?:from \S+ )?to v?\d[^\n]*)$|made their first contribution/,
);
const CHORE_HEADING =
  /^\W{0,20}(?:(?:improved )?doc(?:s|umentation)?|tests?|internal|chores?|ci|build|dependenc|vendored|(?:new )?contributors|committers|thanks?|credits|(?:sha\d* ?)?checksums)|贡献者|致谢/i;
const OUTSPOKEN = /breaking|!:|CVE-|GHSA-|support|yanked/i;

function riskIn(text: string, cues: Cues): Risk | undefined {
  const said = text.replace(DENIED, "");
  return cues.find(([, cue]) => cue.test(said))?.[0];
}

/** `headings` are those above the item, the outermost first. */
export function senseOf(item: string, headings: readonly string[]): Sense {
  // A cue may be wrapped over two lines.
  const text = item.replace(/\n[ \t]*(?=[\p{L}`])/gu, " ");
  const stated = headings.map((heading) => riskIn(heading, BY_HEADING) ?? riskIn(heading, BY_TEXT)).findLast(Boolean);
  const own = riskIn(text, BY_TEXT);
  // "Deprecations and removals" leaves it to each item to say which.
  if (stated)
    return { risk: headings.some((one) => /deprecat/i.test(one)) && stated !== "breaking" ? (own ?? stated) : stated };
  const nearest = headings.at(-1) ?? "";
  if ((CHORE.test(text) || CHORE_HEADING.test(nearest)) && !(own && OUTSPOKEN.test(text))) return { kind: "chore" };
  if (own) return { risk: own };
  const isBehaviour = headings.some((one) => BEHAVIOUR_HEADING.test(one)) || (BEHAVIOUR.test(text) && !FIX.test(text));
  return isBehaviour ? { kind: "behaviour" } : {};
}
