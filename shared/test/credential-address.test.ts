import { expect, test } from "vitest";
import * as z from "zod/mini";
import { api } from "../net/api.ts";
import { fetchPage } from "../net/page.ts";
import { json, redirect } from "./fakes/server.ts";
import { context, fake } from "./harness.ts";

const isPublic = async (address, env = {}) =>
  (await context(env)).network.isPublic(new URL(address, "https://example.org"));

test.each([
  "/a.pdf?X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Signature=0f9e",
  "/a.pdf?sv=2024-11-04&sp=r&sig=k3%2Bx",
  "/a?token=abc",
  "/auth/confirm?token_hash=pkce_9f8e7d6c",
  "/a.m3u8?hdnts=exp=1~hmac=9f8e7d6c5b4a",
  "/a?accessToken=abc",
  "/a#access_token=abc&state=1",
  "/a?api_key=abc",
  "/a?reset_key=abc",
  "/wp-login.php?action=rp&key=QwErTyUiOpAsDfGhJkLz&login=jo",
  "/callback?code=4f7c1b9e2d8a6053",
  "/a;jsessionid=1A530637289A03B07199A44E8D531427",
  "/password/reset/MQ/c9x2ab-4f7c1b9e2d8a6053/",
  "/v/eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln",
  "/out?to=https%3A%2F%2Fexample.com%2Fa%3Ftoken%3Dabc",
  "/a.zip?md5=_e4Nc3iduzkWRm01TBBNYw&expires=2147483647",
  "/a.png?ex=65d903de&is=65c68ede&hm=2481f30dd67f503f54d020ae3b5533b9",
  "/meeting?passcode=839201",
  "/acs?SAMLResponse=PHNhbWxwOl",
  "/password_resets/4f7c1b9e2d8a6053/edit",
  "/forgot-password/4f7c1b9e2d8a6053",
  "/login/4f7c1b9e2d8a6053",
  "https://jo:pw@example.org/",
])("%s is told to no third party", async (address) => {
  expect(await isPublic(address)).toBe(false);
});

test.each([
  "/search?q=reset+token&page=2&sort=new&utm_source=mail",
  "/watch?v=dQw4w9WgXcQ",
  "/list?pageToken=CAUQAA8f7c1b9e2d",
  "/errors?code=ERR_INVALID_ARG_TYPE&key=title",
  "/docs/reset/how-to-reset-a-router-in-2026",
  "/docs/token?author=jo&design=flat&keywords=kiln",
  "/commit/4f7c1b9e2d8a60534f7c1b9e2d8a60534f7c1b9e",
  "/explore/abc?xsec_token=AB3x9Yz",
  "/offers?expires=1767225600&sort=new",
  "/news?u=4f7c1b9e2d8a6053&e=0f9e8d7c6b",
  "/login/help-with-your-account",
  "/a?token=",
])("%s is an ordinary address", async (address) => {
  expect(await isPublic(address)).toBe(true);
});

test("a host that the user listed is private whatever DNS says, but * lists none", async () => {
  const listing = (hosts) => isPublic("http://hr.wiki.corp/", { SEARCH_SKILLS_ALLOW_HOSTS: hosts });
  expect([await listing("wiki.corp"), await listing("*"), await listing("")]).toEqual([false, true, true]);
});

test("the contact goes to a service that asks for it, and to no page, other service or redirect", async () => {
  const other = await fake({ "*": json({}) });
  const site = await fake({ "GET /away": redirect(other.url), "*": json({}) });
  const ctx = await context({
    SEARCH_SKILLS_CONTACT: "jo@example.org",
    WIKIPEDIA_API_URL: site.url,
    V2EX_API_URL: site.url,
  });
  await api(ctx, "wikipedia").get("/away", z.object({}));
  await api(ctx, "v2ex").get("/", z.object({}));
  await fetchPage(ctx, site.url);
  const told = [...site.calls, ...other.calls].map(({ headers }) => headers["user-agent"]?.includes("jo@"));
  expect(told).toEqual([true, false, false, false]);
});
