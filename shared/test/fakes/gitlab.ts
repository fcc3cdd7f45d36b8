import { type Call, type Handler, json, type Routes, respond } from "./server.ts";

export interface GitlabItem {
  /** `issues/7` or `merge_requests/9`. */
  path: string;
  title: string;
  state: "opened" | "closed" | "merged";
  description?: string;
  /** A note with no author is an event. */
  notes?: { body: string; by?: string }[];
  /** The path of the merge request that closes it. */
  closedBy?: string;
  duplicateOf?: number;
  mergeCommit?: string;
}

export interface GitlabProject {
  name: string;
  items: GitlabItem[];
  /** By commit, the tags that hold it. */
  tags?: Record<string, string[]>;
  token?: string;
  /** Default: the fake's own. */
  webOrigin?: string;
}

const AT = "2026-03-04T10:20:30.123Z";
const PROJECT_ID = "42";
const NOT_FOUND = json({ message: "404 Not found" }, 404);
const UNAUTHORIZED = json({ message: "401 Unauthorized" }, 401);

function paged({ query, origin, path }: Call, items: readonly unknown[]): Handler {
  const [size, page] = [Math.min(100, Number(query.get("per_page") ?? 20)), Number(query.get("page") ?? 1)];
  const link = `<${origin}${path}?page=${page + 1}&per_page=${size}>; rel="next"`;
  return json(items.slice((page - 1) * size, page * size), 200, page * size < items.length ? { link } : {});
}

/** One public project. As on gitlab.com, its comments need a token. */
export function gitlab(project: GitlabProject): Routes {
  const itemJson = (item: GitlabItem, { origin }: Call): object => ({
    iid: Number(item.path.split("/")[1]),
    title: item.title,
    description: item.description ?? null,
    state: item.state,
    author: { username: "alice" },
    created_at: AT,
    user_notes_count: item.notes?.filter(({ by }) => by).length ?? 0,
    web_url: `${project.webOrigin ?? origin}/${project.name}/-/${item.path}`,
    merged_at: item.state === "merged" ? AT : null,
    merge_commit_sha: item.mergeCommit ?? null,
    _links: {
      closed_as_duplicate_of: item.duplicateOf
        ? `${origin}/api/v4/projects/${PROJECT_ID}/issues/${item.duplicateOf}`
        : null,
    },
  });
  return {
    "GET /api/v4/projects/*": respond((call) => {
      const token = call.headers["private-token"];
      if (token && token !== project.token) return UNAUTHORIZED;
      const [id, section, number, part = "", tail] = call.path.split("/").slice(4);
      if (id !== encodeURIComponent(project.name) && id !== PROJECT_ID) return NOT_FOUND;
      if (section === "repository") {
        const tags = project.tags?.[part];
        if (!tags) return NOT_FOUND;
        if (tail === "refs")
          return paged(
            call,
            tags.map((name) => ({ type: "tag", name })),
          );
        return json({ id: part, message: "Mend it", author_name: "Maya", committed_date: AT });
      }
      const item = project.items.find(({ path }) => path === `${section}/${number}`);
      if (!item) return NOT_FOUND;
      if (!part) return json(itemJson(item, call));
      if (part === "closed_by" || part === "related_merge_requests") {
        return paged(
          call,
          project.items.filter(({ path }) => path === item.closedBy).map((one) => itemJson(one, call)),
        );
      }
      if (part !== "discussions") return NOT_FOUND;
      const notes = (item.notes ?? []).map(({ body, by }, index) => ({
        id: 1001 + index,
        body,
        system: !by,
        author: { username: by ?? "maya" },
        created_at: AT,
      }));
      return token
        ? paged(
            call,
            notes.map((note) => ({ id: `d${note.id}`, individual_note: true, notes: [note] })),
          )
        : UNAUTHORIZED;
    }),
  };
}
