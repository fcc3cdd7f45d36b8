import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { PROBE, readUsage } from "../../../bench/speed/measure.ts";
import { body, html, respond } from "../../../shared/test/fakes/server.ts";
import { fake, run, sandbox } from "../../../shared/test/harness.ts";

test("a 50,000-URL sitemap is ranked to its end in under 200 MB", { timeout: 240_000 }, async () => {
  const entry = (origin, index) =>
    `<url><loc>${origin}/catalog/product-${index}-${index === 49_990 ? "copper-kettle" : "steel-pan"}</loc><lastmod>2026-03-04</lastmod><priority>0.5</priority></url>`;
  const sitemap = (origin) =>
    `<urlset>${Array.from({ length: 50_000 }, (_, index) => entry(origin, index)).join("\n")}</urlset>`;
  const site = await fake({
    "GET /sitemap.xml": respond(({ origin }) => body(gzipSync(sitemap(origin)), "application/gzip")),
    "GET /": html("<p>A shop.</p>"),
    "GET /catalog/*": html("<p>In stock.</p>"),
  });
  const env = sandbox();
  const report = join(env.HOME, "usage.json");
  // The first run builds the command, which is not what is measured.
  await run(["map", "--help"], env);
  const { json } = await run(["map", site.url, "--instructions", "copper kettle product", "--timeout", "150"], {
    ...env,
    NODE_OPTIONS: `--require ${JSON.stringify(PROBE)}`,
    SPEED_REPORT: report,
  });
  expect(json.results[0].url).toContain("product-49990");
  expect(readUsage(report).peakMb).toBeLessThan(200);
});
