/** Stands for a character that is not shown. A masked text keeps the offsets of the original. */
const MASK = "\0";

const TARGET = String.raw`\]\((?:<[^<>\n]{0,2000}>|(?:[^\s()]|\([^\s()]{0,200}\)){0,2000})(?: "[^"\n]{0,300}")?\)`;
const CODE = "(`{1,3})(?!`)[^`\\n]{1,500}\\1|^[ >]{0,12}(?<fence>`{3,}|~{3,})[^]*?(?:^[ >]{0,12}\\k<fence>|(?![^]))";
const LABEL = String.raw`(?:[^[\]\\\n]|\\.|\[[^[\]\n]{0,200}\]){0,500}`;
const IMAGE = new RegExp(`${CODE}|!\\[(?<label>${LABEL})${TARGET}`, "gm");
const LINK = new RegExp(`${CODE}|\\[(?<label>${LABEL})${TARGET}`, "gm");

/** Masks images, and all of a link but its words. Code is left as it is. */
export function maskLinks(markdown: string): string {
  if (!markdown.includes("](")) return markdown;
  return markdown
    .replace(IMAGE, (all, _ticks, _fence, label?: string) => (label === undefined ? all : MASK.repeat(all.length)))
    .replace(LINK, (all, _ticks, _fence, label?: string) =>
      label === undefined ? all : `${MASK}${label}`.padEnd(all.length, MASK),
    );
}

export const unmasked = (masked: string): string => (masked.includes(MASK) ? masked.replace(/\0+/g, "") : masked);
