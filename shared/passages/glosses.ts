import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { INSTALL_ROOT } from "../install-root.ts";
import { stem } from "../text/terms.ts";
import { COMPUTING_TERMS } from "./vocabulary.ts";

/** CC-CEDICT, under CC BY-SA 4.0, as lines of `|simplified|traditional|/sense/sense/`. See cedict.LICENSE.md. */
export const GLOSSARY = join(INSTALL_ROOT, "shared", "passages", "cedict.txt.gz");

/** Searching the bytes for a query's few words takes far less than parsing them all. */
let bytes: Buffer | undefined;

function linesWith(text: string): { words: string[]; senses: string[] }[] {
  bytes ??= Buffer.concat([
    gunzipSync(readFileSync(GLOSSARY)),
    Buffer.from(COMPUTING_TERMS.map(([word, senses]) => `|${word}|/${senses}/\n`).join("")),
  ]);
  const lines = [];
  for (let at = bytes.indexOf(text); at >= 0; ) {
    const end = bytes.indexOf("\n", at);
    const [words = "", senses = ""] = bytes.toString("utf8", bytes.lastIndexOf("\n", at) + 2, end - 1).split("|/");
    lines.push({ words: words.split("|"), senses: senses.split("/") });
    at = bytes.indexOf(text, end);
  }
  return lines;
}

/** What a Chinese word can mean in English. */
export function englishFor(word: string): string[] {
  return linesWith(`|${word}|`).flatMap(({ senses }) => senses);
}

/** The Chinese words, in both scripts, that can mean an English word or phrase in any of its forms. */
export function chineseFor(phrase: string): string[] {
  const stemsOf = (words: string): string => words.split(" ").map(stem).join(" ");
  const wanted = stemsOf(phrase);
  const [start = ""] = wanted.split(" ");
  return linesWith(`/${start.replace(/(?<=...)i$/, "")}`)
    .filter(({ senses }) => senses.some((sense) => stemsOf(sense) === wanted))
    .flatMap(({ words }) => words);
}
