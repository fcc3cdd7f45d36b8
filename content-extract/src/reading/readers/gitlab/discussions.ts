import * as z from "zod/mini";
import type { FailureKind } from "../../../../../shared/failure.ts";
import { maybe, rows } from "../../../../../shared/net/api-reply.ts";
import { type OptionalSteps, optionalSteps } from "../draft.ts";
import { count, flag, text } from "../fields.ts";
import type { RepoAddress } from "../repo-address.ts";
import type { GitlabClient, Listed } from "./client.ts";

const PASSING: readonly FailureKind[] = ["rate_limited", "server_error", "network", "timeout"];

export const User = maybe(z.object({ username: z.string(), bot: flag }));
const Note = z.object({
  id: count,
  body: text,
  system: flag,
  author: User,
  created_at: text,
  position: maybe(z.object({ new_path: text, new_line: count })),
});
export type Note = z.infer<typeof Note>;
const Discussion = z.object({ notes: rows(Note) });
type Discussion = z.infer<typeof Discussion>;

const GraphNote = z.object({
  id: text,
  body: z.string(),
  system: flag,
  author: User,
  createdAt: text,
  position: maybe(z.object({ newPath: text, newLine: count })),
  discussion: maybe(z.object({ id: z.string() })),
});
type GraphNote = z.infer<typeof GraphNote>;
const Noted = maybe(
  z.object({
    notes: z.object({ nodes: rows(GraphNote), pageInfo: maybe(z.object({ hasNextPage: flag, endCursor: text })) }),
  }),
);
const NotesPage = z.object({ data: z.object({ project: maybe(z.object({ issue: Noted, mergeRequest: Noted })) }) });

const notesQuery = (field: string): string => `query($path: ID!, $iid: String!, $after: String) {
  project(fullPath: $path) { ${field}(iid: $iid) { notes(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id body system createdAt author { username bot } position { newPath newLine } discussion { id } }
  } } }
}`;

export const itemPath = ({ project }: GitlabClient, { kind, id }: RepoAddress): string =>
  `${project}/${kind === "issues" ? "issues" : "merge_requests"}/${id}`;

function inDiscussions(notes: readonly GraphNote[]): Discussion[] {
  const discussions = new Map<unknown, Discussion>();
  const oldestFirst = notes.toSorted((a, b) => (a.createdAt ?? "").localeCompare(b.createdAt ?? ""));
  for (const [index, { id, createdAt, position, discussion, ...note }] of oldestFirst.entries()) {
    const key = discussion?.id ?? index;
    const own = discussions.get(key) ?? { notes: [] };
    own.notes.push({
      ...note,
      // A global id ends in the note's number.
      id: Number(id?.split("/").at(-1)) || undefined,
      created_at: createdAt,
      position: position && { new_path: position.newPath, new_line: position.newLine },
    });
    discussions.set(key, own);
  }
  return [...discussions.values()];
}

/** Undefined when a visitor is shown none: what may not be read is null, with no error. */
async function asVisitor(
  client: GitlabClient,
  { kind, id }: RepoAddress,
  maxPages: number,
  optional: OptionalSteps,
): Promise<Listed<Discussion> | undefined> {
  const field = kind === "issues" ? "issue" : "mergeRequest";
  const notes: GraphNote[] = [];
  let after: string | undefined;
  for (let page = 1; page <= maxPages; page++) {
    const variables = { path: client.fullPath, iid: id, after };
    const reply = await optional.try(() => client.graphql(notesQuery(field), variables, NotesPage));
    const listed = reply?.data.project?.[field]?.notes;
    if (!listed && page === 1) return undefined;
    if (!listed) break;
    notes.push(...listed.nodes);
    if (!listed.pageInfo?.hasNextPage) return { items: inDiscussions(notes), whole: true };
    after = listed.pageInfo.endCursor;
    if (!after) break;
  }
  return { items: inDiscussions(notes), whole: false };
}

/** REST gives them only with a token, even on a public project. GraphQL shows a visitor what the web page does. */
export async function discussionsOf(
  client: GitlabClient,
  address: RepoAddress,
  maxPages: number,
): Promise<Listed<Discussion> & Pick<OptionalSteps, "failure">> {
  const [visiting, signedIn] = [optionalSteps(), optionalSteps()];
  const seen = client.hasToken() ? undefined : await asVisitor(client, address, maxPages, visiting);
  if (seen) return { ...seen, failure: visiting.failure };
  const listed = await client.list(`${itemPath(client, address)}/discussions`, Discussion, maxPages, signedIn);
  // A server may have no GraphQL for visitors, and then the token is what is lacking.
  const isPassing = visiting.failure && PASSING.includes(visiting.failure.kind);
  return { ...listed, failure: signedIn.failure && (isPassing ? visiting.failure : signedIn.failure) };
}
