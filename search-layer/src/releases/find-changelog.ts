import { type Changelog, type History, type Repo, readDocument, repoUrl } from "../../../content-extract/src/index.ts";
import { attempt } from "../../../shared/attempt.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { isSeriesOf, type Version } from "../../../shared/text/versions.ts";
import { entriesOf } from "./changelog.ts";
import { changelogsIn } from "./pointers.ts";
import type { VersionEntry } from "./range.ts";

const MOST_POINTERS = 2;
/** Above versions of its own, a changelog mostly links to the conventions that it keeps. */
const HAS_MOVED =
  /\bmoved\b|no longer (?:updated|maintained|used)|\b(?:newer|later|latest|recent|current) (?:versions|releases|changes)/i;
const LONGEST_POINTER = 1500;

interface Project {
  repo: Repo;
  /** The package that is meant, where the repository has several. */
  name?: string;
  /** Its tags name it, so the root's changelog may be another package's. */
  isOneOfSeveral: boolean;
  from?: Version;
}

/** The path of one of the repository's files. Its ref may be a tag with slashes. */
function pathIn(repo: Repo, url: string, tag?: string): string | undefined {
  const start = `${repoUrl(repo)}/blob/`.toLowerCase();
  if (!url.toLowerCase().startsWith(start)) return undefined;
  const place = url.slice(start.length).replace(/\?.*/, "").replace(/%40/g, "@").replace(/%2F/gi, "/");
  const path = place.startsWith(`${tag}/`) ? place.slice(`${tag}/`.length) : place.replace(/^[^/]+\//, "");
  return path.includes("..") ? undefined : path;
}

async function open(ctx: Context, history: History, repo: Repo, url: string): Promise<Changelog> {
  const path = pathIn(repo, url);
  const { value, failure } = await attempt(async () =>
    path ? history.changelog([path]) : { url, text: (await readDocument(ctx, url, { freeOnly: true })).markdown },
  );
  if (value) return value;
  const reason = failure ? `was not read: ${failure.message}` : "is missing";
  throw new Failure(failure?.kind ?? "gone", `The changelog points to ${inline(url, 300)}, which ${reason}`, {
    hint: "Look for that page with search, and read it with extract.",
  });
}

/** A file's versions, and those of the changelog that it points to. */
async function follow(
  ctx: Context,
  history: History,
  project: Project,
  file: Changelog,
  hops = 0,
): Promise<VersionEntry[]> {
  const own = entriesOf(file, ctx.now());
  const opening = own[0] ? file.text.slice(0, Math.max(0, file.text.indexOf(own[0].version.text))) : file.text;
  if (hops === MOST_POINTERS || (own.length > 0 && !HAS_MOVED.test(opening))) return own;
  const all = changelogsIn(opening, file.url);
  const name = (project.name ?? project.repo.repo).replace(/^@[^/]*\//, "");
  const named = all.filter((url) => url.split("/").at(-2) === name);
  const [url, ...others] = named.length > 0 ? named : all;
  if (!url || (others.length === 0 && own.length === 0 && opening.length > LONGEST_POINTER)) return own;
  if (others.length > 0) {
    if (own.length > 0) return own;
    throw new Failure("no_answer", `${file.url} only points to others: ${inline(all.slice(0, 4).join(", "), 600)}`, {
      hint: "Name the package, as in --from NAME@1.0.0, or read one of those with extract.",
    });
  }
  return [...(await follow(ctx, history, project, await open(ctx, history, project.repo, url), hops + 1)), ...own];
}

/** The versions in the changelog that the releases point at, or the package's own, or the repository's. */
export async function readLogged(
  ctx: Context,
  history: History,
  project: Project,
  pointing: readonly VersionEntry[],
): Promise<VersionEntry[]> {
  const { repo, name, from, isOneOfSeveral } = project;
  const pointed = pointing.flatMap(({ body, url, tag }) =>
    changelogsIn(body, url).flatMap((target) => pathIn(repo, target, tag) ?? []),
  );
  const folder = name && !isSeriesOf(name, repo.repo) && name.replace(/^@[^/]*\//, "");
  const usual = folder ? [`packages/${folder}/CHANGELOG.md`, `${folder}/CHANGELOG.md`] : [];
  const paths = [...new Set([...pointed.slice(0, 1), ...usual])].filter((path) => !path.includes(".."));
  const own = paths.length > 0 ? await history.changelog(paths) : undefined;
  const file = own ?? (await history.changelog([]));
  const entries = file ? await follow(ctx, history, project, file) : [];
  return own || !folder || !isOneOfSeveral || entries.some(({ version }) => version.text === from?.text) ? entries : [];
}
