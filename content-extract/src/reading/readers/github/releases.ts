import * as z from "zod/mini";
import { maybe, rows } from "../../../../../shared/net/api-reply.ts";
import { flag, text } from "../fields.ts";
import type { Repo } from "../repo-address.ts";
import { type GithubClient, repoPath } from "./client.ts";
import { PER_PAGE } from "./paging.ts";

export const Release = z.object({
  tag_name: z.string(),
  name: text,
  body: text,
  html_url: text,
  draft: flag,
  prerelease: flag,
  /** The date of its commit. */
  created_at: text,
  published_at: text,
  assets: maybe(rows(z.object({ name: z.string(), browser_download_url: text }))),
});
export type Release = z.infer<typeof Release>;

/** Each page of published releases, the most recent first. */
export async function* releasePages(
  client: GithubClient,
  repo: Repo,
): AsyncGenerator<{ releases: Release[]; isLast: boolean }> {
  for (let page = 1, isLast = false; !isLast; page++) {
    const query = { per_page: PER_PAGE, page: page > 1 ? page : undefined };
    const { value, link } = await client.get(`${repoPath(repo)}/releases`, rows(Release), query);
    isLast = !link?.includes('rel="next"');
    yield { releases: value.filter((release) => !release.draft && release.published_at), isLast };
  }
}
