import type { FakeIssue, FakePost, World } from "./github-world.ts";

const REPO = "acme/app";
const SYSTEMS = ["Ubuntu 24.04", "macOS 15", "Windows 11", "Alpine in Docker", "Debian 13", "Fedora 43", "WSL 2"];
const REPORTS = [
  "The upload stops after about a minute and the process has to be restarted before anything else goes through.",
  "It only shows up for us under load, perhaps one request in two hundred, and never on a developer's laptop.",
  "We raised every timeout we could find and it made no difference. The logs show nothing until the socket is closed.",
  "Our nightly job has been failing since we upgraded. I can share a packet capture if that would help anybody.",
  "Memory climbs slowly while it hangs, and the health check keeps passing, so the orchestrator never notices.",
];
const TRACE =
  "```\nError: socket hang up\n    at connResetException (node:internal/errors:720:14)\n    at Pool.release (src/pool.ts:88:11)\n```";

/** The talk that fills a busy issue: reports, "+1", bots and quoted replies. The same for the same count. */
export function chatter(count: number): FakePost[] {
  const report = (n: number): string => REPORTS[n % REPORTS.length] ?? "";
  return Array.from({ length: count }, (_, n): FakePost => {
    const by = `user${n + 1}`;
    if (n % 29 === 28)
      return { by: "stale[bot]", body: "This issue has had no activity for 30 days and will be closed." };
    if (n % 6 === 5) return { by, body: n % 12 === 5 ? "+1" : "Same here, any update?" };
    if (n % 9 === 8) return { by, body: `> ${report(n - 1)}\n\nThat matches what we see on cluster ${n}.` };
    const details = `Seen on ${SYSTEMS[n % SYSTEMS.length]} with ${2 + (n % 14)} workers. ${report(n)} ${report(n + 2)}`;
    return { by, body: n % 4 === 0 ? `${details}\n\n${TRACE}` : details, likes: n % 17 === 0 ? 2 : 0 };
  });
}

/** `count` comments of chatter, with the given ones at their places, counted from 1. */
export function chatterWith(count: number, placed: Record<number, FakePost>): FakePost[] {
  return chatter(count).map((comment, index) => placed[index + 1] ?? comment);
}

const maintainer = (body: string, likes = 0): FakePost => ({ by: "maya", maintainer: true, body, likes });

/** One open issue of any length, with its workaround 94% of the way down. */
export function longThread(count: number): World {
  const workaround = { by: "ravi", body: "Workaround: start it with `--max-sockets 1` and the hang is gone." };
  const comments = chatterWith(count, { [Math.ceil(count * 0.94)]: workaround });
  return { issues: [{ repo: REPO, number: 7, title: "Uploads hang under load", body: REPORTS.join(" "), comments }] };
}

/** Where `fixChain` starts, and what following it should find. */
export const CHAIN = {
  start: `https://github.com/${REPO}/issues/140`,
  fix: `https://github.com/${REPO}/pull/150`,
  commit: "5f3a9c1e8b7d6a4f2c0e9d8b7a6f5e4d3c2b1a09",
  release: "v2.4.1",
};

/**
 * Five threads and 300 comments. Issue 140 duplicates 131, which duplicates 42, where comment 125 of 130 names the fix.
 * Pull request 118 claims to fix it too, but was closed unmerged. The first release after the merge is of an old branch.
 */
export function fixChain(): World {
  const issues: Omit<FakeIssue, "repo">[] = [
    {
      number: 140,
      title: "Upload hangs behind a proxy",
      body: `Since 2.3.0, large uploads hang when HTTPS_PROXY is set.\n\n${TRACE}`,
      closedAt: "2026-02-10T10:00:00Z",
      reason: "duplicate",
      duplicateOf: 131,
      comments: chatterWith(40, { 38: maintainer("Duplicate of #131") }),
    },
    {
      number: 131,
      title: "socket hang up after 60 seconds",
      by: "bo",
      body: "Requests fail with `socket hang up` exactly a minute after the previous one.",
      closedAt: "2026-02-12T10:00:00Z",
      reason: "not_planned",
      duplicateOf: 42,
      comments: chatterWith(90, {
        31: { by: "ravi", likes: 48, body: "Workaround: set `keepAlive: false` on the agent. Slower, but it holds." },
        87: maintainer("This is the idle socket problem again. Closing as a duplicate of #42."),
      }),
    },
    {
      number: 42,
      title: "Connection pool reuses closed sockets",
      by: "chen",
      body: "The pool hands out sockets that the server has already closed, so the next request waits forever.",
      labels: ["bug"],
      closedAt: "2026-03-05T08:00:02Z",
      closedBy: 150,
      mentionedBy: [`${REPO}#131`, `${REPO}#118`, `${REPO}#150`],
      comments: chatterWith(130, {
        12: maintainer("I can reproduce it with a server that closes idle connections after five seconds."),
        70: { by: "dana", body: "I opened #118, which retries the request once." },
        125: maintainer("The root cause is a missing `close` listener on idle sockets. Fixed in #150.", 31),
      }),
    },
    {
      number: 118,
      title: "Retry once on a reset socket",
      by: "dana",
      body: "Fixes #42",
      closedAt: "2026-02-20T10:00:00Z",
      pull: { files: ["src/retry.ts"] },
      comments: chatterWith(15, {
        15: maintainer("A retry would repeat requests that are unsafe to repeat. Closing."),
      }),
    },
    {
      ...maintainer("Drops an idle socket from the pool as soon as the server closes it.\n\nFixes #42"),
      number: 150,
      title: "Evict idle sockets when they close",
      closedAt: "2026-03-05T08:00:00Z",
      pull: { mergeCommit: CHAIN.commit, files: ["src/pool.ts", "test/pool.test.ts"] },
      comments: chatterWith(25, {
        24: { by: "chen", likes: 9, body: "I ran this branch for a day. It fixes the hang." },
      }),
    },
  ];
  const releases = [
    { tag: "v2.4.0", publishedAt: "2026-03-01T12:00:00Z" },
    { tag: "v1.9.8", publishedAt: "2026-03-06T12:00:00Z" },
    { tag: CHAIN.release, publishedAt: "2026-03-09T12:00:00Z", contains: [CHAIN.commit] },
    { tag: "v2.5.0", publishedAt: "2026-04-02T12:00:00Z", contains: [CHAIN.commit] },
  ];
  return {
    issues: issues.map((issue) => ({ ...issue, repo: REPO })),
    commits: [
      {
        repo: REPO,
        sha: CHAIN.commit,
        message: "Evict idle sockets when they close (#150)",
        date: "2026-03-05T08:00:00Z",
      },
    ],
    releases: releases.map((release) => ({ ...release, repo: REPO })),
  };
}
