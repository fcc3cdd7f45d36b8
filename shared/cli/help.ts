import type { Operation } from "../operation.ts";
import type { Flag } from "./flags.ts";

type Documented = Pick<Operation, "name" | "summary" | "positionals" | "examples">;

/** How the commands are started: nothing puts them on PATH. */
export const PROGRAM = "node run.mjs";
const COLUMN = 34;

/** `--mode fast|deep|answer`, `--no-cache`, `--queries Q...` */
export function flagSyntax(flag: Flag): string {
  if (flag.type === "boolean") {
    if (flag.list) return `--${flag.name} [${flag.value}...]`;
    return flag.takesBoolean
      ? `--${flag.name} true|false`
      : `--${flag.name}${flag.fallback === true ? `, --no-${flag.name}` : ""}`;
  }
  const value = flag.value ?? flag.choices?.join("|") ?? (flag.type === "number" ? "N" : "TEXT");
  return `--${flag.name} ${value}${{ spaced: "...", comma: ",...", repeated: "", single: "" }[flag.list ?? "single"]}`;
}

export function flagHelp(flag: Flag): string {
  const choices = flag.value && flag.choices ? `: ${flag.choices.join(", ")}` : "";
  const fallback = flag.fallback === true ? "on" : flag.fallback === false ? "" : String(flag.fallback ?? "");
  return `${flag.help}${choices}${fallback && ` (default ${fallback})`}`;
}

export function argumentSyntax(flag: Flag): string {
  return `${flag.field.toUpperCase()}${flag.list && !flag.takesOne ? "..." : ""}`;
}

export function argumentsOf({ positionals }: Documented, flags: readonly Flag[]): Flag[] {
  return positionals.flatMap((field) => flags.filter((flag) => flag.field === field));
}

export function usageLine(operation: Documented, flags: readonly Flag[]): string {
  const words = argumentsOf(operation, flags).map((flag) =>
    flag.required ? argumentSyntax(flag) : `[${argumentSyntax(flag)}]`,
  );
  return [PROGRAM, operation.name, ...words, "[flags]"].join(" ");
}

export function helpRow(term: string, text: string): string {
  return term.length < COLUMN - 3 ? `  ${term.padEnd(COLUMN - 2)}${text}` : `  ${term}\n${" ".repeat(COLUMN)}${text}`;
}

export function renderHelp(operation: Documented, flags: readonly Flag[]): string {
  const bare = argumentsOf(operation, flags);
  const choices = (flag: Flag): string => (flag.choices && !flag.value ? `: ${flag.choices.join(", ")}` : "");
  return [
    operation.summary,
    `\nUsage: ${usageLine(operation, flags)}\n`,
    ...bare.map((flag) => helpRow(argumentSyntax(flag), flagHelp(flag) + choices(flag))),
    ...flags.filter((flag) => !bare.includes(flag)).map((flag) => helpRow(flagSyntax(flag), flagHelp(flag))),
    "\nExamples:",
    ...operation.examples.map((example) => `  ${PROGRAM} ${operation.name} ${example}`.trimEnd()),
    "\nExit 0: answered, in whole or in part. 1: could not answer. 2: bad usage or configuration.\n",
  ].join("\n");
}
