import * as z from "zod/mini";
import { Batch } from "../../../content-extract/src/index.ts";
import { flag, integer, oneOrMore } from "../../../shared/cli/flags.ts";
import { projectFlag } from "./project-flag.ts";

const text = (most: number) => z.string().check(z.trim(), z.minLength(1), z.maxLength(most));

export const DocsInput = z.strictObject({
  package: flag(text(350), "As in zod, npm:zod@3.23.8 or pypi:httpx"),
  query: flag(z.optional(oneOrMore(text(2000), 10)), "The question, then guesses at the package's own words"),
  grep: flag(
    z.optional(z.string().check(z.minLength(1), z.maxLength(2000))),
    "Every line that matches this RE2 pattern",
    {
      value: "PATTERN",
    },
  ),
  project: projectFlag,
  timeout: flag(z._default(z.number().check(z.positive(), z.lte(3600)), 120), "Seconds to spend"),
  offset: flag(z.optional(integer(0, 100_000_000)), "From `next`: the place to go on from"),
});
export type DocsInput = z.output<typeof DocsInput>;

/** `manifest`: the project has no lockfile for it, but asks for exactly one version. */
const VersionFrom = z.enum(["named", "installed", "lockfile", "manifest", "newest"]);
export type VersionFrom = z.infer<typeof VersionFrom>;

export const Overview = z.object({
  /** The README's main headings. */
  outline: z.array(z.object({ level: z.number(), title: z.string() })),
  /** Its functions, classes and types, those nearest the top first. */
  api: z.array(z.string()),
  /** How many there are, shown or not. */
  api_count: z.number(),
});
export type Overview = z.infer<typeof Overview>;

export const DocsOutput = z.object({
  package: z.object({
    ecosystem: z.string(),
    name: z.string(),
    version: z.string(),
    version_from: VersionFrom,
    /** The folder where it is installed, or the file that gives the version. */
    found_in: z.optional(z.string()),
    description: z.optional(z.string()),
    docs_url: z.optional(z.string()),
  }),
  /** With nothing asked: the command that tells what an upgrade changes. */
  upgrade: z.optional(z.array(z.string())),
  ...z.partial(Overview).shape,
  ...Batch.shape,
});
export type DocsOutput = z.infer<typeof DocsOutput>;
