const TARGET = String.raw`\((?:<[^<>\n]*>|(?:[^()\s]|\([^()\s]*\))*)(?:\s+(?:"[^"]*"|"[^\n]*?"|'[^'\n]*'))?\s*\)`;
const LABEL = String.raw`\[((?:[^\[\]]|\[[^\[\]]*\])*)\]`;
const IMAGE = new RegExp(`!${LABEL}${TARGET}`, "g");
const LINK = new RegExp(`${LABEL}${TARGET}`, "g");
const tagsNamed = (names: string): RegExp =>
  new RegExp(String.raw`</?(?:${names.trim().replace(/\s+/g, "|")})(?:\s(?:"[^"]*"|[^<>"])*)?/?>`, "gi");
const INLINE_TAG = tagsNamed("a abbr b cite code del em font i ins kbd label mark s small span strong sub sup time u");
const BLOCK_TAG = tagsNamed(`
  article audio blockquote br button caption center col colgroup dd details div dl dt figcaption figure h[1-6] hr
  iframe img input li ol p picture pre section source summary table tbody td tfoot th thead tr track ul video`);
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " " };
const FRONT_MATTER = /^---\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t]|- ).*\n)*---(?:\n|$)/;
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(`{3,}|~{3,})([^`]*)$/;

/** What a reader of the rendered Markdown would see as text. Code stays as it is. */
export function visibleText(markdown: string): string {
  // Literal stretches wait behind numbered placeholders, so that later rules leave them alone.
  const parked: string[] = [];
  const park = (literal: string): string => `\0${parked.push(literal) - 1}\0`;
  const lines: string[] = [];
  let fence: string | undefined;
  for (const line of markdown.replaceAll("\0", "").replace(/\r\n?/g, "\n").replace(FRONT_MATTER, "").split("\n")) {
    const [, marks, info = ""] = FENCE.exec(line) ?? [];
    if (!fence && marks) fence = marks;
    else if (fence && marks?.startsWith(fence) && !info.trim()) fence = undefined;
    else lines.push(fence ? park(line) : line);
  }
  return lines
    .join("\n")
    .replace(/\\([!-/:-@[-`{-~])|(`+)([^\n]*?[^`\n])\2(?!`)/g, (_, escaped, __, code) => park(escaped ?? code))
    .replace(/<!--.*?-->|<(svg|script|style)\b.*?<\/\1>/gis, " ")
    .replace(IMAGE, " ")
    .replace(LINK, "$1")
    .replace(/^ {0,3}\[[^\]^\n]+\]:[ \t]+<?(?:https?:|\/|#)\S*(?:[ \t]+".*")?$/gm, "")
    .replace(/\[\^([^\]\s]+)\]:?/g, " $1 ")
    .replace(/^([ \t>]*)\[![\w-]+\][+-]?/gm, "$1")
    .replace(/<((?:https?:|mailto:)[^\s<>]+)>/g, "$1")
    .replace(INLINE_TAG, "")
    .replace(BLOCK_TAG, "\n")
    .replace(/^[ \t>]*(?:(?:#{1,6}|[-*+]|\d{1,9}[.)])[ \t]+(?:\[[ xX]\][ \t])?)*/gm, "")
    .replace(/\*+|~~|(?<![\p{L}\p{N}_])_+|_+(?![\p{L}\p{N}_])/gu, "")
    .replace(/&(?:#(\d{1,6})|#x([\da-f]{1,5})|([a-z]+));/gi, (whole, decimal, hex, name) =>
      name ? (ENTITIES[name] ?? whole) : String.fromCodePoint(Number(decimal ?? `0x${hex}`)),
    )
    .replace(/\0(\d+)\0/g, (_, index) => parked[index] ?? "");
}
