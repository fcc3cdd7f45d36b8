import { weigh } from "../text/weight.ts";
import { printable } from "./markdown.ts";

export const FORMATS = ["json", "markdown"] as const;
export type OutputFormat = (typeof FORMATS)[number];

export const MIN_BUDGET = 1000;
/** The smallest cap that a host puts on a tool's output. */
export const DEFAULT_MARKDOWN_BUDGET = 16_000;

/** How the caller spells a call: a shell command, or a tool call. */
export type SpellCall = (args: readonly string[]) => string;

/** How a result will be shown, so that an operation can choose what to keep. */
export interface View<Output> {
  format: OutputFormat;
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

/** Puts our own words, and no evidence, in the terms of a caller that has no command line. */
export interface Phrasing {
  print<Output>(output: Output, plainly: (output: Output) => string): string;
}

export interface ViewOptions {
  format: OutputFormat;
  /** JSON is not this caller's default, so `next` must ask for it again. */
  namesFormat?: boolean | undefined;
  budget?: number;
  spell: SpellCall;
  /** The result also travels in this form, as MCP's structured content does, and that must fit the budget too. */
  alsoAs?: ((output: unknown) => string) | undefined;
  wording?: Phrasing;
  /** JSON has the default budget too, since a model will read it. */
  alwaysBounded?: boolean;
  /** The host cuts the middle out of more UTF-8 than this. A budget that the caller names overrides it. */
  hostBytes?: number | undefined;
}

export function defaultBudget({ format, alwaysBounded, hostBytes }: ViewOptions): number {
  return format === "markdown" || alwaysBounded ? (hostBytes ?? DEFAULT_MARKDOWN_BUDGET) : Number.POSITIVE_INFINITY;
}

export function createView<Output>(
  presenter: { render(output: Output, spell: SpellCall): string; oneLine?: boolean },
  options: ViewOptions,
): View<Output> {
  const { format, budget: asked, spell, alsoAs, wording, hostBytes } = options;
  const budget = asked ?? defaultBudget(options);
  // Indentation is not worth any of a budget.
  const indent = presenter.oneLine || Number.isFinite(budget) ? undefined : 2;
  const plainly = (output: Output): string =>
    `${format === "json" ? toJson(output, indent) : printable(presenter.render(output, spell)).trimEnd()}\n`;
  const print = (output: Output): string => wording?.print(output, plainly) ?? plainly(output);
  const cost = (text: string): number => Math.max(weigh(text), hostBytes && !asked ? Buffer.byteLength(text) : 0);
  const heaviest = (output: Output): number => Math.max(cost(print(output)), cost(alsoAs?.(output) ?? ""));
  return {
    format,
    budget,
    print,
    weigh: heaviest,
    fits: (candidate) => !Number.isFinite(budget) || heaviest(candidate) <= budget,
    next: (args) => [
      ...args,
      ...(format === "markdown" || options.namesFormat ? ["--format", format] : []),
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
