import { weigh } from "../text/weight.ts";
import { fullest } from "./fit.ts";
import { printable } from "./markdown.ts";

export const FORMATS = ["json", "markdown"] as const;
export type Format = (typeof FORMATS)[number];

export const MIN_BUDGET = 1000;
/** The smallest cap that a host puts on a tool's output. */
export const DEFAULT_MARKDOWN_BUDGET = 16_000;

/** How the caller spells a call: a shell command, or a tool call. */
export type SpellCall = (args: readonly string[]) => string;

/** How a result will be shown, so that an operation can choose what to keep. */
export interface View<Output> {
  format: Format;
  /** Infinity when there is none. */
  budget: number;
  /** What a result costs of the budget: the weight of the heaviest form in which it is delivered. */
  weigh(candidate: Output): number;
  /** Whether this candidate result, as it would be printed, is within the budget. */
  fits(candidate: Output): boolean;
  /** The `next` field for these arguments: they, and the format and budget that the caller chose. */
  next(args: readonly string[]): string[];
  /** The text of stdout. */
  print(output: Output): string;
}

export interface ViewOptions {
  format: Format;
  budget?: number;
  spell: SpellCall;
  /** The result also travels in this form, as MCP's structured content does, and that must fit the budget too. */
  alsoAs?: (output: unknown) => string;
}

export function createView<Output>(
  presenter: { render(output: Output, spell: SpellCall): string; oneLine?: boolean },
  { format, budget: asked, spell, alsoAs }: ViewOptions,
): View<Output> {
  const budget = asked ?? (format === "markdown" ? DEFAULT_MARKDOWN_BUDGET : Number.POSITIVE_INFINITY);
  // Indentation is not worth any of a budget.
  const indent = presenter.oneLine || asked ? undefined : 2;
  const print = (output: Output): string =>
    `${format === "json" ? toJson(output, indent) : printable(presenter.render(output, spell)).trimEnd()}\n`;
  const heaviest = (output: Output): number => Math.max(weigh(print(output)), weigh(alsoAs?.(output) ?? ""));
  return {
    format,
    budget,
    print,
    weigh: heaviest,
    fits: (candidate) => !Number.isFinite(budget) || heaviest(candidate) <= budget,
    next: (args) => [
      ...args,
      ...(format === "markdown" ? ["--format", format] : []),
      ...(asked ? ["--budget", `${asked}`] : []),
    ],
  };
}

/** JSON.stringify leaves the C1 controls raw, and some terminals obey them. */
export function toJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(
    /[\x7f-\x9f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
}

/** The greatest n in [min, max] that passes, or min if none does. */
export const largestFitting = (min: number, max: number, fits: (n: number) => boolean): number =>
  fullest({ fits }, min, max, (n) => n);
