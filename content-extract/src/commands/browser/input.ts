import * as z from "zod/mini";
import { flag, integer } from "../../../../shared/cli/flags.ts";
import { ENGINE_NAMES } from "../../browser/search/engines.ts";

export const LONGEST_NAME = 40;

const ACTIONS = [
  "read",
  "screenshot",
  "search",
  "open",
  "snapshot",
  "click",
  "type",
  "wait",
  "scroll",
  "extract",
  "download",
  "network",
  "close",
] as const;

/** It names a folder, so it can hold no path. Checked by a function to keep the pattern out of the MCP definition. */
const Name = z
  .string()
  .check(
    z.refine(
      (name) => [...name].length <= LONGEST_NAME && /^[\p{L}\p{N}][\p{L}\p{N}_-]*$/u.test(name),
      `must be 1 to ${LONGEST_NAME} letters, digits, - or _`,
    ),
  );
const Text = z.string().check(z.maxLength(100_000));

export const BrowserInput = z.strictObject({
  action: flag(z.enum(ACTIONS), "read, screenshot and search close by themselves; the rest need a session"),
  target: flag(
    z.optional(Text),
    "URL; query (search); ref like e5 or CSS (click, type, download); text or seconds (wait); down, up, top or bottom (scroll); URL part (network)",
  ),
  text: flag(z.optional(Text), "What to type, or the option to choose"),
  session: flag(z.optional(Name), "Keeps one browser across calls; start with open", { value: "NAME" }),
  submit: flag(z.optional(z.boolean()), "Press Enter after typing; accept a confirmation"),
  query: flag(z.optional(Text), "read, extract: only the passages about this"),
  engine: flag(z.optional(z.enum(ENGINE_NAMES)), "search: default is the first that answers"),
  bodies: flag(z.optional(z.boolean()), "network: with JSON bodies"),
  full_page: flag(z.optional(z.boolean()), "screenshot: the whole page"),
  output: flag(z.optional(z.string()), "Screenshot file or download folder", { value: "PATH" }),
  headed: flag(z.optional(z.boolean()), "Show the window, so that the user can log in"),
  profile: flag(z.optional(Name), "Keeps logins under this name", { value: "NAME" }),
  offset: flag(z.optional(integer(0, 1e9)), "snapshot, network: continue from here"),
  timeout: flag(z._default(z.number().check(z.gte(1), z.lte(600)), 45), "Seconds"),
});
export type BrowserInput = z.output<typeof BrowserInput>;
