import type * as z from "zod/mini";
import { Failure } from "../failure.ts";
import { inline } from "../output/markdown.ts";
import { closest } from "../text/suggest.ts";
import { flagName } from "./flags.ts";

interface Command<Input> {
  name: string;
  input: Input;
  positionals: readonly string[];
}

/** The checked input, or a usage Failure that names the flag, the rule and the value. */
export function parseInput<Input extends z.ZodMiniObject>(command: Command<Input>, raw: unknown): z.output<Input> {
  const parsed = command.input.safeParse(raw, { reportInput: true });
  if (parsed.success) return parsed.data;
  // A value of the wrong type also breaks rules that were not meant for it.
  const mistyped = new Set(parsed.error.issues.flatMap(({ code, path }) => (code === "invalid_type" ? `${path}` : [])));
  const issues = parsed.error.issues.filter(({ code, path }) => code === "invalid_type" || !mistyped.has(`${path}`));
  const problems = issues.slice(0, 3).map((issue) => describe(issue, command));
  const [first] = parsed.error.issues;
  const meant = first?.code === "invalid_value" ? closest(String(first.input), first.values.map(String)) : undefined;
  throw new Failure("usage", problems.join("; "), {
    hint: meant ? `Did you mean ${meant}?` : `Run \`${command.name} --help\` for the flags and examples.`,
  });
}

function describe(issue: z.core.$ZodIssue, { positionals }: Command<unknown>): string {
  const [field] = issue.path.map(String);
  if (issue.code === "unrecognized_keys") return `Unknown option ${inline(issue.keys.join(", "), 100)}`;
  if (field === undefined) return issue.code === "custom" ? issue.message : "The input must be an object";
  const name = positionals.includes(field) ? field.toUpperCase() : `--${flagName(field)}`;
  if (issue.input === undefined && issue.code !== "custom") return `${name} is required`;
  const got = Array.isArray(issue.input) ? issue.input.length : `"${inline(String(issue.input), 60)}"`;
  return `${name} ${ruleOf(issue)} (got ${got})`;
}

function ruleOf(issue: z.core.$ZodIssue): string {
  const units: Record<string, string> = { string: " characters", array: " values" };
  switch (issue.code) {
    case "too_big":
      return `${units[issue.origin] ? "takes" : "must be"} at most ${issue.maximum}${units[issue.origin] ?? ""}`;
    case "too_small":
      if (units[issue.origin])
        return issue.minimum === 1 ? "must not be empty" : `takes at least ${issue.minimum}${units[issue.origin]}`;
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}`;
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "invalid_type": {
      const types: Record<string, string> = {
        int: "a whole number",
        boolean: "true or false",
        array: "a list",
        string: "text",
      };
      return `must be ${types[issue.expected] ?? `a ${issue.expected}`}`;
    }
    default:
      // A check's own message is written to follow the flag's name: "must be a date".
      return issue.message === "Invalid input" ? "is not valid" : issue.message;
  }
}
