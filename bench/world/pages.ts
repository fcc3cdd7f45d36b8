import { longReport } from "../../shared/test/fakes/pdf.ts";
import { escapeHtml } from "../../shared/test/fakes/search-samples.ts";
import { body, html, type Routes, respond } from "../../shared/test/fakes/server.ts";
import { DAY_MS } from "../../shared/text/dates.ts";
import { GUIDES, NEWS, type Story } from "./stories.ts";

const WALL = "<!doctype html><title>Just a moment...</title><body>Enable JavaScript and cookies to continue</body>";

export function dateOf({ daysAgo }: Story): string {
  return new Date(Date.now() - daysAgo * DAY_MS).toISOString();
}

/** Every name under .localhost is loopback, so one server can be many sites. */
export function urlOf({ site, path }: Pick<Story, "site" | "path">, origin: string): string {
  return `http://${site}.localhost:${new URL(origin).port}${path}`;
}

function repeat(count: number, piece: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => piece(index)).join("\n");
}

/** About 130 kB, most of it menus, styles and scripts, as on a real news site. */
export function pageOf(story: Story): string {
  const links = (count: number, kind: string): string =>
    repeat(
      count,
      (n) => `<li class="${kind}-item"><a class="${kind}-link" href="/${kind}/${n}"><span>${kind} ${n}</span></a></li>`,
    );
  return `<!doctype html><html><head><meta charset="utf-8"><title>${escapeHtml(story.title)}</title>
<meta property="article:published_time" content="${dateOf(story)}">
<style>${repeat(600, (n) => `.layout-${n}{margin:${n % 9}px;display:flex;color:#${100 + n}}`)}</style>
<script>${repeat(900, (n) => `window.slots_${n}={id:"slot-${n}",sizes:[[300,250],[728,90]],lazy:true};`)}</script></head>
<body><header><nav><ul>${links(220, "section")}</ul></nav></header>
<main><article><h1>${escapeHtml(story.title)}</h1>${story.paragraphs.map((text) => `<p>${escapeHtml(text)}</p>`).join("")}</article>
<aside class="sidebar"><ul>${links(80, "popular")}</ul></aside></main>
<footer><ul>${links(90, "about")}</ul><p>Sample data. All rights reserved.</p></footer></body></html>`;
}

export function siteRoutes(): Routes {
  let report: Buffer | undefined;
  const pages = [...NEWS, ...GUIDES].map((story) => [
    `GET ${story.path}`,
    story.walled ? html(WALL, 403, { "cf-mitigated": "challenge" }) : html(pageOf(story)),
  ]);
  const guides = GUIDES.filter(({ site }) => site === "docs");
  return {
    ...Object.fromEntries(pages),
    "GET /": html(
      `<title>Widget docs</title><h1>Widget docs</h1>${guides.map(({ path, title }) => `<p><a href="${path}">${title}</a></p>`).join("")}`,
    ),
    "GET /sitemap.xml": respond(({ headers }) =>
      body(
        `<urlset>${guides.map(({ path }) => `<url><loc>http://${headers.host}${path}</loc></url>`).join("")}</urlset>`,
        "application/xml",
      ),
    ),
    "GET /manual.pdf": respond(() => {
      report ??= longReport();
      return body(report, "application/pdf");
    }),
  };
}
