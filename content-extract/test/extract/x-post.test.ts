import { expect, test } from "vitest";
import { json } from "../../../shared/test/fakes/server.ts";
import { xOembedRoutes } from "../../../shared/test/fakes/x-oembed.ts";
import { cli, fake } from "../../../shared/test/harness.ts";
import { extract } from "../../src/index.ts";

const ID = "1982033415697514642";

async function read(routes, url = `https://mobile.twitter.com/someone/status/${ID}/photo/1?s=20`) {
  return (await cli(extract, [url], { X_OEMBED_API_URL: (await fake(routes)).url })).json;
}

test("a post has its real author, the time of its id, and words that stay text", async () => {
  expect(
    await read(xOembedRoutes({ [ID]: { author: "acme", text: "Widget <2> & co\n# out https://t.co/abc" } })),
  ).toMatchObject({
    status: "ok",
    author: "The acme (@acme)",
    published: "2025-10-25T10:36:05.359Z",
    markdown: expect.stringContaining("> Widget <2> & co\n> # out https://t.co/abc"),
  });
});

test.each(["A long story that… https://t.co/abc pic.twitter.com/xyz", "https://t.co/abc"])(
  "%s is partial",
  async (text) => {
    expect((await read(xOembedRoutes({ [ID]: { author: "acme", text } }), `https://x.com/i/status/${ID}`)).status).toBe(
      "partial",
    );
  },
);

test.each([
  [xOembedRoutes(), ["x_oembed gone"]],
  [xOembedRoutes({ [ID]: 403 }), ["x_oembed login_required"]],
  [{ "*": json({ url: "https://x.com/" }) }, ["x_oembed bad_reply", "local offline"]],
])("X's word on a post is final, and its own fault leads to the ladder (%#)", async (routes, fares) => {
  const { attempts } = await read(routes);
  expect(attempts.slice(0, 2).map(({ engine, failure }) => `${engine} ${failure.kind}`)).toEqual(fares);
});
