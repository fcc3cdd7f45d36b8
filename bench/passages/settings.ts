import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "cheerio";
import { mean } from "../corpus.ts";
import { type Command, isWarned } from "./command.ts";
import type { Figures } from "./methods.ts";

/** A page with fewer directives is short enough to read whole. */
const FEWEST_DIRECTIVES = 8;

/** Each question is answered by one row of the table that opens a directive's section. */
const FORMS: [row: string, ask: (name: string) => string][] = [
  ["Default:", (name) => `${name} default`],
  ["Default:", (name) => `Apache ${name} directive default`],
  ["Syntax:", (name) => `What is the syntax of ${name}?`],
  ["Context:", (name) => `where can I use ${name} in my configuration`],
  ["Description:", (name) => `what does ${name} do in Apache`],
];

const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

function directivesOf(html: string): { name: string; rows: Map<string, string> }[] {
  const $ = load(html);
  return $(".directive-section")
    .toArray()
    .map((section) => ({
      name: /\w+/.exec($(section).find("h2").text())?.[0] ?? "",
      rows: new Map(
        $(section)
          .find("table.directive tr")
          .toArray()
          .map((row) => [$(row).find("th").text(), $(row).find("td").text()]),
      ),
    }));
}

/** A name made of one directive's start and another's last word, which the page does not hold. */
function invent(names: readonly string[], at: number, html: string): string | undefined {
  const partsOf = (name = ""): string[] => name.split(/(?<=[a-z])(?=[A-Z])/);
  const own = partsOf(names[at]);
  const start = own.slice(0, Math.max(1, own.length - 1)).join("");
  return [...names.slice(at + 1), ...names.slice(0, at)]
    .map((other) => `${start}${partsOf(other).at(-1)}`)
    .find((name) => !html.toLowerCase().includes(name.toLowerCase()));
}

/** Questions made by rule from the pages of Apache's modules: each names a real directive, or an invented one. */
export async function scoreSettings(folder: string, command: Command, every: number): Promise<Figures> {
  const real: { answered: boolean; warned: boolean; markdown: number; json: number }[] = [];
  const invented: number[] = [];
  let asked = 0;
  for (const page of readdirSync(folder).filter((name) => name.endsWith(".html"))) {
    const html = readFileSync(join(folder, page), "utf8");
    const directives = directivesOf(html);
    if (directives.length < FEWEST_DIRECTIVES) continue;
    const document = await command.read(page, html);
    const names = directives.map(({ name }) => name);
    for (const [at, { name, rows }] of directives.entries()) {
      if (asked++ % every !== 0) continue;
      const forms = FORMS.filter(([row]) => rows.has(row));
      const [row, ask] = forms[at % forms.length] ?? [];
      if (!row || !ask) continue;
      const [markdown, json] = [
        await command.markdown(document, [ask(name)]),
        await command.json(document, [ask(name)]),
      ];
      const evidence = lettersOf(json.passages?.map(({ text }) => text).join("") ?? "");
      real.push({
        answered: evidence.includes(lettersOf(`${row}${rows.get(row)}`)),
        warned: isWarned(markdown),
        markdown: markdown.length,
        json: json.printed.length,
      });
      const made = invent(names, at, html);
      if (!made) continue;
      const output = await command.markdown(document, [ask(made)]);
      invented.push(Number(isWarned(output) && output.split("\n", 1).join().includes(made)));
    }
  }
  return {
    "settings, questions": real.length,
    "settings, answered": mean(real.map(({ answered }) => Number(answered))),
    "settings, median characters of Markdown": median(real.map(({ markdown }) => markdown)),
    "settings, median characters of JSON": median(real.map(({ json }) => json)),
    "invented names, warned of": mean(invented),
    "real names, not warned of": mean(real.map(({ warned }) => Number(!warned))),
  };
}
