import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { type Language, languageOf } from "../../../shared/text/language.ts";
import type { SourceQuery } from "../providers/provider.ts";

export type Region = Pick<SourceQuery, "language" | "country" | "regionChosen">;

/** Latin letters say too little about a place, so such a query gets no country. */
const BY_SCRIPT: Partial<Record<Language, { language: string; country?: string }>> = {
  zh: { language: "zh", country: "CN" },
  ja: { language: "ja", country: "JP" },
  ko: { language: "ko", country: "KR" },
  cyrillic: { language: "ru" },
  arabic: { language: "ar" },
  hebrew: { language: "he" },
  greek: { language: "el" },
};
/** DuckDuckGo's codes, which people also type. */
const OTHER_SPELLINGS: Record<string, string> = {
  uk: "gb",
  "uk-en": "en-gb",
  "jp-jp": "ja-jp",
  "kr-kr": "ko-kr",
  "tw-tzh": "zh-tw",
  "hk-tzh": "zh-hk",
  "zh-hans": "zh-cn",
  "zh-hant": "zh-tw",
};

function isKnown(type: "region" | "language", code: string): boolean {
  const names = new Intl.DisplayNames("en", { type, fallback: "none" });
  return /^[a-z]{2}$/.test(code) && names.of(type === "region" ? code.toUpperCase() : code) !== undefined;
}

function regionIf(language: string, country: string): { language: string; country: string } | undefined {
  const isReal = isKnown("language", language) && isKnown("region", country);
  return isReal ? { language, country: country.toUpperCase() } : undefined;
}

/** A country, a language, or both in either order. */
function parseRegion(typed: string): { language?: string; country?: string } {
  const text = typed.trim().toLowerCase().replace("_", "-");
  if (["all", "wt-wt"].includes(text)) return {};
  const usual = Object.hasOwn(OTHER_SPELLINGS, text) ? OTHER_SPELLINGS[text] : undefined;
  const [first = "", second, extra] = (usual ?? text).split("-");
  if (second === undefined && isKnown("region", first)) return { country: first.toUpperCase() };
  if (second === undefined && isKnown("language", first)) return { language: first };
  const pair = second === undefined || extra ? undefined : (regionIf(first, second) ?? regionIf(second, first));
  if (pair) return pair;
  throw new Failure("usage", `--region is no known country or language (got "${inline(typed, 40)}")`, {
    hint: "Give a code such as cn, us, zh-CN or en-US, or all.",
  });
}

/** Where and in which language a query is searched. */
export function regionOf(query: string, typed: string | undefined): Region {
  const written = BY_SCRIPT[languageOf(query) ?? "latin"];
  if (typed === undefined) return { language: "en", ...written, regionChosen: false };
  const { language, country } = parseRegion(typed);
  const local = country ? new Intl.Locale(`und-${country}`).maximize() : undefined;
  const latinLanguage = local?.script === "Latn" ? local.language : "en";
  return { language: language ?? written?.language ?? latinLanguage, country, regionChosen: true };
}
