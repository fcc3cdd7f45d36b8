import { Readable } from "node:stream";
import * as z from "zod/mini";
import { githubOrigin, openTags, PUBLIC_ORIGIN, type Repo, repoUrl } from "../../../content-extract/src/index.ts";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { within } from "../../../shared/deadline.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { digest } from "../../../shared/state/digest.ts";
import type { Shelf } from "../../../shared/state/store.ts";
import { compareVersions, isSeriesOf, parseVersion } from "../../../shared/text/versions.ts";
import { githubWebHost } from "../../../shared/vendors/github.ts";
import { type Contents, contentsOf } from "./contents.ts";
import { type About, filesOfTexts, type Texts } from "./copy.ts";
import { FETCHED_TTL_MS, TEXTS } from "./fetch.ts";
import { isProse } from "./prose.ts";

export const REPOSITORY_MS = 20_000;
export const MOST_REPOSITORY_BYTES = 100_000_000;
/** So that each question does not wait for a GitHub that cannot be reached. */
const RETRY_MS = 10 * 60_000;
const NO_TAG_MS = 24 * 3_600_000;

const DOCS_FOLDER = /^(?:(?:packages\/|apps\/)?docs?|documentation|(?:web)?site\/docs)\//i;
/** Translations, other versions' pages, and the site's own parts. */
const ASIDE =
  /\/(?:(?:zh|ja|ko|ru|fr|de|es|pt|tr|uk|fa|vi)(?:[-_]\w+)?|i18n|locales?|versioned_docs|blog|node_modules|_\w+)\//i;
const OF_A_VERSION = /\/(?:v|version-)(\d+)(?:\.[\dx]+)*\/|\/(\d+)(?:\.[\dx]+)+\//;

/** The tag whose docs were stored, or why there are none. */
const Looked = z.object({ tag: z.optional(z.string()), note: z.optional(z.string()) });
const LOOKED: Shelf<z.infer<typeof Looked>> = {
  name: "package-tags",
  version: 1,
  schema: Looked,
  ttlMs: FETCHED_TTL_MS,
  maxBytes: 2_000_000,
};

/** The package's repository, if it is on GitHub. */
export function repoOf(ctx: Context, { repositories }: About): Repo | undefined {
  return repositories.flatMap((address): Repo[] => {
    const web = address
      .replace(/^(?:github:)?(?=[\w-]+\/[\w.-]+(?:#|$))/, `${PUBLIC_ORIGIN}/`)
      .replace(/^(?:[\w+]+:\/\/)?(?:[^@/]+@)?([\w.-]+):?(?!\d+\/)(?=\w|\/)\/?/, "https://$1/");
    const url = [address, web].flatMap((one) => (/^https?:/.test(one) && URL.canParse(one) ? new URL(one) : []))[0];
    const origin = url && githubOrigin(url, githubWebHost(ctx.config));
    const [, owner, repo] = /^\/([\w-]+)\/([\w.-]+?)(?:\.git)?(?:\/|$)/.exec(url?.pathname ?? "") ?? [];
    return origin && owner && repo && owner !== "sponsors" ? [{ origin, owner, repo }] : [];
  })[0];
}

/** Exactly this version: a tag that names the package, else one that names none. */
export function tagFor(about: About, repo: Repo, names: readonly string[]): string | undefined {
  const wanted = parseVersion(about.version);
  const tags = names.flatMap((name) => [parseVersion(name) ?? []].flat().map((version) => ({ name, version })));
  const own = tags.filter(({ version }) => isSeriesOf(version.series, about.name));
  const plain = tags.filter(({ version }) => version.series === "" || isSeriesOf(version.series, repo.repo));
  // Where the package has tags of its own, the plain ones may count another package's versions.
  const candidates = own.length > 0 && !isSeriesOf(repo.repo, about.name) ? own : [...own, ...plain];
  return candidates.find(({ version }) => wanted && compareVersions(version, wanted) === 0)?.name;
}

async function download(ctx: Context, about: About, repo: Repo, tag: string): Promise<Texts> {
  ctx.log.progress(`Fetching the docs of ${repo.owner}/${repo.repo} at ${tag}`);
  const [{ readTarball }, tags] = await Promise.all([import("./archives.ts"), openTags(ctx, repo)]);
  const own = about.directory ? `${about.directory.replace(/^\.?\/|\/$/g, "")}/` : "";
  const isDocs = (path: string): boolean => {
    const [, named, bare = named] = OF_A_VERSION.exec(path) ?? [];
    const isOfThisVersion = bare === undefined || about.version.startsWith(`${bare}.`);
    return (
      DOCS_FOLDER.test(path.startsWith(own) ? path.slice(own.length) : path) &&
      isProse(path) &&
      !ASIDE.test(path) &&
      isOfThisVersion
    );
  };
  const archive = Readable.from([await tags.tarball(tag, MOST_REPOSITORY_BYTES)]);
  const texts = await readTarball(ctx, "GitHub's archive", archive, (path) => [path].find(isDocs));
  const nearest = texts.filter(([path]) => path.startsWith(own));
  return nearest.length > 0 ? nearest : texts;
}

/** The docs folder of the package's repository at its version's tag. Whatever keeps it away is a note. */
export async function repositoryDocs(ctx: Context, about: About): Promise<{ contents?: Contents; notes: string[] }> {
  const repo = repoOf(ctx, about);
  if (!repo) return { notes: [] };
  const key = JSON.stringify([repoUrl(repo), about.name, about.version, about.directory]);
  const name = `${repo.owner}/${repo.repo}`;
  const without = (note: string, ms: number): { notes: string[] } => {
    if (ms > 0) ctx.store.set(LOOKED, key, { note }, ms);
    return { notes: [note] };
  };
  const looked = ctx.store.get(LOOKED, key);
  if (looked?.note) return { notes: [looked.note] };
  const bounded = <T>(work: (timed: Context) => Promise<T>): Promise<T> => within(ctx, REPOSITORY_MS, work);
  const { value, failure } = await attempt(async () => {
    const tag =
      looked?.tag ?? tagFor(about, repo, await bounded(async (timed) => (await openTags(timed, repo)).names()));
    if (!tag)
      return without(
        `No tag of ${name} is version ${inline(about.version, 100)}, so its docs folder was not added.`,
        NO_TAG_MS,
      );
    const contents = await contentsOf(ctx, {
      key: `${key}\n${tag}`,
      async files() {
        const stored = ctx.store.get(TEXTS, digest(key));
        const texts = stored ?? (await bounded((timed) => download(timed, about, repo, tag)));
        if (!stored) ctx.store.set(TEXTS, digest(key), texts);
        return filesOfTexts(texts, `${repoUrl(repo)}/blob/${tag.split("/").map(encodeURIComponent).join("/")}`);
      },
    });
    if (!looked) ctx.store.set(LOOKED, key, { tag });
    return { contents, notes: [] };
  });
  if (!failure) return value;
  ctx.signal.throwIfAborted();
  const waitMs =
    failure.kind === "too_large" ? NO_TAG_MS : ["network", "timeout"].includes(failure.kind) ? RETRY_MS : 0;
  return without(`The docs folder of ${name} was not added: ${inline(failure.message, 120)}.`, waitMs);
}
