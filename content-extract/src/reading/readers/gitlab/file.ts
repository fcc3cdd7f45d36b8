import type { Config } from "../../../../../shared/config/config.ts";
import type { Context } from "../../../../../shared/context.ts";
import { unlessGone } from "../draft.ts";
import type { Target } from "../reader.ts";
import { decodedPath, LINES_FRAGMENT, type Repo } from "../repo-address.ts";
import { connect, ownServer, privateHint } from "./client.ts";

const FILE_PATH = /^\/([\w./-]+?)\/([\w.-]+)\/-\/(?:blob|raw)\/([^/]+\/.+)/;
const MOST_REF_SEGMENTS = 4;

/** A ref may have slashes, and the API wants it apart from the path, so each place to part them is tried. */
async function throughApi(ctx: Context, repo: Repo, place: string): Promise<{ bytes: Buffer; notes: string[] }> {
  const client = connect(ctx, repo);
  const segments = place.split("/");
  const fetchAt = (end: number): Promise<Buffer> => {
    const [ref, path] = [segments.slice(0, end), segments.slice(end)].map((part) => encodeURIComponent(part.join("/")));
    return client.file(`${client.project}/repository/files/${path}/raw?ref=${ref}`);
  };
  const from = async (end: number): Promise<Buffer> =>
    end < Math.min(segments.length - 1, MOST_REF_SEGMENTS)
      ? ((await unlessGone(fetchAt(end))) ?? from(end + 1))
      : fetchAt(end);
  return { bytes: await from(1), notes: client.notes };
}

/** A file's page holds only a spinner. Its raw address serves the file, but takes no token. */
export function fileAt(url: URL, config: Config): Target | undefined {
  const [, owner, name, tail = ""] = FILE_PATH.exec(url.pathname) ?? [];
  const place = decodedPath(tail);
  if (!owner || !name || !place) return undefined;
  const repo = { origin: url.origin, owner, repo: name, isGitlab: true };
  const address = new URL(url);
  address.pathname = `/${owner}/${name}/-/raw/${tail}`;
  address.hash = "";
  const fragment = url.hash.slice(1);
  const fetch = async (ctx: Context) => ({
    url: address.href,
    status: 200,
    headers: {},
    ...(await throughApi(ctx, repo, place)),
  });
  return {
    kind: "page",
    route: { address },
    privateHint: privateHint(config, url.origin),
    pick: LINES_FRAGMENT.test(fragment)
      ? async (bytes) => (await import("../file-lines.ts")).linesOf(bytes, repo, place, fragment)
      : undefined,
    api: ownServer(config, url.origin)?.keys.length ? { isScarce: false, fetch } : undefined,
  };
}
