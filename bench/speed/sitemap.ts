import { gzipSync } from "node:zlib";
import { body, html, respond, startFake } from "../../shared/test/fakes/server.ts";
import { type Figure, memory } from "./figure.ts";
import { type Bench, LAUNCHER, measure, newUser } from "./measure.ts";

const URLS = 50_000;
const WANTED = 49_990;
/** Brings the file to 45 MB, near the protocol's limit of 50. */
const TRANSLATIONS = '<xhtml:link rel="alternate" hreflang="de" href="https://example.org/de/katalog"/>'.repeat(9);

function sitemapOf(origin: string, extra = ""): string {
  const entries = Array.from({ length: URLS }, (_, index) => {
    const url = `${origin}/catalog/product-${index}-${index === WANTED ? "copper-kettle" : "steel-pan"}`;
    return `<url><loc>${url}</loc><lastmod>2026-03-04</lastmod><priority>0.5</priority>${extra}</url>`;
  });
  return `<urlset>${entries.join("\n")}</urlset>`;
}

const FORMS: Record<string, (origin: string) => string | Buffer> = {
  gzipped: (origin) => gzipSync(sitemapOf(origin)),
  plain: sitemapOf,
  "45 MB": (origin) => sitemapOf(origin, TRANSLATIONS),
};

export async function sitemapFigures(bench: Bench): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const [form, contentOf] of Object.entries(FORMS)) {
    const site = await startFake({
      "GET /sitemap.xml": respond(({ origin }) => body(contentOf(origin), "application/xml")),
      "GET /": html("<p>A shop.</p>"),
      "GET /catalog/*": html("<p>In stock.</p>"),
    });
    const map = {
      args: [LAUNCHER, "map", site.url, "--instructions", "copper kettle product", "--timeout", "150"],
      env: () => newUser(bench),
      prints: [`product-${WANTED}`],
    };
    const cost = await measure(bench, [map], Math.ceil(bench.longRuns / 2));
    figures.push(memory(`50,000-URL sitemap, ${form}`, cost(map), 200));
    await site.close();
  }
  return figures;
}
