import { Failure, messageOf } from "../../../../shared/failure.ts";
import { inline } from "../../../../shared/output/markdown.ts";
import type { UrlFilter } from "./shapes.ts";

/** `/docs/*` and `*.pdf` are globs; `/docs/.*` is not. */
function asExpression(pattern: string): string {
  const isGlob = pattern.includes("*") && !/[\\^$()[\]{}|+]|\.\*/.test(pattern);
  if (!isGlob) return pattern;
  const expression = pattern.replace(/[.?]/g, "\\$&").replace(/\*+/g, ".*");
  return `${pattern.startsWith("/") ? "^" : ""}${expression}$`;
}

export function readablePath({ pathname, search }: URL): string {
  try {
    return decodeURIComponent(pathname + search);
  } catch {
    return pathname + search;
  }
}

/** RE2 runs in linear time, whatever the pattern and whatever URLs a site makes up. */
async function matcherOf(expressions: readonly string[]): Promise<(url: URL) => boolean> {
  if (expressions.length === 0) return () => false;
  const { RE2JS } = await import("re2js");
  const tests = expressions.map((expression) => {
    try {
      const compiled = RE2JS.compile(expression);
      const spellings = (url: URL): string[] =>
        expression.includes("://") ? [url.href] : [...new Set([readablePath(url), url.pathname])];
      return (url: URL): boolean => spellings(url).some((text) => compiled.matcher(text).find());
    } catch (cause) {
      throw new Failure("usage", `Bad pattern "${inline(expression, 80)}": ${inline(messageOf(cause), 120)}`, {
        hint: "Use a glob such as /docs/*, or a regular expression without look-arounds and back-references.",
      });
    }
  });
  return (url) => tests.some((test) => test(url));
}

export async function compileFilter(
  included: readonly string[] = [],
  excluded: readonly string[] = [],
): Promise<UrlFilter> {
  const [include, exclude] = [included.map(asExpression), excluded.map(asExpression)];
  const isIncluded = include.length > 0 ? await matcherOf(include) : (): boolean => true;
  return { include, exclude, isIncluded, isExcluded: await matcherOf(exclude) };
}
