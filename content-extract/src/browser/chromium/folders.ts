import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../../../../shared/context.ts";
import { Failure } from "../../../../shared/failure.ts";
import { isRunning } from "../../../../shared/state/claim.ts";
import { privateTempFolder } from "../../../../shared/state/folders.cjs";

/** A process in another sandbox can look dead from here, so its folder gets this long. */
const ABANDONED_AFTER_MS = 3_600_000;

/** What Chromium would otherwise send to Google about the pages it shows, or fetch before it is asked to. */
const PREFERENCES = {
  autofill: { profile_enabled: false, credit_card_enabled: false },
  signin: { allowed: false, allowed_on_next_startup: false },
  credentials_enable_service: false,
  translate: { enabled: false },
  search: { suggest_enabled: false },
  alternate_error_pages: { enabled: false },
  net: { network_prediction_options: 2 },
  webrtc: { ip_handling_policy: "disable_non_proxied_udp" },
  // Chromium detects other encodings, but never UTF-8.
  intl: { charset_default: "UTF-8" },
  // The built-in viewer shows a PDF as a page with no text.
  plugins: { always_open_pdf_externally: true },
};

export function unwritable(): Failure {
  return new Failure("config", "There is no folder that the browser can write to", {
    hint: "Set SEARCH_SKILLS_HOME to a writable folder.",
  });
}

/** A new folder for this user alone. Those that killed processes left behind are removed on the way. */
export function makeScratchFolder(ctx: Context): string {
  const parent = privateTempFolder() ?? ctx.store.folder();
  if (!parent) throw unwritable();
  for (const name of readdirSync(parent)) {
    const pid = Number(/^browser-(\d+)-/.exec(name)?.[1]);
    const changed = pid ? statSync(join(parent, name), { throwIfNoEntry: false })?.mtimeMs : undefined;
    if (changed && Date.now() - changed > ABANDONED_AFTER_MS && !isRunning(pid)) removeFolder(join(parent, name));
  }
  return mkdtempSync(join(parent, `browser-${process.pid}-`));
}

export function removeFolder(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // Windows holds a closing browser's files for a moment. A later run removes them.
  }
}

/** A named profile lasts, and is never the user's everyday one. Any other goes with the scratch folder. */
export function profileFolder(ctx: Context, scratch: string, name: string | undefined): string {
  const folder = name ? ctx.store.folder(join("browser-profiles", name.toLowerCase())) : join(scratch, "profile");
  if (!folder) throw unwritable();
  const preferences = join(folder, "Default", "Preferences");
  if (!existsSync(preferences)) {
    mkdirSync(join(folder, "Default"), { recursive: true, mode: 0o700 });
    writeFileSync(preferences, JSON.stringify(PREFERENCES));
  }
  return folder;
}
