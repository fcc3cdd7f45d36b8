/** A version as a tag or a person writes it: `v1.2.3`, `pkg@1.2.3`, `curl-8_5_0`, `2.0.0rc1`. */
export interface Version {
  /** The package that a monorepo's tag names, in lower case. Empty for the repository's own. */
  series: string;
  /** Without the series and the `v`. */
  text: string;
  numbers: number[];
  /** What follows the numbers, without build metadata. */
  suffix: string;
  isPrerelease: boolean;
}

/** Dots come first, since a name may end in a digit: `log4j2_2.17.1`. */
const NUMBERS = [/\d{1,9}(?:\.\d{1,9})+|\d{4}-\d\d-\d\d/, /\d{1,9}(?:_\d{1,9})+/, /(?<=^\D*)\d{1,9}(?=$|[-._+])/];
const NO_SERIES = /^(?:releases?|rel|version|ver|tag)?$/;
const SAME_RELEASE = /^[-._]?(?:final|release|ga|lts|stable|x|x\.x|\*)?$/;
const LATER_RELEASE = /^[-._]?(?:post|patch|p|sp|hotfix)[-.]?\d*$|^[a-z]$|^t[\d:-]+z$/;

export function parseVersion(tag: string): Version | undefined {
  const name = tag
    .trim()
    .replace(/^[\^~=<>\s]+/, "")
    .slice(0, 200);
  const start = name.lastIndexOf("@") + 1;
  const match = NUMBERS.map((form) => form.exec(name.slice(start))).find(Boolean);
  if (!match) return undefined;
  const at = start + match.index;
  const prefix = name
    .slice(0, at)
    .toLowerCase()
    .replace(/(?:^v|[-_/@ =.]+v?)\.?$/, "");
  const rest = name
    .slice(at + match[0].length)
    .toLowerCase()
    .replace(/\+.*/, "");
  const suffix = SAME_RELEASE.test(rest) ? "" : rest;
  return {
    series: NO_SERIES.test(prefix) ? "" : prefix,
    text: match[0].replaceAll("_", ".") + name.slice(at + match[0].length).replace(/\.(?:[x*].*|$)/, ""),
    numbers: match[0].split(/\D/).map(Number),
    suffix: suffix.replace(/^[-._]/, ""),
    isPrerelease: suffix !== "" && !LATER_RELEASE.test(suffix),
  };
}

/** Negative if `a` is the lower. Only the first `parts` numbers count, if that is given. */
export function compareVersions(a: Version, b: Version, parts?: number): number {
  for (let index = 0; index < (parts ?? Math.max(a.numbers.length, b.numbers.length)); index++) {
    const gap = (a.numbers[index] ?? 0) - (b.numbers[index] ?? 0);
    if (gap !== 0) return gap;
  }
  if (parts) return 0;
  const stage = ({ suffix, isPrerelease }: Version): number => (isPrerelease ? -1 : suffix ? 1 : 0);
  const plain = ({ suffix }: Version): string => suffix.replace(/(?<=[a-z])[-.](?=\d)/g, "");
  return stage(a) - stage(b) || plain(a).localeCompare(plain(b), "en", { numeric: true });
}

/** Whether a tag's series is this package's: tags often leave out its scope or folder. */
export function isSeriesOf(series: string, name: string): boolean {
  const last = (text: string): string => text.toLowerCase().split(/[/:]/).at(-1) ?? "";
  return (
    series === name.toLowerCase() || (!(series.startsWith("@") && name.startsWith("@")) && last(series) === last(name))
  );
}

/**
 * The tags or releases of the package that is meant: the one that `meant` or `name` names; else the repository's own;
 * else the only one; else the only one that has the version meant.
 */
export function ofSeries<T extends { version: Version }>(
  all: readonly T[],
  repo: string,
  meant?: Version,
  name = "",
): T[] {
  const named = (wanted: string): T[] => all.filter(({ version }) => isSeriesOf(version.series, wanted));
  const series = new Set(all.map(({ version }) => version.series));
  const asked = meant?.series || name;
  const namesAnother = asked !== "" && !isSeriesOf(asked, repo);
  if (namesAnother && named(asked).length > 0) return named(asked);
  // Where no tag names a package, the repository has one, whatever its name.
  if (namesAnother && meant?.series && [...series].some(Boolean)) return [];
  const own = all.filter(({ version }) => version.series === "" || isSeriesOf(version.series, repo));
  // Tags that all lie below the version may be from before the repository was split into packages.
  if (meant?.series || own.some(({ version }) => !meant || compareVersions(version, meant) >= 0)) return own;
  if (series.size === 1) return [...all];
  const [only, ...others] = all.filter(({ version }) => meant && compareVersions(version, meant) === 0);
  return only ? (others.length === 0 ? named(only.version.series) : []) : own;
}
