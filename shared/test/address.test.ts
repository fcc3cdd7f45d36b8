import { expect, test } from "vitest";
import { checkAddresses, checkUrl, isPublicUrl } from "../net/guard.ts";
import { context } from "./harness.ts";

// Only the pure checks run here: nothing is connected to.
const configWith = async (allow = "") =>
  (await context({ SEARCH_SKILLS_OFFLINE: "0", SEARCH_SKILLS_ALLOW_HOSTS: allow })).config;

test.each([
  "http://127.0.0.1/",
  "http://2130706433/",
  "http://0x7f.1/",
  "http://0.0.0.0/",
  "http://10.1.2.3/",
  "http://192.168.1.1/",
  "http://169.254.1.1/",
  "http://100.64.0.1/",
  "http://198.18.0.5/",
  "http://[::1]/",
  "http://[::ffff:10.0.0.1]/",
  "http://[::10.0.0.1]/",
  "http://[64:ff9b::10.0.0.1]/",
  "http://[fd00::1]/",
  "http://[fe80::1]/",
  "ftp://example.org/",
])("a page at %s is refused", async (url) => {
  const config = await configWith();
  expect(() => checkUrl(config, new URL(url), "page")).toThrow(expect.objectContaining({ kind: "refused_address" }));
});

test.each([
  [["93.184.216.34"], "", true],
  [["198.18.0.5"], "", true],
  [["2606:4700::1111"], "", true],
  [["93.184.216.34", "10.0.0.5"], "", false],
  [["10.0.0.5"], "10.0.0.0/8", true],
  [["10.0.0.5"], "example.org", true],
  [["10.0.0.5"], "ample.org", false],
  [["10.0.0.5"], "wiki.example.org:8080", false],
])("a name that resolves to %j, with %j allowed, passes: %s", async (addresses, allow, passes) => {
  const config = await configWith(allow);
  const check = expect(() => checkAddresses(config, new URL("https://wiki.example.org/"), addresses));
  if (passes) check.not.toThrow();
  else check.toThrow("private");
});

test("a host that is allowed for local reading is still not public", async () => {
  const config = await configWith("*");
  const isPublic = (url, address = "93.184.216.34") => isPublicUrl(config, new URL(url), async () => [address]);
  expect(await isPublic("https://example.org/")).toBe(true);
  expect(await isPublic("https://example.org/", "10.0.0.5")).toBe(false);
  for (const url of ["http://127.0.0.1/", "http://wiki/", "http://nas.local/", "https://me:pw@example.org/"]) {
    expect(await isPublic(url)).toBe(false);
  }
});
