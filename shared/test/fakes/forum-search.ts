import { gzipSync } from "node:zlib";
import * as z from "zod/mini";
import { body, type Handler, json, type Routes } from "./server.ts";
import { strict } from "./strict.ts";

const CREATED = "2026-12-01T12:00:00Z";
const digits = z.optional(z.string().check(z.regex(/^\d+$/)));

export const SAMPLE_ISSUE = {
  html_url: "https://github.com/acme/widget/issues/5",
  title: "Widget crashes when streaming",
  body: "<!-- Describe the bug -->It crashes on start.",
  state: "closed",
  comments: 4,
  created_at: CREATED,
};
export const SAMPLE_REPOSITORY = {
  html_url: "https://github.com/acme/widget",
  full_name: "acme/widget",
  description: null,
  language: "Rust",
  stargazers_count: 900,
  pushed_at: CREATED,
  archived: true,
};

export function githubSearchRoutes(
  issues: object[] = [SAMPLE_ISSUE],
  repositories: object[] = [SAMPLE_REPOSITORY],
): Routes {
  const isWithinLimits = (q: string): boolean =>
    q.replace(/ ?\b[a-z]+:\S+/g, "").length <= 256 && (q.match(/ (?:AND|OR|NOT)(?= )/g) ?? []).length <= 5;
  const route = (required: RegExp, items: object[]): Handler =>
    strict(
      z.strictObject({ q: z.string().check(z.regex(required), z.refine(isWithinLimits)), per_page: digits }),
      (message) => json({ message: "Validation Failed", errors: [{ message }], status: "422" }, 422),
      () => json({ total_count: items.length, incomplete_results: false, items }),
    );
  return {
    "GET /search/issues": route(/\bis:(?:issue|pr|pull-request)\b/, issues),
    "GET /search/repositories": route(/\S/, repositories),
  };
}

/** Stack Exchange compresses every body, errors too. */
export function gzipped(value: unknown, code = 200): Handler {
  return body(gzipSync(JSON.stringify(value)), "application/json", code, { "content-encoding": "gzip" });
}

export const SAMPLE_QUESTION = {
  link: "https://stackoverflow.com/questions/70000001/why-is-widget-missing",
  title: "Why is &quot;widget&quot; missing?",
  body: "<p>I call <code>a &lt; b</code>.</p>\n",
  score: 12,
  answer_count: 2,
  accepted_answer_id: 70000005,
  creation_date: Date.parse(CREATED) / 1000,
  owner: { display_name: "Ren&#233;" },
};

export function stackexchangeSearchRoutes(items: object[] = [SAMPLE_QUESTION]): Routes {
  const Request = z.strictObject({
    q: z.string(),
    site: z.string().check(z.regex(/^[a-z]+(?:\.[a-z]+)*$/)),
    sort: z.enum(["relevance", "votes", "activity", "creation"]),
    order: z.enum(["asc", "desc"]),
    filter: z.literal("withbody"),
    pagesize: z.coerce.number().check(z.lte(100)),
    fromdate: digits,
    todate: digits,
    key: z.optional(z.string()),
  });
  return {
    "GET /search/advanced": strict(
      Request,
      (error_message) => gzipped({ error_id: 400, error_name: "bad_parameter", error_message }, 400),
      () => gzipped({ items, has_more: false, quota_max: 300, quota_remaining: 299 }),
    ),
  };
}

export const SAMPLE_STORY = {
  objectID: "41000001",
  title: "Show HN: Widget 2",
  url: "https://example.org/widget-2",
  story_text: null,
  points: 120,
  num_comments: 45,
  created_at: CREATED,
};

export function hackernewsSearchRoutes(hits: object[] = [SAMPLE_STORY]): Routes {
  const Request = z.strictObject({
    query: z.string(),
    tags: z.string(),
    hitsPerPage: z.coerce.number().check(z.lte(1000)),
    // A filter on points or comments is a 400.
    numericFilters: z.optional(z.string().check(z.regex(/^(?:created_at_i[<>]=?\d+,?)+$/))),
    restrictSearchableAttributes: z.optional(z.literal("url")),
  });
  return {
    "GET /search": strict(
      Request,
      (message) => json({ code: 400, message }, 400),
      () => json({ hits, nbHits: hits.length, page: 0 }),
    ),
  };
}
