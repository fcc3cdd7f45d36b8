import { outsideCode } from "./rewrite.ts";

// Each way in which Markdown can hold a file: an image or link, a definition for references, a tag's attribute.
// An SVG is often pasted with its spaces, so these are wider than what makes a link.
const DATA_LINK = /(!?)\[([^[\]]{0,500})\]\(\s*(?:<data:[^<>]*>|data:[^()]*(?:\([^()]*\)[^()]*){0,100})\)/gi;
const DATA_DEFINITION = /^ {0,3}\[([^[\]\n]{1,200})\]: *\n? *<?data:.*/gim;
const DATA_ATTRIBUTE = /\s(?:src|srcset|href)=(?:"data:[^"]*"|'data:[^']*')/gi;
const REFERENCE = /(!?)\[([^[\]]{0,500})\](?:\[([^[\]]{0,200})\])?(?![(:])/g;

/** Keeps the words of what is embedded as a `data:` address, and drops its bytes. */
export function withoutEmbedded(markdown: string, keepsAlt: boolean): string {
  if (!/data:/i.test(markdown)) return markdown;
  const defined = new Set(Array.from(markdown.matchAll(DATA_DEFINITION), ([, name = ""]) => name.toLowerCase()));
  const wordsOf = (_: string, bang: string, label: string): string => (bang && !keepsAlt ? "" : label);
  const bare = (line: string): string => {
    const words = /data:/i.test(line) ? line.replace(DATA_LINK, wordsOf).replace(DATA_ATTRIBUTE, "") : line;
    if (defined.size === 0) return words;
    return words.replace(REFERENCE, (whole, bang: string, label: string, name: string | undefined) =>
      defined.has((name || label).toLowerCase()) ? wordsOf(whole, bang, label) : whole,
    );
  };
  return outsideCode(markdown, (prose) => prose.replace(DATA_DEFINITION, "").replace(/.+/g, bare));
}
