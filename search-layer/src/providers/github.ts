import * as z from "zod/mini";
import { Failure } from "../../../shared/failure.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { githubApi, githubEndpoint } from "../../../shared/vendors/github.ts";
import type { Hit } from "../rank/hit.ts";
import { excerpt } from "./excerpt.ts";
import { keywordsOf, withinLimit } from "./keywords.ts";
import { defineProvider, type Provider, type SourceQuery } from "./provider.ts";
import { dayFilters, daysOf } from "./window.ts";

/** Qualifiers that a user may mean. Any other word with a colon, such as `std::vector`, is text. */
const QUALIFIER = /^-?(?:repo|org|user|language|is|label|state|author|topic|stars):\S+$/;
const ISSUES_ONLY = /^-?(?:label:|state:|author:|is:(?!public|private))/;
const REPOSITORIES_ONLY = /^-?(?:topic|stars):/;
const NAMES_KIND = /^is:(?:issue|pr|pull-request)$/;
export const LONGEST_TERMS = { characters: 256 };

function dateRange(query: SourceQuery): string | undefined {
  const { from, to } = daysOf(query);
  return from && to ? `${from}..${to}` : dayFilters(query, ">=", "<=")[0];
}

/** `foreign` matches the qualifiers that only the other index knows. */
function wordsOf(query: SourceQuery, foreign: RegExp, dateField: string): string[] {
  const typed = query.text.split(/\s+/);
  const terms = keywordsOf(typed.filter((word) => !QUALIFIER.test(word)).join(" ")).map((word) =>
    /^-|[:()]|^(?:AND|OR|NOT)$/.test(word) ? `"${word}"` : word,
  );
  const range = dateRange(query);
  return [
    withinLimit(terms.join(" "), LONGEST_TERMS),
    ...typed.filter((word) => QUALIFIER.test(word) && !foreign.test(word)),
    ...(range ? [`${dateField}:${range}`] : []),
  ];
}

function searcher(path: string, words: (query: SourceQuery) => string[], item: z.ZodMiniType<Hit>): Provider {
  const Reply = z.object({ items: rows(item), incomplete_results: maybe(z.boolean()) });
  return defineProvider({
    supports: ["dates"],
    async search(query, ctx) {
      const { items, incomplete_results } = await githubApi(ctx, { quota: "search" }).get(path, Reply, {
        query: { q: words(query).join(" ").trim(), per_page: Math.min(query.num, 100) },
      });
      if (incomplete_results && items.length === 0) throw new Failure("timeout", "GitHub's search timed out");
      const notices = [
        incomplete_results && "its search timed out, so hits may be missing",
        githubEndpoint(ctx.config).note,
      ];
      return { hits: items, notices: notices.some(Boolean) ? notices.flatMap((notice) => notice || []) : undefined };
    },
  });
}

const Issue = z.object({
  html_url: z.string(),
  title: z.string(),
  body: maybe(z.string()),
  state: maybe(z.string()),
  comments: maybe(z.number()),
  created_at: maybe(z.string()),
});

function issueHit({ html_url, title, body, state, comments, created_at }: z.infer<typeof Issue>): Hit {
  const facts = [state, comments !== undefined && `${comments} comments`].filter(Boolean).join(", ");
  // Issue templates leave their instructions in comments.
  const text = body?.slice(0, 10_000).replace(/<!--[\s\S]*?(?:-->|$)/g, "");
  const snippet = excerpt([facts, text].filter(Boolean).join(" · "));
  return { url: html_url, title, snippet, published_date: created_at, meta: { state, comments } };
}

function issueWords(query: SourceQuery): string[] {
  const words = wordsOf(query, REPOSITORIES_ONLY, "created");
  // Some tokens are refused a search that names neither issues nor pull requests.
  return words.some((word) => NAMES_KIND.test(word)) ? words : [...words, "is:issue"];
}

const Repository = z.object({
  html_url: z.string(),
  full_name: z.string(),
  description: maybe(z.string()),
  language: maybe(z.string()),
  stargazers_count: maybe(z.number()),
  pushed_at: maybe(z.string()),
  archived: maybe(z.boolean()),
});

function repositoryHit(repository: z.infer<typeof Repository>): Hit {
  const { stargazers_count: stars, language, archived } = repository;
  const facts = [archived && "archived", stars !== undefined && `${stars} stars`, language].filter(Boolean).join(", ");
  return {
    url: repository.html_url,
    title: repository.full_name,
    snippet: excerpt([facts, repository.description].filter(Boolean).join(" · ")),
    published_date: repository.pushed_at,
    meta: { stars, language, archived },
  };
}

export const githubIssues = searcher("/search/issues", issueWords, z.pipe(Issue, z.transform(issueHit)));

export const githubRepositories = searcher(
  "/search/repositories",
  (query) => wordsOf(query, ISSUES_ONLY, "pushed"),
  z.pipe(Repository, z.transform(repositoryHit)),
);
