import { inline, lines, paragraphs, quoted } from "../../../shared/output/markdown.ts";
import { type SpellCall, toJson } from "../../../shared/output/view.ts";
import { matchWarning } from "../../../shared/passages/passage.ts";
import { renderRerank } from "../../../shared/passages/reranker/rerank.ts";
import type { ChangedFile, Comment, Ref } from "../../../shared/thread.ts";
import { endorsementOf } from "./choose/cues.ts";
import type { Edge, Resolution, ThreadNode, ThreadOutput } from "./output.ts";

const FOLDED_AS: Readonly<Record<string, string>> = {
  bots: "by bots",
  me_too: '"+1"',
  hidden: "hidden",
  quotes: "only a quote",
};
const OMITTED_AS: Readonly<Record<string, string>> = {
  body_chars: "characters of opening text",
  refs: "references",
  files: "changed files",
  nodes: "threads",
  leads: "leads",
};
const EDGE_AS: Readonly<Record<string, string>> = {
  duplicate: "original of",
  fixed_by: "fix for",
  fixes: "target of",
  cross_ref_pr: "mentions",
  cross_ref_issue: "mentions",
};

type Part = string | false | 0 | null | undefined;
const joined = (separator: string, ...parts: Part[]): string => parts.filter(Boolean).join(separator);
const section = (heading: string, rows: readonly string[] = []): string =>
  rows.length > 0 ? lines(heading, ...rows) : "";

function day(date: unknown): string {
  const parsed = new Date(typeof date === "number" ? date * 1000 : String(date));
  return date && !Number.isNaN(parsed.getTime()) ? parsed.toISOString().slice(0, 10) : "";
}

export function renderComment(comment: Comment): string {
  const { position, author, date, role, reply_to: replyTo, omitted_chars: omitted } = comment;
  const votes = endorsementOf(comment);
  const marks = joined(
    ", ",
    comment.match_rank && "match",
    comment.accepted && "accepted",
    role,
    votes !== 0 && `${votes > 0 ? "+" : ""}${votes}`,
    replyTo && `reply to ${replyTo}`,
    comment.path && `on ${inline(comment.path, 120)}`,
    comment.hidden && `hidden: ${inline(comment.hidden, 30)}`,
    comment.continued && "continued",
  );
  const name = comment.kind === "answer" ? "Answer" : "Comment";
  return lines(
    joined(
      " ",
      `### ${name} ${position} — @${inline(author, 60)}`,
      day(date) && `(${day(date)})`,
      marks && `[${marks}]`,
      inline(comment.url),
    ),
    quoted(comment.body),
    omitted !== undefined && `[${omitted} more characters]`,
  );
}

function renderRef({ type, url, context, state, closes, reverts }: Ref): string {
  const marks = joined(", ", state && inline(state, 20), closes && "says it fixes this", reverts && "reverts this");
  return joined(" ", `- [${type}] ${inline(url)}`, marks && `(${marks})`, context && `— ${inline(context)}`);
}

function renderFile({ filename, status, additions, deletions }: ChangedFile): string {
  return `- ${inline(status, 20)} +${additions} -${deletions} ${inline(filename, 200)}`;
}

function renderFacts({ metadata = {}, state, labels = [] }: ThreadOutput): string {
  const shown = (label: string, value: unknown): Part =>
    (value || value === 0) && `${label}: ${inline(String(value), 80)}`;
  const { state_reason: reason, merge_commit: commit } = metadata;
  return lines(
    joined(
      " | ",
      shown("Author", metadata.author && `@${metadata.author}`),
      shown(
        "State",
        joined(" ", state ?? (metadata.closed === true && "closed"), typeof reason === "string" && `(${reason})`),
      ),
      shown("Closed as", metadata.closed_reason),
      shown("Created", day(metadata.created)),
      shown("Merged", day(metadata.merged_at)),
      shown("Merge commit", commit),
      shown("Score", metadata.score),
      shown("Comments", metadata.comment_count ?? metadata.reply_count),
      shown("Route", metadata.route),
      shown("License", metadata.license),
    ),
    labels.length > 0 && `Labels: ${inline(labels.join(", "), 300)}`,
  );
}

function renderMatch(
  { match, match_count: count, opening_matches, omitted, document_id: id }: ThreadOutput,
  spell: SpellCall,
): string {
  if (!match) return "";
  const isCut = opening_matches && omitted?.body_chars && id;
  return joined(
    " ",
    matchWarning(match),
    count !== undefined && `${count || "No"} ${count > 1 ? "comments match" : "comment matches"} the query.`,
    opening_matches &&
      `The opening text matches${isCut ? `, and is cut: ${spell(["extract", "--document-id", id, "--query", "WORDS"])}` : "."}`,
  );
}

/** What is missing from this output, why, and how to get it. */
function renderGaps(output: ThreadOutput, spell: SpellCall): string {
  const { omitted_comments: comments, folded = {}, omitted = {}, unread_comments: unread, incomplete, next } = output;
  const noise = Object.entries(folded).map(([reason, count]) => `${count} ${FOLDED_AS[reason]}`);
  const leftOut = joined(
    ", ",
    comments && joined(" ", `${comments} comments`, noise.length > 0 && `(${noise.join(", ")})`),
    ...Object.entries(omitted).map(([name, count]) => `${count} ${OMITTED_AS[name]}`),
  );
  return lines(
    renderMatch(output, spell),
    renderRerank(output.rerank),
    incomplete && `Incomplete (${incomplete.kind}): ${inline(incomplete.message)}. ${inline(incomplete.hint)}`,
    unread !== undefined && `Not fetched: ${unread} comments.`,
    ...(output.notes ?? []).map((note) => `Note: ${inline(note)}`),
    leftOut && `Left out: ${leftOut}.`,
    next && `Next: ${spell(next)}`,
  );
}

function renderResolution(resolution: Resolution): string {
  const {
    status,
    basis,
    url,
    commit,
    release,
    release_url: releaseUrl,
    release_note: note,
    in_your_version: yours,
  } = resolution;
  const line = (label: string, value: Part): string => (value ? `${label}: ${inline(value)}` : "");
  return lines(
    `# Resolution: ${status} (${basis})`,
    line(status === "fixed" || status === "fix_pending" ? "Fix" : "Link", url),
    line(
      "In your version",
      yours !== undefined && `${yours === null ? "unknown" : yours ? "yes" : "no"}. ${resolution.version_note}`,
    ),
    line("Commit", commit),
    line("First release", joined(" — ", joined(" ", release, releaseUrl), note)),
    line("First full release", resolution.stable_release),
    line("Why", resolution.reason),
    line("Workaround", resolution.workaround_url),
    line(
      "A mentioned thread has a fix, which may not apply",
      joined(" in ", resolution.linked_fix_url, resolution.linked_fix_release),
    ),
  );
}

function renderChain(nodes: readonly ThreadNode[], edges: readonly Edge[]): string[] {
  return nodes.map(({ url, title, state, failure, type }, index) => {
    const edge = edges.find(({ to }) => to === url);
    const from = nodes.findIndex((node) => node.url === edge?.from) + 1;
    const marks = joined(
      ", ",
      edge && index > 0 && `${EDGE_AS[edge.type] ?? "linked from"} ${from}`,
      state && inline(state, 20),
    );
    const problem = failure && `${type ? "Read in part" : "Not read"} (${failure.kind}): ${inline(failure.message)}`;
    return joined(
      " ",
      `${index + 1}. ${inline(url)}`,
      marks && `[${marks}]`,
      title && inline(title),
      problem && `— ${problem}`,
    );
  });
}

function renderNode(
  { url, body, comments = [], omitted_comments: omitted = 0, unread_comments: unread, notes = [] }: ThreadNode,
  index: number,
): string {
  if (!body && comments.length === 0 && notes.length === 0) return "";
  const total = comments.length + omitted;
  const counts = joined(
    ", ",
    total > 0 && `${comments.length} of ${total} comments`,
    unread && `${unread} not fetched`,
  );
  return lines(
    joined(" ", `## ${index + 1}. ${inline(url)}`, counts && `(${counts})`),
    ...notes.map((note) => `Note: ${inline(note)}`),
    body && quoted(body),
    ...comments.map(renderComment),
  );
}

export function renderThread(output: ThreadOutput, spell: SpellCall): string {
  // As in the Python script, --extract-refs-only wins over --format.
  if (output.ref_count !== undefined) return toJson(output);
  const { resolution, nodes = [], edges = [], comments = [], body, refs, files } = output;
  if (resolution) {
    return paragraphs(
      lines(renderResolution(resolution), renderGaps(output, spell)),
      section("## Chain", renderChain(nodes, edges)),
      ...nodes.map(renderNode),
      section("## Leads not followed", output.leads?.map(renderRef)),
    );
  }
  const unlinked = comments.filter(({ linked }) => !linked);
  const matches = unlinked
    .filter(({ match_rank }) => match_rank)
    .sort((a, b) => (a.match_rank ?? 0) - (b.match_rank ?? 0));
  const others = unlinked.filter(({ match_rank }) => !match_rank);
  const title = `# ${inline(output.title || "Untitled")}${output.continued ? " (continued)" : ""}`;
  return paragraphs(
    lines(title, `URL: ${inline(output.url)}`, renderFacts(output), renderGaps(output, spell)),
    section("## Linked comment", comments.filter(({ linked }) => linked).map(renderComment)),
    section(`## Matches (${matches.length})`, matches.map(renderComment)),
    body && lines("## Body", quoted(body)),
    section(`## References (${refs.length})`, refs.map(renderRef)),
    section(`## Changed files (${files?.length})`, files?.map(renderFile)),
    section(`## Comments (${others.length})`, others.map(renderComment)),
  );
}
