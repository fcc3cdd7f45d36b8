import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { INSTALL_ROOT } from "../install-root.ts";
import { stem } from "../text/terms.ts";
import { COMPUTING_TERMS, SYNONYMS } from "./vocabulary.ts";

/** CC-CEDICT, under CC BY-SA 4.0, as lines of `|simplified|traditional|/sense/sense/`. See cedict.LICENSE.md. */
export const GLOSSARY = join(INSTALL_ROOT, "shared", "passages", "cedict.txt.gz");

/** Searching the text for a query's few words takes far less than parsing it all. */
let cached: string | undefined;

function glossary(): string {
  cached ??= `${gunzipSync(readFileSync(GLOSSARY))}${COMPUTING_TERMS.map(([word, senses]) => `|${word}|/${senses}/\n`).join("")}`;
  return cached;
}

function entryAt(text: string, index: number): { words: string[]; senses: string[] } {
  const line = text.slice(text.lastIndexOf("\n", index) + 2, text.indexOf("\n", index) - 1);
  const [words = "", senses = ""] = line.split("|/");
  return { words: words.split("|"), senses: senses.split("/") };
}

/** What a Chinese word can mean in English. */
export function englishFor(word: string): string[] {
  const text = glossary();
  const senses: string[] = [];
  for (let at = text.indexOf(`${word}|`); at >= 0; at = text.indexOf(`${word}|`, at + 1)) {
    if (text[at - 1] === "|") senses.push(...entryAt(text, at).senses);
  }
  return senses;
}

/** The Chinese words, in both scripts, that can mean one of these English words or phrases in any of its forms. */
export function chineseFor(...phrases: string[]): string[] {
  const stemsOf = (words: string): string => words.split(" ").map(stem).join(" ");
  const wanted = new Set(phrases.filter((phrase) => /^[a-z][a-z ]*$/.test(phrase)).map(stemsOf));
  if (wanted.size === 0) return [];
  const forms = [...wanted].map((stems) => `${stems.replace(/(?<=\w{3})i\b/g, "").replaceAll(" ", "\\w* ")}\\w*`);
  const text = glossary();
  return [...text.matchAll(new RegExp(`/(${forms.join("|")})(?=/)`, "g"))]
    .filter(([, sense = ""]) => wanted.has(stemsOf(sense)))
    .flatMap(({ index }) => entryAt(text, index).words);
}

/** Whether a word, in any of its forms, is one that the dictionary explains with. */
export function isEnglish(word: string): boolean {
  if (!/^[a-z]+$/.test(word)) return false;
  const text = glossary();
  const forms = [
    word,
    word.replace(/(?<=\w{4})(?:ly|ness|able|ity|ment|ive|er)s?$/, ""),
    word.replace(/^(?:un|re|pre|non|sub)(?=\w{4})/, ""),
  ];
  return [...new Set(forms.map(stem))].some((root) => {
    const start = root.replace(/(?<=...)i$/, "");
    for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
      const isWordStart = text[at - 1] === "/" || text[at - 1] === " ";
      if (isWordStart && stem(/^[a-z]*/.exec(text.slice(at, at + start.length + 8))?.[0] ?? "") === root) return true;
    }
    return SYNONYMS.flat().some((other) => stem(other) === root);
  });
}
