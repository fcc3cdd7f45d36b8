import * as z from "zod/mini";
import { body, type Call, type Handler, html, json, type Routes, redirect, respond } from "./server.ts";

export interface GitlabItem {
  /** `issues/7` or `merge_requests/9`. */
  path: string;
  title: string;
  state: "opened" | "closed" | "merged";
  description?: string;
  /** A note with no author is an event. `answers` is the index of its discussion's first note. */
  notes?: { body: string; by?: string; answers?: number }[];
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
  /** By `REF:PATH`. */
  files?: Record<string, string>;
  token?: string;
  /** What only the token may see. Default: nothing. */
  hides?: "project" | "notes";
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

const NotesRequest = z.object({
  query: z.string().check(z.regex(/project\(fullPath: \$path\) \{ (?:issue|mergeRequest)\(iid: \$iid\) \{ notes\(/)),
  variables: z.strictObject({ path: z.string(), iid: z.string(), after: z.optional(z.string()) }),
});

function notesOf({ notes = [] }: GitlabItem) {
  return notes.map(({ body, by, answers }, index) => ({
    discussion: `d${answers ?? index}`,
    note: { id: 1001 + index, body, system: !by, author: { username: by ?? "maya" }, created_at: AT },
  }));
}

/** What a visitor may not read is null, with no error. A page has 100 nodes at most. */
function graphql(project: GitlabProject): Handler {
  return respond((call) => {
    const { query, variables } = NotesRequest.safeParse(call.json).data ?? {};
    if (!query || !variables) return json({ errors: [{ message: "Invalid query" }] });
    if (variables.path !== project.name || project.hides === "project") return json({ data: { project: null } });
    const [field, section] = query.includes("issue(") ? ["issue", "issues"] : ["mergeRequest", "merge_requests"];
    const item = project.items.find(({ path }) => path === `${section}/${variables.iid}`);
    if (!item || project.hides) return json({ data: { project: { [field]: item ? { notes: null } : null } } });
    const [all, start] = [notesOf(item), Number(variables.after ?? 0)];
    const nodes = all.slice(start, start + 100).map(({ discussion, note: { id, created_at, ...note } }) => ({
      ...note,
      id: `gid://gitlab/Note/${id}`,
      createdAt: created_at,
      position: null,
      discussion: { id: `gid://gitlab/Discussion/${discussion}` },
    }));
    const pageInfo = { hasNextPage: start + 100 < all.length, endCursor: String(start + 100) };
    return json({ data: { project: { [field]: { notes: { pageInfo, nodes } } } } });
  });
}

/** The web pages take no token, and scripts fill them. */
function webPage({ name, files = {}, hides }: GitlabProject): Handler {
  return respond(({ path, origin }) => {
    if (path === "/users/sign_in") return html("<title>Sign in · GitLab</title>", 401);
    if (hides === "project") return redirect(`${origin}/users/sign_in`, 302);
    if (!path.startsWith(`/${name}/-/raw/`))
      return html('<div id="app"><span class="gl-spinner"></span></div><script src="/app.js"></script>');
    const file = Object.entries(files).find(([place]) => path === `/${name}/-/raw/${place.replace(":", "/")}`);
    return file ? body(file[1], "text/plain") : html("<title>Not Found</title>", 404);
  });
}

/** One project. As on gitlab.com, REST gives its comments only with a token. */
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
    "POST /api/graphql": graphql(project),
    "GET /api/v4/projects/*": respond((call) => {
      const token = call.headers["private-token"];
      if (token && token !== project.token) return UNAUTHORIZED;
      const [id, section, number, part = "", tail] = call.path.split("/").slice(4);
      const isVisible = token || project.hides !== "project";
      if (!isVisible || (id !== encodeURIComponent(project.name) && id !== PROJECT_ID))
        return json({ message: "404 Project Not Found" }, 404);
      if (section === "repository" && number === "files") {
        const file = project.files?.[`${call.query.get("ref")}:${decodeURIComponent(part)}`];
        return file === undefined || tail !== "raw" ? NOT_FOUND : body(file, "text/plain");
      }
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
      const all = notesOf(item);
      const discussions = [...new Set(all.map(({ discussion }) => discussion))].map((id) => ({
        id,
        notes: all.filter(({ discussion }) => discussion === id).map(({ note }) => note),
      }));
      return token ? paged(call, discussions) : UNAUTHORIZED;
    }),
    "GET /*": webPage(project),
  };
}
