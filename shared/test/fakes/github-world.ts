/** What a fake GitHub holds, in far fewer words than its replies. A repository is `owner/name`. */
export interface World {
  issues: FakeIssue[];
  commits?: FakeCommit[];
  releases?: FakeRelease[];
  /** Tags that have no release. */
  tags?: FakeRelease[];
  repositories?: FakeRepository[];
  gists?: FakeGist[];
  discussions?: FakeDiscussion[];
  /** From the old `owner/name#7` of a transferred issue to its new one. */
  moved?: Record<string, string>;
  /** The only token that is accepted. */
  token?: string;
  /** How many requests are answered before the quota is spent. */
  quota?: number;
}

export interface FakePost {
  body: string;
  /** Null for a deleted account. */
  by?: string | null;
  maintainer?: boolean;
  likes?: number;
  minimized?: string;
}

export interface FakeIssue extends FakePost {
  repo: string;
  number: number;
  title: string;
  closedAt?: string;
  reason?: "completed" | "not_planned" | "duplicate";
  reopenedAt?: string;
  labels?: string[];
  comments?: FakePost[];
  /** The hash of a commit, or the number of a pull request. REST tells only the former. */
  closedBy?: string | number;
  duplicateOf?: number;
  /** `owner/name#9` of the threads that mention it. */
  mentionedBy?: string[];
  pull?: FakePull;
}

export interface FakePull {
  /** It is merged, at `closedAt`, if it has one. */
  mergeCommit?: string;
  /** An old pull request, whose `merge_commit_sha` stayed the test commit. */
  old?: boolean;
  reviews?: (FakePost & { state: string })[];
  inline?: (FakePost & { path: string; line: number | null; replyTo?: number })[];
  files?: string[];
}

export interface FakeCommit {
  repo: string;
  sha: string;
  message: string;
  date: string;
  comments?: FakePost[];
}

export interface FakeRelease {
  repo: string;
  tag: string;
  /** A draft has none. */
  publishedAt?: string;
  prerelease?: boolean;
  contains?: string[];
  /** Its title, where that is not the tag. */
  name?: string;
  body?: string;
}

export interface FakeRepository {
  repo: string;
  /** By path. They are the same on every branch. */
  files: Record<string, string>;
  /** Beside `main`. */
  branches?: string[];
  /** Fields of GitHub's own reply, such as `archived`. */
  about?: Record<string, unknown>;
}

export interface FakeGist {
  id: string;
  description: string;
  files: Record<string, string>;
}

export interface FakeDiscussion extends FakePost {
  repo: string;
  number: number;
  title: string;
  comments: (FakePost & { isAnswer?: boolean; replies?: FakePost[] })[];
}

export const QUOTA_RESET = "2100-01-01T00:00:00Z";
