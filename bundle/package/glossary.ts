// Rebuilds shared/passages/cedict.txt.gz from a CC-CEDICT release:
//   npx tsx bundle/package/glossary.ts cedict_1_0_ts_utf-8_mdbg.txt.gz
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { GLOSSARY } from "../../shared/passages/glosses.ts";
import { fold } from "../../shared/text/words.ts";

const ENTRY = /^(\S+) (\S+) \[(.)[^\]]*\] \/(.*)\/\s*$/;
/** Senses that describe the word or point at another, and do not translate it. */
const NO_TRANSLATION =
  /^(?:cl:|see |surname |used in |classifier |also (?:pr|written)|taiwan pr|(?:\w+ )?variant of|abbr\. |lit\. |kangxi )/;
const LONGEST_WORD = 8;
const LONGEST_SENSE = 4;

function sensesOf(definition: string, isName: boolean): string[] {
  const senses = fold(definition)
    .replace(/\([^()]*\)/g, " ")
    .split(/[/;]/)
    .map((sense) => sense.trim())
    .filter((sense) => !NO_TRANSLATION.test(sense))
    // A name is followed by what it is: "Warsaw, capital of Poland".
    .flatMap((sense) => sense.split(/,| or /).slice(0, isName ? 1 : undefined));
  return senses
    .map((sense) => sense.replace(/^\s*(?:fig\. )?(?:to be|to|the|an?) |\b(?:sb|sth|one)(?:'s|self)?\b|\betc\b/g, " "))
    .map((sense) => (/[^ -~]/.test(sense) ? [] : (sense.match(/[a-z\d]+/g) ?? [])))
    .filter(({ length }) => length > 0 && length <= LONGEST_SENSE)
    .map((words) => words.join(" "));
}

const source = gunzipSync(readFileSync(process.argv[2] ?? "")).toString("utf8");
const entries = new Map<string, string[]>();
for (const line of source.split("\n")) {
  const [, traditional, simplified = "", initial = "", definition = ""] = ENTRY.exec(line) ?? [];
  if (!/^\p{sc=Han}+$/u.test(simplified) || simplified.length > LONGEST_WORD) continue;
  const key = traditional === simplified ? simplified : `${simplified}|${traditional}`;
  entries.set(key, [...(entries.get(key) ?? []), ...sensesOf(definition, /[A-Z]/.test(initial))]);
}
const head = `# Adapted from CC-CEDICT (${/date=(.{10})/.exec(source)?.[1]}), published by MDBG: https://cc-cedict.org/
# CEDICT - Copyright (C) 1997, 1998 Paul Andrew Denisowski
# Licence: https://creativecommons.org/licenses/by-sa/4.0/
# Changed: readings, notes, references and long senses are removed.
`;
const lines = [...entries].flatMap(([key, senses]) =>
  senses.length ? `|${key}|/${[...new Set(senses)].join("/")}/` : [],
);
writeFileSync(GLOSSARY, gzipSync(`${head}${lines.join("\n")}\n`, { level: 9 }));
