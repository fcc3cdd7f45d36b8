export const PAGE_MARKER = /^<!-- page (\d+) -->$/;

export function pageMarker(page: number): string {
  return `<!-- page ${page} -->`;
}

/** Where each page of a PDF's Markdown starts. The first entry is page 1. */
export function pageStarts(markdown: string): number[] {
  return Array.from(markdown.matchAll(new RegExp(PAGE_MARKER, "gm")), ({ index }) => index);
}

/** Code in which no line can pass for a page's marker. */
export const withMarkersEscaped = (code: string): string => code.replace(/^(?= *<!-- page)/gm, "\\");
