import { expect, test } from "vitest";
import { algoliaItems } from "../../../shared/test/fakes/hackernews.ts";
import { rerankRoutes } from "../../../shared/test/fakes/rerank.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { thread } from "../../src/thread/operation.ts";

const URL = "https://news.ycombinator.com/item?id=1";
const SAID = {
  3: "This fixed it for me: upgrade the glaze controller to 2.1, see https://example.org/notes",
  70: "&gt; Firings are billed per 1M joules<p>That seems steep for a hobbyist.",
  90: "My electricity is billed monthly.",
  110: "Mine cracked after a month, and they swapped it at no cost.",
};

async function story(env = {}) {
  const replies = Array.from({ length: 120 }, (_, n) => ({
    id: n + 2,
    by: `user${n}`,
    text:
      SAID[n] ?? `Thought number ${n} about pots, and how they are thrown on a wheel by those who have the patience.`,
  }));
  const server = await fake(algoliaItems({ id: 1, by: "op", title: "A new kiln", replies }));
  const user = sandbox({ HACKERNEWS_API_URL: server.url, HACKERNEWS_FIREBASE_API_URL: server.url, ...env });
  return { server, user, read: (...args) => cli(thread, [...args, "--budget", "3000"], user) };
}
const matchesOf = ({ json }) => json.comments.filter(({ match_rank }) => match_rank).map(({ author }) => author);

test("a phrase in quoted text is a match, marked, counted, and shown before the references", async () => {
  const { read } = await story();
  const result = await read(URL, "--query", "billed per 1M joules");
  expect(result.json).toMatchObject({ match: { strength: "strong", missing_terms: [] }, match_count: 1 });
  expect(matchesOf(result)).toEqual(["user70"]);
  const { stdout } = await read(URL, "--query", "billed per 1M joules", "--format", "markdown");
  expect(stdout).toMatch(
    /1 comment matches the query\..*## Matches \(1\)\n.{0,60}\[match\].*per 1M joules.*## References/s,
  );
});

test("no match is said plainly", async () => {
  const { read } = await story();
  const { json } = await read(URL, "--query", "zeppelin");
  expect(json).toMatchObject({ match: { strength: "none", missing_terms: ["zeppelin"] }, match_count: 0 });
  expect((await read(URL, "--query", "zeppelin", "--format", "markdown")).stdout).toContain("No comment matches");
});

test("a snapshot answers a new question over the whole thread, with no request, and says its age", async () => {
  const { read, server, user } = await story();
  const first = (await read(URL)).json;
  expect(first.comments.map(({ author }) => author)).toContain("user3");
  const [snapshot, requests] = [first.next.slice(1, 3), server.calls.length];
  expect(matchesOf(await read(...snapshot, "--query", "electricity"))).toEqual(["user90"]);
  expect(matchesOf(await read(...snapshot, "--query", "glaze controller"))).toEqual(["user3"]);
  const later = await cli(thread, [...snapshot, "--query", "pots"], user, { now: () => Date.now() + 5 * 3_600_000 });
  expect(later.json.notes).toContainEqual(expect.stringContaining("read 5 h ago"));
  expect(server.calls).toHaveLength(requests);
});

test("a reranker finds the comment that says it in other words", async () => {
  const reranker = await fake(rerankRoutes((_query, text) => Number(text.includes("swapped"))));
  const { read } = await story({ RERANK_API_URL: `${reranker.url}/llama/rerank` });
  const result = await read(URL, "--query", "warranty");
  expect(result.json).toMatchObject({ rerank: { status: "ok" }, match: { strength: "weak" } });
  expect(matchesOf(result)).toEqual(["user110"]);
});
