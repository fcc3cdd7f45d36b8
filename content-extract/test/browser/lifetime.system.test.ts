import { expect, test, vi } from "vitest";
import { fake } from "../../../shared/test/harness.ts";
import { ARTICLE, browserUser, page } from "./user.ts";

async function slowSite() {
  const site = await fake({
    "GET /": page(ARTICLE),
    "GET /hangs": () => {},
    "GET /spins": page("<script>for (;;);</script>"),
  });
  const reached = () => vi.waitFor(() => expect(site.calls).not.toEqual([]), { timeout: 120_000 });
  return { url: site.url, reached };
}

test.each(["SIGINT", "SIGTERM", "SIGKILL"])("no browser outlives %s", async (signal) => {
  const [site, user] = [await slowSite(), await browserUser()];
  const { child, done } = user.start("read", `${site.url}/spins`);
  await site.reached();
  expect(user.processes().length).toBeGreaterThan(1);
  child.kill(signal);
  expect((await done).code).not.toBe(0);
  await user.noneLeft();
});

test.each(["/hangs", "/spins"])("no browser outlives a time-out on a page that %s", async (path) => {
  const [site, user] = [await slowSite(), await browserUser()];
  const { code, json } = await user.once("read", site.url + path, "--timeout", "10");
  expect([code, json.failure.kind]).toEqual([1, "timeout"]);
  await user.noneLeft();
});

test("Ctrl-C while a session opens leaves none", async () => {
  const [site, user] = [await slowSite(), await browserUser()];
  const { child } = user.start("open", `${site.url}/hangs`, "--session", user.session);
  await site.reached();
  child.kill("SIGINT");
  await user.noneLeft();
});

test.each(["parent", "browser"])("a session whose %s process is killed ends whole, and opens again", async (which) => {
  const [site, user] = [await slowSite(), await browserUser()];
  await user.step("open", site.url);
  process.kill(user.pids()[which], "SIGKILL");
  await user.noneLeft();
  expect((await user.step("snapshot")).json.failure.kind).toBe("gone");
  expect((await user.step("open", site.url)).code).toBe(0);
});

test("an idle session closes by itself", async () => {
  const [site, user] = [await slowSite(), await browserUser({ SEARCH_SKILLS_BROWSER_IDLE: "1" })];
  expect((await user.step("open", site.url)).code).toBe(0);
  await user.noneLeft();
});

test("a session gets over a page that never yields", async () => {
  const [site, user] = [await slowSite(), await browserUser()];
  await user.step("open", site.url);
  expect((await user.step("open", `${site.url}/spins`, "--timeout", "4")).json.failure.kind).toBe("timeout");
  expect((await user.step("open", site.url)).json.title).toBe("Harbour");
});
