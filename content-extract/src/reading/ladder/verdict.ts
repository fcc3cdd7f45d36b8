import { Failure, type FailureInfo, type FailureKind } from "../../../../shared/failure.ts";
import { STILL_EMPTY_HINT } from "./browser.ts";
import type { RouteOptions } from "./route.ts";
import type { Attempt } from "./rung.ts";

/** What a rung learnt about the page says more than a rung that never saw it. The most telling comes first. */
const ABOUT_THE_PAGE: readonly FailureKind[] = [
  "gone",
  "encrypted",
  "needs_ocr",
  "needs_conversion",
  "paywall",
  "login_required",
  "blocked",
  "empty_shell",
];
const KEYS: Readonly<Record<string, string>> = {
  tavily: "TAVILY_API_KEY",
  firecrawl: "FIRECRAWL_API_KEY",
  mineru: "MINERU_TOKEN",
};

export const UPLOAD_HINT = "With MINERU_TOKEN set, `extract --file PATH --engine mineru` uploads it to MinerU.";
export const SIZE_HINT = "Raise --max-bytes, up to 200MB.";

/** "Read it with a browser" is no advice when the browser is missing, or has been tried. */
function ownHint({ kind, hint }: FailureInfo, attempts: readonly Attempt[]): string {
  const browser = kind === "empty_shell" ? attempts.find(({ engine }) => engine === "browser")?.failure : undefined;
  // The plain request got through, so the connection is not at fault.
  return browser?.kind === "empty_shell" || browser?.kind === "network" ? STILL_EMPTY_HINT : (browser?.hint ?? hint);
}

function hintFor(verdict: FailureInfo, attempts: readonly Attempt[], options: RouteOptions): string {
  const { kind, message } = verdict;
  const hint = ownHint(verdict, attempts);
  const skippedFor = (cause: FailureKind): string[] =>
    attempts.flatMap(({ engine, status, failure }) =>
      status === "skipped" && failure?.kind === cause ? [engine] : [],
    );
  if (kind === "too_large" && message.includes("larger than")) return SIZE_HINT;
  if (kind === "gone") return options.archive ? hint : `${hint} --archive tries the Wayback Machine's copy.`;
  if (kind === "needs_ocr" || kind === "needs_conversion") {
    if (skippedFor("refused_address").includes("mineru")) return `Its URL is private, so save the file. ${UPLOAD_HINT}`;
    return attempts.findLast(({ engine, status }) => engine === "mineru" && status === "failed")?.failure?.hint ?? hint;
  }
  const keys = skippedFor("not_configured").flatMap((engine) => KEYS[engine] ?? []);
  if (keys.length === 0 || !["blocked", "empty_shell", "network", "timeout"].includes(kind)) return hint;
  return `${hint} A hosted reader may get it: set ${keys.join(" or ")}.`;
}

/** The one failure that stands for a ladder on which every rung failed, with what to do next. */
export function verdictOf(attempts: readonly Attempt[], options: RouteOptions): FailureInfo {
  // What became of a stand-in, such as an archived copy, does not explain the document itself.
  const own = attempts.filter(
    ({ url, engine }, index) => url === attempts[0]?.url && (engine !== "archive" || index === 0),
  );
  const failures = own.flatMap(({ status, failure }) => (status === "failed" && failure ? [failure] : []));
  const telling = ABOUT_THE_PAGE.flatMap((kind) => failures.filter((failure) => failure.kind === kind));
  const verdict = telling[0] ?? failures[0];
  if (verdict) return { ...verdict, hint: hintFor(verdict, attempts, options) };
  return attempts[0]?.failure ?? new Failure("unavailable", "No rung could be tried").toJSON();
}
