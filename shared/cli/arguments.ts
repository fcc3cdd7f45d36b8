import { Failure } from "../failure.ts";
import { inline } from "../output/markdown.ts";
import { closest } from "../text/suggest.ts";
import type { Flag } from "./flags.ts";

interface Spelling {
  text: string;
  flag: Flag;
  negated: boolean;
}

/**
 * Reads a command line as Python's argparse would: `--flag=value`, unambiguous prefixes, and lists parted by spaces.
 * Values are only converted here; the operation's schema checks them.
 */
export function parseArguments(
  argv: readonly string[],
  flags: readonly Flag[],
  positionals: readonly string[],
  warn?: (message: string) => void,
): Record<string, unknown> {
  const spellings = flags.flatMap(spellingsOf);
  const values: Record<string, unknown> = {};
  const bare: string[] = [];
  const queue = [...argv];
  const nextIsValue = (): boolean => queue[0] !== undefined && !isFlag(queue[0]);
  for (let word = queue.shift(); word !== undefined; word = queue.shift()) {
    if (word === "--") bare.push(...queue.splice(0));
    else if (!isFlag(word)) bare.push(word);
    else {
      const [, typed = "", attached] = /^([^=]*)(?:=(.*))?$/s.exec(word === "-h" ? "--help" : word) ?? [];
      const { flag, negated } = resolve(typed, spellings);
      if (!flag.list && flag.field in values) warn?.(`--${flag.name} was given more than once; only the last counts`);
      const given = attached === undefined ? [] : [attached];
      const hasList =
        flag.list && !negated && (attached === undefined ? nextIsValue() : booleanOf(attached) === undefined);
      if (flag.type === "boolean" && !hasList) {
        if (flag.takesBoolean && given.length === 0 && booleanOf(queue[0]) !== undefined)
          given.push(...queue.splice(0, 1));
        const value = given[0] === undefined ? true : booleanOf(given[0]);
        values[flag.field] = value === undefined ? given[0] : value !== negated;
        continue;
      }
      while (nextIsValue() && (given.length === 0 || (flag.list === "spaced" && attached === undefined))) {
        given.push(...queue.splice(0, 1));
      }
      if (given.length === 0) {
        throw usage(
          `--${flag.name} needs a value`,
          `Write --${flag.name} VALUE, or --${flag.name}=VALUE if it starts with a dash.`,
        );
      }
      assign(values, flag, given);
    }
  }
  fillPositionals(
    values,
    bare,
    positionals.flatMap((field) => flags.filter((flag) => flag.field === field)),
  );
  return values;
}

function usage(message: string, hint?: string): Failure {
  return new Failure("usage", message, { hint });
}

/** "-", "-5" and "--foo is not recognised" are values. */
function isFlag(word: string): boolean {
  return word === "--" || /^--?[a-z][^\s=]*(?:=|$)/i.test(word);
}

function booleanOf(word: string | undefined): boolean | undefined {
  if (/^(?:true|yes|on|1)$/i.test(word ?? "")) return true;
  return /^(?:false|no|off|0)$/i.test(word ?? "") ? false : undefined;
}

function spellingsOf(flag: Flag): Spelling[] {
  const plain = { text: `--${flag.name}`, flag, negated: false };
  return flag.type === "boolean" ? [plain, { text: `--no-${flag.name}`, flag, negated: true }] : [plain];
}

function resolve(typed: string, spellings: readonly Spelling[]): Spelling {
  const exact = spellings.find(({ text }) => text === typed);
  if (exact) return exact;
  const started = spellings.filter(
    ({ text, negated }) => text.startsWith(typed) && (!negated || typed.startsWith("--no")),
  );
  const [first, second] = started;
  if (second) throw usage(`${typed} could be ${started.map(({ text }) => text).join(" or ")}`, "Type more of it.");
  if (first) return first;
  const meant = closest(
    typed.replace(/^-+/, "").replaceAll("_", "-"),
    spellings.map(({ text }) => text.slice(2)),
  );
  throw usage(`Unknown flag ${typed}`, meant && `Did you mean --${meant}?`);
}

function assign(values: Record<string, unknown>, flag: Flag, words: readonly string[]): void {
  const parts =
    flag.list === "comma"
      ? words.flatMap((word) => word.split(/[,，]/).map((part) => part.trim())).filter(Boolean)
      : words;
  const items = parts.map((part) =>
    flag.type === "number" && part.trim() && !Number.isNaN(Number(part)) ? Number(part) : part,
  );
  const all = [values[flag.field] ?? [], items].flat();
  values[flag.field] = flag.list && !(flag.takesOne && all.length === 1) ? all : items[0];
}

function fillPositionals(values: Record<string, unknown>, bare: string[], slots: readonly Flag[]): void {
  for (const flag of slots) {
    const takesRest = flag.list && !flag.takesOne;
    if (bare.length > 0 && (takesRest || !(flag.field in values)))
      assign(values, flag, bare.splice(0, takesRest ? bare.length : 1));
  }
  if (bare[0] === undefined) return;
  // Only its start, since a stray argument may be a key.
  throw usage(`Unexpected argument "${inline(bare[0], 12)}"`, "Put quotes around a value that has spaces.");
}
