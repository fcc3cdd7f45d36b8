import { decodeHTML } from "entities/decode";
import { blocksOf } from "../../../shared/markdown/blocks.ts";
import { outsideCode, withHashHeadings, withoutComments } from "../../../shared/markdown/rewrite.ts";
import { printable } from "../../../shared/output/markdown.ts";
import { endWithin } from "../../../shared/text/weight.ts";
import type { Change, Risk } from "./shapes.ts";

/** A longer item is split, so that any budget can show some of it. */
const LONGEST_CHANGE = 600;
const ITEM = /^( {0,3})(?:[-*+•]|\d{1,3}[.)]) /;
/** A line that does a heading's work: `**Breaking changes**`, `Removed:`. */
const LABEL = /^(?:\*\*([^*]{1,60})\*\*:?|__([^_]{1,60})__:?|([^\s:*+-][^:.,]{0,28})[:：]|([A-Z][A-Z /&-]{5,59}))$/;
const CREDITS = /contributors?\b|^committers|^thanks?\b|^credits|^(?:sha\d* ?)?checksums|贡献者|致谢/i;
const NO_CHANGE = /^\W*(?:see )?full changelog\b|made their first contribution|^[-*_=]{3,}$|^\[[^\]]+\]: |^\.\. _/i;
const PLAIN_HEADING = /^(?:what['’]s changed|change ?log|changes|commits|release notes|(?:patch|minor) changes)$/i;
/** These say "remove" and "security" of things that no user depends on. */
const HOUSEKEEPING =
  /^\W*(?:(?:\w{7}: )?(?:docs?|tests?|ci|chore|style|build)\b[^:!\n]{0,30}:|\[(?:docs?|tests?|ci|meta|readme|dev deps|actions|eslint)\])/i;
const QUIET_HEADING = /^(?:doc(?:s|umentation)?|tests?|internal|chores?|ci)\b/i;

const DENIED =
  /\b(?:non|no|not an?|without|avoid(?:ing)?|revert(?:ed)?(?: the)?)[- ](?:known |api )?breaking|(?:没有|无|非)破坏性/gi;
const BY_HEADING: readonly (readonly [Risk, RegExp])[] = [
  [
    "breaking",
    /breaking|incompatib|major changes|migrat|upgrad(?:e|ing) (?:guide|notes|from)|破坏性|不兼容|重大变[更化]/i,
  ],
  ["removal", /\bremov|dropped|移除|删除/i],
  ["security", /security|vulnerab|安全|漏洞/i],
  ["deprecation", /deprecat|废弃|弃用/i],
];
const BY_TEXT: readonly (readonly [Risk, RegExp])[] = [
  [
    "breaking",
    /BREAKING|\b[Bb]reaking(?: [Cc]hanges?\b|[\]:*)])|\b(?:may|might|could|will) break\b|\b[Bb]ackwards?[- ]incompatible|^\W*\w+(?:\([^)\n]*\))?!:|SEMVER-MAJOR|💥|\b(?:[Nn]ow requires?|[Rr]equires? (?:Node|Python|Go|Java|PHP|Ruby|Rust)\b|[Mm]inimum (?:\S+ ){0,3}version)|\b(?:is|are|was|were|been) renamed|破坏性|不兼容/,
  ],
  [
    "security",
    /\b(?:CVE-\d|GHSA-|security\b|sec[):]|vulnerab|XSS|CSRF|XSRF|SSRF|ReDoS|RCE\b|denial[- ]of[- ]service|prototype pollution|(?:path|directory) traversal|(?:sql|command|code|header|crlf) injection|open redirect|request smuggling)|安全(?:问题|修复|更新)|漏洞/i,
  ],
  [
    "removal",
    /^\W*(?:\w+(?:\([^)\n]*\))?:\W*)?(?:remove[sd]?|drop(?:s|ped)?)\b(?! (?:an? |the |some )?(?:unused|unnecessary|unneeded|redundant|dead|duplicated?|extra|useless|stray|leftover|trailing))|\b(?:drop(?:s|ped)?|remove[sd]?) (?:\S+ ){0,3}support|\b(?:been|is|are|was|were|now) (?:removed|dropped)\b|no longer (?:support|available|export|accept)|移除|不再支持/i,
  ],
  ["deprecation", /\bdeprecate[sd]?\b|废弃|弃用/i],
];

function riskIn(text: string, cues: typeof BY_TEXT): Risk | undefined {
  const said = text.replace(DENIED, "");
  return cues.find(([, cue]) => cue.test(said))?.[0];
}

function riskOf(text: string, headings: readonly string[]): Risk | undefined {
  const stated = headings.map((heading) => riskIn(heading, BY_HEADING)).findLast(Boolean);
  const own = riskIn(text, BY_TEXT);
  if (stated) return stated === "deprecation" ? (own ?? stated) : stated;
  const isQuiet = HOUSEKEEPING.test(text) || headings.some((heading) => QUIET_HEADING.test(heading));
  return isQuiet && !/breaking|!:|CVE-|GHSA-|support/i.test(text) ? undefined : own;
}

/** Generated notes are mostly addresses of commits, pull requests and people. A number is enough to find each. */
function compact(prose: string): string {
  const short = withoutComments(prose)
    .replace(/<img\b[^<>]*>|!\[[^\]\n]{0,200}\]\([^)\n]{0,500}\)|<\/?(?:details|summary|samp|a|p|br)\b[^<>]*>/g, "")
    .replace(/ ?\(?\[[`(]{0,2}[\da-f]{5,40}[`)]{0,2}\]\([^)\s]{1,300}\/commit\/\w+\)\)?/g, "")
    .replace(
      /\[([^[\]\n]{1,100})\]\(https:\/\/(?:redirect\.|www\.)?github\.com\/(?:[\w-]+|[^)\s]{1,200}\/(?:pull|issues)\/\d+)\)/g,
      "$1",
    )
    .replace(/(?: by @[\w[\]-]+ in)? https:\/\/github\.com\/[\w./-]{1,200}\/(?:pull|issues)\/(\d+)(?![\w/#])/g, " #$1")
    .replace(/ Thanks @[\w-]+! -/g, "");
  return decodeHTML(short).replaceAll("\u00a0", " ");
}

/** A paragraph, or each item of a list with whatever is indented under it. */
function itemsIn(block: string): string[] {
  const items: string[] = [];
  let depth: number | undefined;
  for (const line of block.split("\n")) {
    const indent = ITEM.exec(line)?.[1]?.length;
    const isItem = indent !== undefined && indent <= (depth ?? indent);
    if (isItem) depth = indent;
    if (isItem || items.length === 0) items.push(isItem ? `- ${line.trimStart().replace(/^\S+ +/, "")}` : line);
    else items.push(`${items.pop()}\n${line}`);
  }
  return items;
}

function* inParts(text: string): Generator<string> {
  for (let start = 0; start < text.length; ) {
    const most = endWithin(text, LONGEST_CHANGE, start);
    const pause = most < text.length ? Math.max(text.lastIndexOf("\n", most), text.lastIndexOf(". ", most) + 1) : most;
    const end = pause > start + (most - start) / 3 ? pause : most;
    yield text.slice(start, end).replace(/^\n/, "");
    start = end;
  }
}

/** The items of a release's notes, each with its heading and the risk that the notes' own words give it. */
export function changesIn(notes: string): Change[] {
  const markdown = outsideCode(withHashHeadings(printable(notes)), compact);
  const items: { text: string; headings: string[] }[] = [];
  let open: { level: number; title: string }[] = [];
  const enter = (level: number, title: string): void => {
    open = [...open.filter((one) => one.level < level), { level, title: title.replace(/[*_#:：]+/g, " ").trim() }];
  };
  let canContinue = false;
  for (const { kind, start, end } of blocksOf(markdown)) {
    const block = markdown.slice(start, end);
    const last = items.at(-1);
    if (kind === "heading") {
      enter(block.trim().search(/[^#]/), block);
      canContinue = false;
    } else if (last && canContinue && (kind !== "prose" || (/^ {2,}\S/.test(block) && !ITEM.test(block))))
      last.text += `\n${block}`;
    else {
      for (const text of kind === "prose" ? itemsIn(block) : [block]) {
        const label = LABEL.exec(text.trim())?.slice(1).find(Boolean);
        if (label) enter(7, label);
        else items.push({ text, headings: open.map(({ title }) => title) });
        canContinue = !label;
      }
    }
  }
  // Generated notes list a breaking change again under its own kind.
  const seen = new Set<string>();
  return items
    .filter(
      ({ text, headings }) => !seen.has(text) && (!headings.some((one) => /breaking/i.test(one)) || seen.add(text)),
    )
    .filter(
      ({ text, headings }) =>
        /[\p{L}\d]/u.test(text) && !NO_CHANGE.test(text) && !headings.some((one) => CREDITS.test(one)),
    )
    .flatMap(({ text, headings }) => {
      const told = headings.filter((title) => !PLAIN_HEADING.test(title) && !/^\W*v?\d+\.\d/.test(title));
      const [heading, risk] = [told.slice(-2).join(" > ").slice(0, 120), riskOf(text, headings)];
      return [...inParts(text)].map((part) => ({ text: part, heading, risk }));
    });
}
