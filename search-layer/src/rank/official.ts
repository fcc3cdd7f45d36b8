import { queryWords } from "../../../shared/text/terms.ts";
import { withAliases } from "../query/aliases.ts";
import type { MergedPage } from "./pages.ts";

/** Words for what is wanted from a site. They name no owner. */
const GENERIC =
  /^(?:official|site|website|web|home|homepage|page|docs?|documentation|downloads?|api|reference|manual|guide|tutorials?|login|latest|version|release|notes|repo|repository|source|code|package|app|online|free|best|news|blog|for|pdf|software|search)$/;
/** Named in a query, these mostly say where the thing is kept: "ripgrep GitHub". */
const FORGES = /^(?:github|gitlab|gitee|codeberg|huggingface|npm|npmjs|pypi|crates)$/;
/** What projects add to a name that was taken: vuejs.org, rust-lang.org, getbootstrap.com. */
const DECORATION = /^(?:get|go|try|use|the)$|^(?:js|lang|ql|db|hq|app|project|io|py|css|pkg|labs?|ai|dev)$/;
/** Hosts that give each project a subdomain. */
const PROJECT_HOSTS = /\.(?:github\.io|gitlab\.io|readthedocs\.io|js\.org|apache\.org|sourceforge\.net)$/;
const PLATFORMS = /^(?:windows|linux|mac|macos|android|ios|ubuntu)$/;

/** The label that a site's owner chose: "bbc" in news.bbc.co.uk. */
function ownerLabel(host: string): string {
  const name = host.replace(PROJECT_HOSTS, ".x").replace(/\.(?:com?|org|net|gov|edu|ac)\.[a-z]{2}$/, ".x");
  return (name.split(".").at(-2) ?? "").replaceAll("-", "");
}

function isNamed(label: string, name: string): boolean {
  if (label === name) return true;
  if (label.startsWith(name)) return DECORATION.test(label.slice(name.length));
  return name.length > 3 && label.endsWith(name) && DECORATION.test(label.slice(0, -name.length));
}

/** The names in a query: its words, and neighbours joined, as in "Stack Overflow" and "Node.js". */
function namesIn(words: readonly string[]): string[] {
  const names = words.flatMap((word, index) => [
    word,
    words.slice(index, index + 2).join(""),
    words.slice(index, index + 3).join(""),
  ]);
  return names.filter((name) => name.length > 1 && !GENERIC.test(name) && !FORGES.test(name));
}

/** How surely a page is published by whom the query names, from 0 to 1. Only its address and title can tell. */
export function officialness({ host, key, title }: MergedPage, query: string): number {
  const all = queryWords(withAliases(query)).map(({ word }) => word.replace(".", "dot"));
  const words = all.filter((word, index) => index === 0 || !PLATFORMS.test(word));
  const names = namesIn(words);
  const label = ownerLabel(host);
  const forge = words.find((word) => FORGES.test(word));
  if (FORGES.test(label)) {
    const isAsked = forge !== undefined && label.startsWith(forge);
    if (isAsked && names.length === 0) return 1;
    const path = key.toLowerCase().replace(/[-_.]/g, "").split("/").slice(3, 5);
    const isProject = path.some((segment) => names.some((name) => isNamed(segment, name)));
    if (isProject) return isAsked ? 1 : 0.4;
    return isAsked ? 0.3 : 0;
  }
  const position = names.findIndex((name) => isNamed(label, name));
  // The first name is usually the owner, and later ones its product or a platform.
  if (position >= 0) return forge || position >= 3 ? 0.7 : 1;
  // Anyone can name a subdomain after a project, but projects do live there: fastapi.tiangolo.com.
  if (host.split(".", 1).some((subdomain) => subdomain === names[0])) return 0.7;
  if (/\.(?:gov|edu)(?:\.[a-z]{2})?$/.test(host)) return 0.4;
  // Anyone can call a page official, so that counts only for a front page, and for less.
  if (!key.includes("/", "https://".length) && /official (?:web ?)?site|官网|官方网站/i.test(title)) return 0.4;
  return /^(?:docs?|developers?)\./.test(host) ? 0.2 : 0;
}
