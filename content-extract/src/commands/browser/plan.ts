import { mkdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { userPath } from "../../../../shared/cli/user-file.ts";
import type { Context } from "../../../../shared/context.ts";
import { Failure, messageOf } from "../../../../shared/failure.ts";
import { DEFAULT_MAX_BYTES } from "../../../../shared/net/exchange.ts";
import { checkUrl } from "../../../../shared/net/guard.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import { digest } from "../../../../shared/state/digest.ts";
import { prune } from "../../../../shared/state/prune.ts";
import { unwritable } from "../../browser/chromium/folders.ts";
import type { BrowserStep } from "../../browser/step.ts";
import type { BrowserInput } from "./input.ts";

type Action = BrowserInput["action"];

/** Screenshots and downloads that were given no --output. */
export const KEPT_FILES = { ttlMs: 7 * 24 * 3_600_000, maxBytes: 1_000_000_000 };

/** The fields that only some actions use. Any other action refuses them, rather than seem to have obeyed. */
const USED_BY: Partial<Record<keyof BrowserInput, readonly Action[]>> = {
  text: ["type", "wait"],
  submit: ["type", "click"],
  query: ["read", "extract", "search"],
  engine: ["search"],
  bodies: ["network"],
  full_page: ["screenshot"],
  output: ["screenshot", "download"],
  offset: ["snapshot", "network"],
};

export function refuseStrayFields(input: BrowserInput): void {
  const { action, session, target } = input;
  for (const [field, value] of Object.entries(input)) {
    const users = Object.entries(USED_BY).find(([name]) => name === field)?.[1];
    if (!value || !users || users.includes(action)) continue;
    if (field === "text") throw usage(`${action} takes one argument`, "Put quotes around a value that has spaces.");
    throw usage(`--${field.replace("_", "-")} is for ${users.join(" and ")}, not ${action}`, "Leave it out.");
  }
  if (target && (action === "snapshot" || action === "close")) {
    throw usage(`${action} takes no argument`, `Write \`browser ${action} --session NAME\`.`);
  }
  if (session && action === "search") {
    throw usage("search runs in a browser of its own", "Leave out --session. --profile lends it your cookies.");
  }
  if (!session && !["read", "screenshot", "search"].includes(action)) {
    throw usage(`${action} needs --session NAME`, "Start one with `browser open URL --session NAME`.");
  }
}

/** The step that the input asks for, checked before any browser starts. */
export function stepOf(ctx: Context, input: BrowserInput, action: Exclude<Action, "search" | "close">): BrowserStep {
  const { target, text, submit = false } = input;
  const needed = (what: string, example: string): string => {
    if (target?.trim()) return target.trim();
    throw usage(`${action} needs ${what}`, `For example: \`browser ${action} ${example}\`.`);
  };
  const url = (): string => pageUrl(ctx, needed("a URL", "https://example.org"));
  const element = (): string => needed("an element's reference or selector", "e5 --session NAME");
  const urlIfAny = (): string | undefined => (target || !input.session ? url() : undefined);
  switch (action) {
    case "open":
      return { action, url: url() };
    case "read":
    case "extract":
      return { action: "extract", url: urlIfAny(), maxBytes: DEFAULT_MAX_BYTES };
    case "screenshot":
      return { action, url: urlIfAny(), path: picturePath(ctx, input.output), whole: input.full_page ?? false };
    case "snapshot":
      return { action };
    case "click":
      return { action, element: element(), confirm: submit };
    case "type":
      if (text === undefined)
        throw usage("type needs an element and a text", 'For example: `browser type e5 "hello"`.');
      return { action, element: element(), text, submit };
    case "wait":
      if (target && text) throw usage("wait takes one argument", "Put quotes around a value that has spaces.");
      return { action, until: text ? `text=${text}` : target };
    case "scroll":
      return { action, to: target || "down" };
    case "download": {
      const given = needed("a URL, or an element to click", "e5 --session NAME");
      const source = /^[a-z]+:\/\//i.test(given) ? pageUrl(ctx, given) : given;
      return { action, source, folder: input.output ? made(userPath(ctx, input.output)) : keptFolder(ctx) };
    }
    case "network":
      return { action, filter: target, bodies: input.bodies ?? false };
  }
}

function usage(message: string, hint: string): Failure {
  return new Failure("usage", message, { hint });
}

function pageUrl(ctx: Context, typed: string): string {
  const address = /^[\p{L}\p{N}-]+\.[\p{L}\p{N}.-]+(?::\d+)?(?:[/?#]|$)/u.test(typed) ? `https://${typed}` : typed;
  if (!URL.canParse(address)) throw usage(`Not a URL: ${inline(typed, 200)}`, "Give a full http or https URL.");
  const url = new URL(address);
  // The relay checks every connection. This also refuses file: and chrome: addresses, which never reach it.
  checkUrl(ctx.config, url, "page");
  return url.href;
}

function picturePath(ctx: Context, output: string | undefined): string {
  const name = `screenshot-${digest(`${ctx.now()} ${Math.random()}`).slice(0, 8)}.png`;
  if (!output) return join(keptFolder(ctx), name);
  const path = userPath(ctx, output);
  if (/\.(?:png|jpe?g)$/i.test(path)) return join(made(dirname(path)), basename(path));
  if (/[/\\]$/.test(output) || statSync(path, { throwIfNoEntry: false })?.isDirectory()) return join(made(path), name);
  throw usage("--output must be a .png or .jpg file, or a folder", "For example: --output page.png");
}

function made(folder: string): string {
  try {
    mkdirSync(folder, { recursive: true });
    return folder;
  } catch (error) {
    throw usage(`Cannot use the folder ${folder}: ${messageOf(error)}`, "Check --output.");
  }
}

function keptFolder(ctx: Context): string {
  const folder = ctx.store.folder("browser-files");
  if (!folder) throw unwritable();
  prune(folder, KEPT_FILES, 0);
  return folder;
}
