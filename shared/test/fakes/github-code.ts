import { API, all, minute, repository, urls, user } from "./github-replies.ts";
import type { FakeGist, FakeRelease, FakeRepository } from "./github-world.ts";

type Json = Record<string, unknown>;

const SHA = "2".repeat(40);

export function aboutJson({ repo, about }: FakeRepository): Json {
  const dates = all(minute(0), "created_at updated_at pushed_at");
  return {
    ...repository(repo),
    ...dates,
    ...all(0, "network_count subscribers_count"),
    has_discussions: false,
    ...about,
  };
}

function entryJson({ repo, files }: FakeRepository, path: string, ref: string): Json {
  const [url, html] = [`${API}/repos/${repo}/contents/${path}`, `https://github.com/${repo}/blob/${ref}/${path}`];
  const content = files[path];
  return {
    type: content === undefined ? "dir" : "file",
    name: path.split("/").at(-1),
    path,
    size: Buffer.byteLength(content ?? ""),
    sha: SHA,
    url,
    git_url: url,
    html_url: html,
    download_url: content === undefined ? null : `https://raw.githubusercontent.com/${repo}/${ref}/${path}`,
    _links: { self: url, git: url, html },
  };
}

/** A file, with its base64 broken into lines as GitHub does, or a folder's entries. */
export function contentsJson(held: FakeRepository, path: string, ref: string): Json | Json[] | undefined {
  if (!["main", "HEAD", ...(held.branches ?? [])].includes(ref)) return undefined;
  const text = held.files[path];
  if (text !== undefined) {
    const content = Buffer.from(text).toString("base64").replace(/.{60}/g, "$&\n");
    return { ...entryJson(held, path, ref), encoding: "base64", content };
  }
  const folder = path && `${path}/`;
  const inside = Object.keys(held.files).filter((file) => file.startsWith(folder));
  const names = new Set(inside.map((file) => file.slice(folder.length).split("/")[0]));
  return names.size > 0 ? [...names].map((name) => entryJson(held, folder + name, ref)) : undefined;
}

export function readmeJson(held: FakeRepository, folder: string, ref: string): unknown {
  const path = Object.keys(held.files).find((file) => file.replace(/\/?readme[.\w]*$/i, "") === folder);
  return path && contentsJson(held, path, ref);
}

export function branchesJson({ branches = [] }: FakeRepository, start: string): Json[] {
  return ["main", ...branches]
    .map((name) => `heads/${name}`)
    .filter((ref) => ref.startsWith(start))
    .map((ref) => ({ ref: `refs/${ref}`, node_id: "R_1", url: API, object: { type: "commit", sha: SHA, url: API } }));
}

export function tagJson({ tag }: FakeRelease): Json {
  return { name: tag, node_id: "T_1", commit: { sha: SHA, url: API }, ...urls(API, "zipball tarball") };
}

export function gistJson({ id, description, files }: FakeGist): Json {
  const entries = Object.entries(files).map(([filename, content]) => [
    filename,
    { filename, content, truncated: false, raw_url: `https://gist.githubusercontent.com/alice/${id}/raw/${filename}` },
  ]);
  return {
    id,
    description,
    owner: user("alice"),
    created_at: minute(0),
    comments: 0,
    files: Object.fromEntries(entries),
  };
}
