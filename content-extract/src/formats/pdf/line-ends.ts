import { type Fragment, textOfRow } from "./fragments.ts";
import { bridgeLink } from "./links.ts";

/** Makes one paragraph of lines that wrapped. */
export type JoinLines = (lines: readonly string[]) => string;

const UNSPACED = /[\u2e80-\u9fff\uff00-\uffef]/;
const IN_WORD = /[a-z\u00c0-\u1fff-]/;
const MOST_SEARCHES = 100;
const BROKEN_WORD = /\p{L}{1,40}(?=[-‐\u00ad]$)/u;

/** Tells whether a document has a word. Listing all its words costs as much as a hundred searches, and a report needs few. */
function wordTeller(fragments: readonly Fragment[]): (word: string) => boolean {
  let text: string | undefined;
  let words: Set<string> | undefined;
  let searches = 0;
  return (asked) => {
    const word = asked.toLowerCase();
    text ??= textOfRow(fragments).toLowerCase();
    if (searches++ === MOST_SEARCHES) words = new Set(text.match(new RegExp(`${IN_WORD.source}+`, "g")));
    if (words) return words.has(word);
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1))
      if (!IN_WORD.test(text.charAt(at - 1) + text.charAt(at + word.length))) return true;
    return false;
  };
}

/**
 * A hyphen at the end of a line may be the typesetter's ("infor-mation") or the author's ("well-known").
 * The document's other words tell which.
 */
export function lineJoiner(fragments: readonly Fragment[]): JoinLines {
  const isWord = wordTeller(fragments);
  const endFor = (line: string, next: string): string => {
    const head = /[-‐\u00ad]$/.test(line) ? BROKEN_WORD.exec(line.slice(-41))?.[0] : undefined;
    if (/\d-$/.test(line.slice(-2)) && /^(?!(?:and|or|to) )[\p{L}\d]/u.test(next)) return line;
    if (!head) return UNSPACED.test(line.slice(-1)) && UNSPACED.test(next.charAt(0)) ? line : `${line} `;
    const tail = /^\p{Ll}+/u.exec(next)?.[0];
    if (!tail) return line;
    const isInChain =
      line.endsWith(`-${head}-`) || /^\p{Ll}+(?:-|\d+\p{L})/u.test(next) || /\d\p{L}+-$/u.test(line.slice(-41));
    const isCompound =
      isInChain || (!isWord(head + tail) && (isWord(`${head}-${tail}`) || (head.length > 3 && isWord(head))));
    return isCompound && !line.endsWith("\u00ad") ? line : line.slice(0, -1);
  };
  return (lines) => {
    let [done, line = ""] = ["", lines[0]];
    for (const following of lines.slice(1)) {
      const [ending, next] = bridgeLink(line, following);
      done += endFor(ending, next);
      line = next;
    }
    return done + line;
  };
}
