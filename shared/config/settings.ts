import type { SettingSpec } from "./services.ts";

/** Settings that belong to no service. A key here is the top-level name in search.json. */
export const SETTINGS = {
  proxy: { env: ["SEARCH_SKILLS_PROXY"], help: "An http, https, socks5 or socks5h URL, or `direct`" },
  allowHosts: { env: ["SEARCH_SKILLS_ALLOW_HOSTS"], help: "Private hosts or ranges that pages may be read from" },
  offline: { env: ["SEARCH_SKILLS_OFFLINE"], help: "`1` refuses whatever is not loopback" },
  contact: {
    env: ["SEARCH_SKILLS_CONTACT"],
    help: "Your address or URL, sent to Wikipedia and Crossref for a higher rate",
  },
  gitCredentials: {
    env: ["SEARCH_SKILLS_GIT_CREDENTIALS"],
    help: "`off` stops the use of the GitHub token in ~/.git-credentials",
  },
  browser: { env: ["SEARCH_SKILLS_BROWSER"], help: "The path of Chrome, Edge or Chromium, or `off`" },
  browserIdle: {
    env: ["SEARCH_SKILLS_BROWSER_IDLE"],
    help: "Seconds until an idle browser session closes; default 600",
  },
  ytdlp: {
    env: ["SEARCH_SKILLS_YTDLP"],
    help: "The path of your yt-dlp, or `on` to find it on PATH; gives transcripts",
  },
  ytdlpCookies: { env: ["SEARCH_SKILLS_YTDLP_COOKIES"], help: "A cookies file, or a browser's name, for yt-dlp" },
  authorityFile: { env: ["SEARCH_SKILLS_AUTHORITY_FILE"], help: "A JSON file that extends the authority table" },
  blockDomains: { env: ["SEARCH_SKILLS_BLOCK_DOMAINS"], help: "Domains whose hits are always dropped" },
  workspace: {
    env: ["OPENCLAW_WORKSPACE"],
    help: "Where MinerU's results are unpacked; default ~/.openclaw/workspace",
  },
} satisfies Record<string, SettingSpec>;

export type SettingName = keyof typeof SETTINGS;

export function isSettingName(name: string): name is SettingName {
  return Object.hasOwn(SETTINGS, name);
}
