import { type Additions, addRunning } from "./additions.ts";

/** A group with no other inside it, which is how a run of like text is written. */
const RTF_RUN = /\{(?:[^{}\\]|\\.){0,5000}?\}/gs;

export function prepareRtf(file: Buffer, additions: Additions): Buffer {
  const written = (markdown: string): string =>
    `{\\uc1 ${additions.token(markdown).replace(/\D/g, (mark) => `\\u${mark.charCodeAt(0) - 0x10000}?`)}}`;
  const mended = file
    .toString("latin1")
    .replace(RTF_RUN, (run) => {
      const has = (words: string): string | undefined => new RegExp(`\\\\(${words})(?![a-z\\d])`).exec(run)?.[1];
      if (has("sbasedon\\d+|additive|chftn|v0|nosupersub|rtf1")) return run;
      if (has("deleted|v")) return "";
      const tag = has("super|sub")?.slice(0, 3);
      return tag ? `${written(`<${tag}>`)}${run}${written(`</${tag}>`)}` : run;
    })
    // As footnotes, which anydoc reads.
    .replace(/\{\\\*\\annotation\b ?/g, "{\\chftn}{\\footnote Comment: ");
  return Buffer.from(mended, "latin1");
}

/** Of these formats only RTF can be read when its end is missing. */
export function isUnclosed(rtf: Buffer): boolean {
  const braces = rtf
    .toString("latin1")
    .replace(/\\[\\{}]/g, "")
    .replace(/[^{}]+/g, "");
  return braces.replaceAll("}", "").length * 2 > braces.length;
}

/** The groups that open with `start`, each with those inside it. */
function groupsOf(rtf: string, start: RegExp): string[] {
  const groups: string[] = [];
  const braces = /\\.|[{}]/gs;
  for (const { index } of rtf.matchAll(start)) {
    if (index < braces.lastIndex) continue;
    braces.lastIndex = index;
    let depth = 0;
    do {
      const [brace] = braces.exec(rtf) ?? [];
      if (!brace) return groups;
      depth += brace === "{" ? 1 : brace === "}" ? -1 : 0;
    } while (depth > 0);
    groups.push(rtf.slice(index, braces.lastIndex));
  }
  return groups;
}

function withoutCounters(rtf: string): string {
  const counters = groupsOf(rtf, /\{\\field\b/g).filter((field) => /\b(?:NUM|SECTION)?PAGES?\b/.test(field));
  return counters.reduce((rest, field) => rest.replace(field, ""), rtf);
}

/** anydoc skips headers and footers, so each is read as a document of its own, with the fonts that tell its encoding. */
export async function readRunning(
  file: Buffer,
  additions: Additions,
  wordsIn: (rtf: Buffer) => Promise<string>,
): Promise<void> {
  const rtf = file.toString("latin1");
  const [codePage = ""] = /\\ansicpg\d+/.exec(rtf) ?? [];
  const [fonts = ""] = groupsOf(rtf, /\{\\fonttbl\b/g);
  for (const group of new Set(groupsOf(rtf, /\{\\(?:header|footer)[lrf]?\b/g))) {
    const body = withoutCounters(group).replace(/^\{\\[a-z]+ ?/, "{");
    const words = await wordsIn(Buffer.from(`{\\rtf1\\ansi${codePage}${fonts}${body}}`, "latin1"));
    addRunning(group.startsWith("{\\header") ? additions.headers : additions.footers, words);
  }
}
