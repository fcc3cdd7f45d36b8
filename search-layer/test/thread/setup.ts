import { github } from "../../../shared/test/fakes/github.ts";
import type { FakeIssue, World } from "../../../shared/test/fakes/github-world.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { thread } from "../../src/thread/operation.ts";

export const REPO = "https://github.com/acme/app";
export const MARKDOWN = ["--format", "markdown"];
export const CLOSED = "2026-03-05T08:00:00Z";
export const SHA = "abc1234def".repeat(4);

export function issue(number: number, fields: Partial<FakeIssue> = {}): FakeIssue {
  return { repo: "acme/app", number, title: `Thread ${number}`, body: "It crashes.", ...fields };
}

/** A user whose GitHub is this world. Their runs share state. */
export async function onGithub(world: World, env: Record<string, string> = {}, routes = {}) {
  const server = await fake({ ...github(world), ...routes });
  const user = sandbox({ GITHUB_API_URL: server.url, ...env });
  return { server, user, read: (...args: string[]) => cli(thread, args, user) };
}
