import { READERS } from "../../../content-extract/src/reading/readers/registry.ts";
import { thread } from "../../../search-layer/src/index.ts";
import { discourse } from "../../../shared/test/fakes/discourse.ts";
import { github } from "../../../shared/test/fakes/github.ts";
import { CHAIN, fixChain } from "../../../shared/test/fakes/github-samples.ts";
import type { World } from "../../../shared/test/fakes/github-world.ts";
import { type GitlabProject, gitlab } from "../../../shared/test/fakes/gitlab.ts";
import { algoliaItems, firebaseItems } from "../../../shared/test/fakes/hackernews.ts";
import { arcticShift, reddit } from "../../../shared/test/fakes/reddit.ts";
import { stackexchangeQuestion } from "../../../shared/test/fakes/stackexchange.ts";
import { v2ex } from "../../../shared/test/fakes/v2ex.ts";
import { crossWithFaults } from "./cross.ts";
import { KEY, type Subject } from "./trial.ts";

const times = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, n) => make(n + 2));
const title = "The build fails";
const remarks = times(3, (n) => ({ body: `It fails on machine ${n} too.` }));

const REPO = "https://github.com/acme/app";
const SHA = "abc1234def".repeat(4);
const head = { repo: "acme/app", title, body: "It stops at step two.", comments: remarks };
const pull = { reviews: [{ body: "Looks good.", state: "APPROVED" }], files: ["build.ts"] };
const world: World = {
  token: KEY,
  issues: [
    { ...head, number: 1 },
    { ...head, number: 2, pull: { ...pull, inline: [{ body: "Why this?", path: "build.ts", line: 3 }] } },
  ],
  discussions: [{ ...head, number: 3 }],
  commits: [{ repo: head.repo, sha: SHA, message: title, date: "2026-03-05T08:00:00Z", comments: remarks }],
};
const project: GitlabProject = {
  name: "acme/app",
  token: KEY,
  webOrigin: "https://gitlab.com",
  items: [{ path: "issues/1", title, state: "opened", notes: remarks.map(({ body }) => ({ body, by: "bob" })) }],
};
const story = { id: 1, by: "alice", title, replies: times(3, (id) => ({ id, by: "bob", text: `Reply ${id}` })) };
const topic = { id: 1, title, content: "Why?", replies: times(25, (n) => ({ by: "bob", content: `第 ${n} 楼` })) };
const post = { id: "abc123", title, selftext: "Why?", comments: times(6, (n) => ({ id: `k${n}`, body: `Try ${n}` })) };
const answers = times(2, (id) => ({ id, body: `<p>Try ${id}</p>`, comments: ["It works"] }));
const forumTopic = { id: 1, title, posts: times(25, (n) => ({ cooked: `<p>Post ${n}</p>` })) };

type Setting = Pick<Subject, "routes" | "argv"> & Partial<Subject>;

const onGithub = (path: string): Setting => ({ routes: () => github(world), argv: [REPO + path] });
const following: Setting = {
  routes: () => github({ ...fixChain(), token: KEY }),
  argv: [CHAIN.start, "--follow"],
  evidence: ({ resolution }) => [resolution.status, resolution.commit, resolution.release],
};
const onV2ex: Setting = { routes: () => v2ex(topic, { token: KEY, v1PageSize: 20 }), argv: ["https://v2ex.com/t/1"] };
const onReddit: Setting = {
  routes: () => ({ ...reddit(post, 3), ...arcticShift(post) }),
  argv: ["https://www.reddit.com/r/node/comments/abc123/"],
};

/** By site, each of its ways to read a thread. */
const THREADS: Record<string, Record<string, Setting>> = {
  github: {
    issue: onGithub("/issues/1"),
    "pull request": onGithub("/pull/2"),
    discussion: onGithub("/discussions/3"),
    commit: onGithub(`/commit/${SHA}`),
    "chain to the fix": following,
    "chain without a token": { ...following, env: { GITHUB_API_KEY: undefined } },
  },
  gitlab: {
    issue: { routes: () => gitlab(project), argv: ["https://gitlab.com/acme/app/-/issues/1"] },
    "issue without a token": {
      routes: () => gitlab(project),
      argv: ["https://gitlab.com/acme/app/-/issues/1"],
      env: { GITLAB_API_KEY: undefined },
    },
  },
  hackernews: {
    story: {
      routes: () => ({ ...algoliaItems(story), ...firebaseItems(story) }),
      argv: ["https://news.ycombinator.com/item?id=1"],
    },
  },
  v2ex: { "with a token": onV2ex, "without a token": { ...onV2ex, env: { V2EX_API_KEY: undefined } } },
  reddit: {
    "with an app": onReddit,
    "without an app": { ...onReddit, env: { REDDIT_CLIENT_ID: undefined, REDDIT_CLIENT_SECRET: undefined } },
  },
  stackexchange: {
    question: {
      routes: () => stackexchangeQuestion({ id: 1, title, body: "<p>Why?</p>", comments: ["Which version?"], answers }),
      argv: ["https://stackoverflow.com/q/1"],
    },
  },
  discourse: {
    topic: {
      routes: () => discourse(forumTopic),
      argv: ["ORIGIN/t/build/1"],
      freeForm: /\/t\/build\//,
    },
  },
};

function admissions({ incomplete, notes = [], unread_comments, nodes = [], resolution }: any): string[] {
  const failures = [incomplete, ...nodes.map(({ failure }: any) => failure)].filter(Boolean);
  const words = [
    ...failures.flatMap(({ kind, message }) => [kind, message]),
    resolution?.release_note,
    /not read|may settle it/.exec(resolution?.reason)?.[0],
  ];
  return [...words, ...notes, ...(unread_comments ? ["unread_comments", "Not fetched"] : [])].filter(Boolean);
}

function subjectsOf(site: string): Subject[] {
  const settings = THREADS[site];
  if (!settings) throw new Error(`Add a thread of the site "${site}" to THREADS`);
  return Object.entries(settings).map(([name, setting]) => ({
    name: `${site} ${name}`,
    operation: thread,
    evidence: ({ type, comments, omitted_comments = 0 }) => [type, comments.length + omitted_comments],
    admissions,
    ...setting,
  }));
}

const sites = await Promise.all(READERS.filter(({ forum }) => forum).map(({ load }) => load()));
crossWithFaults(sites.flatMap(({ reader }) => subjectsOf(reader.id)));
