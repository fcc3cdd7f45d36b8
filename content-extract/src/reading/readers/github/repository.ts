import * as z from "zod/mini";
import { Failure } from "../../../../../shared/failure.ts";
import { heading } from "../../../../../shared/markdown/write.ts";
import { maybe } from "../../../../../shared/net/api-reply.ts";
import { inline, lines, paragraphs } from "../../../../../shared/output/markdown.ts";
import { DAY_MS } from "../../../../../shared/text/dates.ts";
import type { Content, ConvertOptions } from "../../../formats/content.ts";
import { type OptionalSteps, optionalSteps, unlessGone } from "../draft.ts";
import { count, flag, text } from "../fields.ts";
import { type Repo, repoUrl } from "../repo-address.ts";
import { encodePath, type GithubClient, repoPath } from "./client.ts";
import { bytesOf, contentsAt, contentsOf, FolderEntry, textOf } from "./files.ts";
import { fileText } from "./readme.ts";

const STALE_DAYS = 365;
/** GitHub lists no more of one folder. */
export const MOST_ENTRIES = 1000;
/** The README should not be far down. */
export const MOST_ROOT_NAMES = 40;

const About = z.object({
  full_name: text,
  description: text,
  homepage: text,
  default_branch: z.string(),
  language: text,
  topics: maybe(z.array(z.string())),
  stargazers_count: count,
  open_issues_count: count,
  archived: flag,
  pushed_at: text,
  license: maybe(z.object({ spdx_id: text, name: text })),
  parent: maybe(z.object({ full_name: z.string() })),
});

function factsOf(about: z.infer<typeof About>, now: number): string {
  const { pushed_at: pushed, license, topics = [] } = about;
  const idleDays = (now - Date.parse(pushed ?? "")) / DAY_MS;
  const facts = {
    Archived: about.archived && "yes, it is read-only and no longer maintained",
    "Last push":
      pushed &&
      pushed.slice(0, 10) + (idleDays > STALE_DAYS ? ` (stale: none for ${Math.floor(idleDays / 30.4)} months)` : ""),
    Licence:
      license?.spdx_id === "NOASSERTION"
        ? "its own; see its licence file"
        : (license?.spdx_id ?? license?.name ?? "none stated"),
    "Fork of": about.parent?.full_name,
    Language: about.language,
    Stars: about.stargazers_count,
    "Open issues and pull requests": about.open_issues_count,
    "Default branch": about.default_branch,
    Homepage: about.homepage,
    Topics: topics.join(", "),
  };
  return lines(
    ...Object.entries(facts).map(([name, value]) => (value ? `- ${name}: ${inline(String(value), 300)}` : "")),
  );
}

function listingOf(entries: readonly FolderEntry[], most: number): string {
  const row = (label: string, names: string[]): string | false =>
    names.length > 0 &&
    `- ${label}: ${inline(names.slice(0, most).join(", "))}${names.length > most ? `, and ${names.length - most} more` : ""}`;
  const sorted = entries.toSorted((a, b) => Number(a.name.startsWith(".")) - Number(b.name.startsWith(".")));
  return lines(
    row(
      "Folders",
      sorted.flatMap(({ type, name }) => (type === "dir" ? `${name}/` : [])),
    ),
    row(
      "Files",
      sorted.flatMap(({ type, name }) => (type === "dir" ? [] : name)),
    ),
  );
}

async function readmeIn(
  client: GithubClient,
  repo: Repo,
  ref: string,
  folder: string,
  options: ConvertOptions,
): Promise<string> {
  const reply = await unlessGone(
    client.get(`${repoPath(repo)}/readme${folder && `/${encodePath(folder)}`}`, FolderEntry, { ref }),
  );
  if (!reply) return "There is no README.";
  const { path } = reply.value;
  const body = textOf(await bytesOf(client, reply.value));
  return paragraphs(heading(2, inline(path)), fileText(body, { ...repo, ref, path }, 2, options));
}

function gapsOf({ failure }: OptionalSteps, what: string): Pick<Content, "partial" | "notes"> {
  return failure ? { partial: true, notes: [`${what} could not be read: ${failure.message}.`] } : {};
}

/** A repository's front page, in three requests. */
export async function readRoot(client: GithubClient, asked: Repo, options: ConvertOptions): Promise<Content> {
  const { value: about } = await client.get(repoPath(asked), About);
  // It may have been renamed.
  const [, owner = asked.owner, name = asked.repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(about.full_name ?? "") ?? [];
  const repo = { ...asked, owner, repo: name };
  const ref = about.default_branch;
  const optional = optionalSteps();
  const readme = await optional.try(() => readmeIn(client, repo, ref, "", options));
  // Without its README the web page says more.
  if (readme === undefined && optional.failure?.kind === "quota") throw optional.failure;
  const entries = await optional.try(() => unlessGone(contentsAt(client, repo, "")));
  const head = paragraphs(
    heading(1, `${owner}/${name}`),
    about.description && `About: ${inline(about.description, 1000)}`,
    lines(factsOf(about, client.ctx.now()), Array.isArray(entries) && listingOf(entries, MOST_ROOT_NAMES)),
  );
  return {
    markdown: paragraphs(head, readme),
    title: `${owner}/${name}`,
    canonical_url: repoUrl(repo),
    anchors: [{ offset: 0, id: "readme" }],
    ...gapsOf(optional, readme === undefined ? "The README" : "The list of files"),
  };
}

/** A folder with its README, or the file that such an address turns out to name. */
export async function readTree(
  client: GithubClient,
  repo: Repo,
  place: string,
  options: ConvertOptions,
): Promise<Content> {
  const { ref, path, found } = await contentsOf(client, repo, place);
  const title = inline(`${repo.owner}/${repo.repo}${path && `/${path}`} at ${ref}`);
  if (!Array.isArray(found)) {
    const body = textOf(await bytesOf(client, found));
    if (!body && found.size) throw new Failure("unsupported", `${inline(path)} is not text`);
    return { title, markdown: paragraphs(heading(1, title), fileText(body, { ...repo, ref, path }, 1, options)) };
  }
  const optional = optionalSteps();
  const hasReadme = found.some(({ name }) => /^readme\b/i.test(name));
  const readme = hasReadme && (await optional.try(() => readmeIn(client, repo, ref, path, options)));
  return {
    title,
    markdown: paragraphs(heading(1, title), listingOf(found, MOST_ENTRIES), readme),
    ...(found.length >= MOST_ENTRIES && {
      partial: true,
      notes: [`GitHub lists only the first ${MOST_ENTRIES} entries.`],
    }),
    ...gapsOf(optional, "The README"),
  };
}

export async function fileThroughApi(client: GithubClient, repo: Repo, place: string): Promise<Buffer> {
  const { found, path } = await contentsOf(client, repo, place);
  if (Array.isArray(found)) throw new Failure("gone", `${inline(path)} is a folder: write /tree/ for /blob/`);
  return bytesOf(client, found);
}
