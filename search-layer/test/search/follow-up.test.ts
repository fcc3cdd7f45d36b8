import { expect, test } from "vitest";
import { verify } from "../../../content-extract/src/index.ts";
import { body } from "../../../shared/test/fakes/server.ts";
import { cli, fake, sandbox } from "../../../shared/test/harness.ts";
import { search } from "../../src/index.ts";
import { issue, onGithub, REPO } from "../thread/setup.ts";

const PAGES = {
  firing:
    "# Kiln firing\n\nA kiln is fired slowly, over nine hours or more.\n\n## Cooling\n\nThe door stays shut until morning.",
  hire: "# Kiln hire\n\nA kiln can be hired by the day from the yard.\n\n## Deposit\n\nThe deposit is fifty pounds, returned within a week.",
};

async function searched(...flags) {
  const site = await fake(
    Object.fromEntries(Object.entries(PAGES).map(([name, text]) => [`GET /${name}`, body(text, "text/markdown")])),
  );
  const hits = Object.keys(PAGES).map((name) => ({
    url: `${site.url}/${name}`,
    title: `Kiln ${name}`,
    snippet: `${name} `.repeat(300),
  }));
  const env = sandbox();
  const { json } = await cli(
    search,
    ["kiln", "--merge", JSON.stringify({ host: hits }), "--source", "host", ...flags],
    env,
  );
  return { site, first: json, ask: (...args) => cli(search, ["--search-id", json.search_id, ...args], env) };
}

test("a new question is put to the pages that were read, with no request", async () => {
  const { site, first, ask } = await searched("--read", "2");
  const requests = site.calls.length;
  const { json } = await ask("how much is the deposit");
  expect(json).toMatchObject({ status: "ok", queries: ["how much is the deposit"], match: { strength: "strong" } });
  expect(json.results).toMatchObject([{ title: "Kiln hire", passages: [{ heading: "Deposit" }] }]);
  expect((await ask("zeppelin")).json).toMatchObject({ status: "empty", match: { strength: "none" } });
  expect((await ask("kiln")).json.results).toEqual(first.results);
  expect(site.calls).toHaveLength(requests);
});

test("a search that read nothing says so, and does not replay itself as the answer", async () => {
  const { ask } = await searched("--budget", "1000");
  const { code, json } = await ask("how much is the deposit");
  expect([code, json.failure.hint]).toEqual([2, expect.stringContaining("--read")]);
});

test("a draft is checked against the whole of a thread that was read, with no request", async () => {
  const comments = Array.from({ length: 90 }, (_, n) => ({
    by: `user${n}`,
    body: n === 60 ? "The pool leaks 48 sockets an hour." : `It happens on machine ${n} too. ${"So sad. ".repeat(30)}`,
  }));
  const { read, server, user } = await onGithub({ issues: [issue(7, { comments })] });
  await read(`${REPO}/issues/7`);
  const requests = server.calls.length;
  const draft = [48, 84].map((count) => `The pool leaks ${count} sockets (${REPO}/issues/7#issuecomment-1).`);
  const { counts } = (await cli(verify, ["--text", draft.join(" ")], user)).json;
  expect(counts).toMatchObject({ found: 1, not_found: 1 });
  expect(server.calls).toHaveLength(requests);
});
