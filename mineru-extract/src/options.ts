import { Failure } from "../../shared/failure.ts";
import { inline } from "../../shared/output/markdown.ts";

export const HTML_MODEL = "MinerU-HTML";
export const MODELS = ["pipeline", "vlm", HTML_MODEL] as const;
export const EXTRA_FORMATS = ["docx", "html", "latex"] as const;

// biome-ignore format: a plain list
const LANGUAGES = ["ch", "ch_server", "en", "japan", "korean", "chinese_cht", "ta", "te", "ka", "el", "th", "latin", "arabic", "cyrillic", "east_slavic", "devanagari"];
const LANGUAGE_ALIASES = new Map([
  ["zh", "ch"],
  ["zh-cn", "ch"],
  ["zh-tw", "chinese_cht"],
  ["zh-hk", "chinese_cht"],
  ["ja", "japan"],
  ["ko", "korean"],
  ["ru", "east_slavic"],
  ["ar", "arabic"],
  ["hi", "devanagari"],
]);

/** What changes the result. Whatever is left out is MinerU's default. */
export interface ParseSettings {
  /** Chosen by the file's type when absent. */
  model?: string | undefined;
  language?: string | undefined;
  ocr?: boolean | undefined;
  formula?: boolean | undefined;
  table?: boolean | undefined;
  pageRanges?: string | undefined;
  extraFormats?: readonly string[] | undefined;
  /** Use the Agent API, which needs no token and takes small documents only. */
  tokenless?: boolean | undefined;
}

export interface ParseOptions extends ParseSettings {
  /** Use no saved result, ours or MinerU's. */
  force?: boolean | undefined;
  /** False neither reads nor fills our cache. */
  cache?: boolean | undefined;
  /** False returns once the jobs are submitted. */
  wait?: boolean | undefined;
  timeoutMs?: number | undefined;
  pollMs?: number | undefined;
  apiBase?: string | undefined;
  /** Where to unpack, instead of the workspace. */
  outDir?: string | undefined;
  /** Name the workspace folder after the task instead of the cache key. */
  folderByTask?: boolean | undefined;
  /** The user asked for MinerU by name, so a private URL that may be read is downloaded and uploaded. */
  uploadPrivate?: boolean | undefined;
}

/** The options in MinerU's spelling. Refuses what MinerU would, before a job is paid for. */
export function checkOptions(options: ParseOptions): ParseOptions {
  const checked = {
    ...options,
    model: options.model ? modelOf(options.model) : undefined,
    language: options.language ? languageOf(options.language) : undefined,
    pageRanges: options.pageRanges ? pageRangesOf(options.pageRanges) : undefined,
    extraFormats: options.extraFormats?.length ? [...new Set(options.extraFormats)].sort() : undefined,
  };
  if (checked.tokenless && (checked.model || checked.extraFormats || /,|--|^-/.test(checked.pageRanges ?? ""))) {
    throw new Failure("usage", "The tokenless API takes no model, no extra formats, and one page range at most", {
      hint: "Leave those out, or set MINERU_TOKEN and drop --tokenless.",
    });
  }
  return checked;
}

function modelOf(typed: string): string {
  const model = MODELS.find((name) => name.toLowerCase() === typed.trim().toLowerCase());
  if (model) return model;
  throw new Failure("usage", `MinerU has no model "${inline(typed, 40)}"`, { hint: `Use ${MODELS.join(", ")}.` });
}

function languageOf(typed: string): string {
  const name = typed.trim().toLowerCase();
  const language = LANGUAGE_ALIASES.get(name) ?? name;
  if (LANGUAGES.includes(language)) return language;
  throw new Failure("usage", `MinerU has no language "${inline(typed, 40)}"`, {
    hint: `Use one of ${LANGUAGES.join(", ")}.`,
  });
}

function pageRangesOf(typed: string): string {
  const ranges = typed.normalize("NFKC").replace(/\s/g, "").replace(/[–—~]/g, "-").replaceAll("、", ",");
  const isRange = (range: string): boolean => {
    const [, first, last] = /^(-?[1-9]\d{0,5})(?:-(-?[1-9]\d{0,5}))?$/.exec(range) ?? [];
    return first !== undefined && !(Number(last) > 0 && Number(last) < Number(first));
  };
  if (ranges.split(",").every(isRange)) return ranges;
  throw new Failure("usage", `"${inline(typed, 40)}" is not a list of page ranges`, {
    hint: "Count from 1, as in 2,4-6. 2--2 runs from page 2 to the last but one.",
  });
}
