import { inline } from "../../../shared/output/markdown.ts";
import { bareDomain } from "../../../shared/text/canonical-url.ts";
import { parseDate } from "../../../shared/text/dates.ts";

/** A query, and apart from it the search operators that were typed in it. */
export interface Operators {
  /** Without the operators that we apply. */
  text: string;
  /** Without the others too: a page should not rank higher for holding an unwanted word. */
  words: string;
  sites: string[];
  excludedSites: string[];
  after?: string;
  before?: string;
  /** Names those that stay in the text. */
  warning?: string;
}

/** A quotation comes first, so that what stands in it stays text. Chinese is typed with no space before an operator. */
const OPERATOR =
  /"[^"]{0,500}"|(?<![\w./:@#=-])(?:(-|NOT )|\+)?(site|after|before)[:：]("?)([^\s()"，。、；]{1,300})\3/gi;
/** Sites, and the words that Chinese puts straight after the last. A path may be Chinese too. */
const SITES_THEN_WORDS = /^([!-.0-~]+\.[a-z]+)([^!-~].*)$/i;
/**
 * `-word` is not applied: in `java -jar`, dropping the pages that hold "jar" would drop the answer.
 * Letters are given as ranges, since `\p{L}` takes V8 milliseconds to compile.
 */
const UNAPPLIED =
  /(?<=^|\s)(?:-"[^"]{1,100}"|-(?:[a-zà-ž]{3}|[\u0370-\u1fff\u3040-\ud7af])\S*|-?(?:filetype|ext|(?:all)?in(?:title|url|text)|after|before):\S+)|"[^"]{0,500}"/gi;
/** `site:edu` is an operator, and Maven's `site:deploy` is none. */
const SITE = /\.|^(?:[a-z]{2}|com|edu|gov|mil|net|org)$/i;
/** Marks where an operator stood, until the OR and the brackets around it are gone too. */
const GAP = "\uffff";

export function readOperators(typed: string, nowMs: number): Operators {
  const found: Omit<Operators, "text" | "words"> = { sites: [], excludedSites: [] };
  const marked = typed.replace(
    OPERATOR,
    (whole, minus?: string, spelled?: string, _quote?: string, value: string = "") => {
      const name = spelled?.toLowerCase();
      const [, operand = value.replace(/[,;.?!]{1,9}$/, ""), words = ""] = SITES_THEN_WORDS.exec(value) ?? [];
      const sites = operand.split(/[,|]/);
      if (name === "site" && sites.every((site) => SITE.test(site) && bareDomain(site)))
        found[minus ? "excludedSites" : "sites"].push(...sites);
      else if ((name === "after" || name === "before") && !minus && parseDate(operand, nowMs)) found[name] = operand;
      else return whole;
      return GAP + words;
    },
  );
  const rest = marked
    .replace(/\uffff(?:\s*(?:OR|AND|\|)?\s?\uffff)+/g, GAP)
    .replace(/\(\s*\uffff\s*\)|\uffff/g, " ")
    .replace(/\s+/g, " ")
    .trim();
  // `site:example.com` alone asks for that site.
  const text = marked === typed ? typed : rest || found.sites.join(" ") || typed;
  const left = text.match(UNAPPLIED)?.filter((word) => !word.startsWith('"')) ?? [];
  const warning = `Not applied as a filter: ${inline(left.join(" "), 120)}. It was sent as typed, and only some sources obey it`;
  const words = text.replace(UNAPPLIED, (word) => (word.startsWith('"') ? word : "")).trim() || text;
  return { ...found, text, words, warning: left.length > 0 ? warning : undefined };
}
