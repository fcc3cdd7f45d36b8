import { isAbsolute, join } from "node:path";
import type { Env } from "../../../shared/config/config.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { isProgram, onPath } from "../../../shared/programs.ts";
import { expandHome, homeFolder } from "../../../shared/state/folders.cjs";

/** The browser's program and what named it, or why there is none. */
export type FoundBrowser =
  { path: string; origin: string; failure?: undefined } | { path?: undefined; origin?: undefined; failure: Failure };

const PROGRAMS = [
  "google-chrome-stable",
  "google-chrome",
  "chrome",
  "microsoft-edge-stable",
  "microsoft-edge",
  "msedge",
  "chromium",
  "chromium-browser",
];
const MAC_APPS = ["Google Chrome", "Microsoft Edge", "Chromium"];
const WINDOWS_PROGRAMS = [
  ["Google", "Chrome", "Application", "chrome.exe"],
  ["Microsoft", "Edge", "Application", "msedge.exe"],
  ["Chromium", "Application", "chrome.exe"],
];
const LINUX_FOLDERS = ["/usr/bin", "/usr/local/bin", "/opt/google/chrome", "/opt/microsoft/msedge", "/snap/bin"];

const HOW_TO_GET =
  "Install Chrome, Edge or Chromium (Debian: `apt install chromium`), or set SEARCH_SKILLS_BROWSER to its path.";

/** The Chrome, Edge or Chromium that the user has: by setting, on PATH, or in the usual places. Starts nothing. */
export function findBrowser(
  { config, env }: Pick<Context, "config" | "env">,
  platform: NodeJS.Platform = process.platform,
): FoundBrowser {
  const setting = config.setting("browser");
  if (setting && /^(?:off|false|no|none|0)$/i.test(setting.value)) {
    const hint = `To use one, unset ${setting.origin} or set it to the path of Chrome, Edge or Chromium.`;
    return { failure: new Failure("not_configured", "The browser is turned off", { hint }) };
  }
  if (setting && !/^(?:on|true|yes|auto|1)$/i.test(setting.value)) {
    const named = expandHome(setting.value.replace(/^["']|["']$/g, ""), env);
    const path = (isAbsolute(named) ? [insideApp(named)] : onPath([named], env, platform)).find(isProgram);
    if (path) return { path, origin: setting.origin };
    const hint = "Give the full path of Chrome, Edge or Chromium, or unset it to have one found.";
    return { failure: new Failure("config", `${setting.origin} names ${named}, which is not a program`, { hint }) };
  }
  const listed = onPath(PROGRAMS, env, platform).find(isProgram);
  const path = listed ?? usualPlaces(env, platform).find(isProgram);
  if (path) return { path, origin: listed ? "PATH" : "its usual place" };
  return { failure: new Failure("not_configured", "No Chrome, Edge or Chromium was found", { hint: HOW_TO_GET }) };
}

function usualPlaces(env: Env, platform: NodeJS.Platform): string[] {
  if (platform === "darwin") {
    const folders = ["/Applications", join(homeFolder(env), "Applications")];
    return MAC_APPS.flatMap((app) => folders.map((folder) => insideApp(join(folder, `${app}.app`))));
  }
  if (platform === "win32") {
    const roots = Object.entries(env).filter(([name]) => /^(?:localappdata|programfiles(?:\(x86\))?)$/i.test(name));
    return WINDOWS_PROGRAMS.flatMap((parts) => roots.flatMap(([, root]) => (root ? [join(root, ...parts)] : [])));
  }
  return PROGRAMS.flatMap((name) => LINUX_FOLDERS.map((folder) => join(folder, name)));
}

/** What a Mac shows as a program is a folder that holds it. */
function insideApp(path: string): string {
  const name = path.replace(/\/$/, "").split("/").at(-1);
  return name?.endsWith(".app") ? join(path, "Contents", "MacOS", name.slice(0, -".app".length)) : path;
}
