import { map } from "../../../content-extract/src/index.ts";
import { mineru, parseDocuments } from "../../../mineru-extract/src/index.ts";
import { answer, releases } from "../../../search-layer/src/index.ts";
import { github } from "../../../shared/test/fakes/github.ts";
import { mineruFake } from "../../../shared/test/fakes/mineru.ts";
import { osv } from "../../../shared/test/fakes/osv.ts";
import { ADVISORIES, UPGRADE, upgradePath } from "../../../shared/test/fakes/release-samples.ts";
import { body, html, type Routes, respond } from "../../../shared/test/fakes/server.ts";
import { tavilyRoutes } from "../../../shared/test/fakes/tavily.ts";
import { tavilyMap } from "../../../shared/test/fakes/tavily-map.ts";
import { xOembedRoutes } from "../../../shared/test/fakes/x-oembed.ts";
import { relayRoutes, xaiRoutes } from "../../../shared/test/fakes/xai.ts";
import { xSearch } from "../../../x-search/src/index.ts";
import { crossWithFaults } from "./cross.ts";
import { KEY } from "./trial.ts";

const asking = {
  operation: answer,
  argv: ["What is new in Widget 2?"],
  evidence: ({ sources_count }) => sources_count,
  admissions: ({ warnings }) => warnings,
};

const PDF_URL = "https://example.org/report.pdf";
const QUICKLY = "--poll-interval=0.05";
const parsing = {
  operation: mineru,
  routes: () => mineruFake({ tokens: [KEY] }).routes,
  files: { "scan.pdf": "%PDF-1.7 a small document" },
  freeForm: /^PUT |^GET \/md\//,
  evidence: ({ total_chars }) => total_chars,
  admissions: () => [],
};

const site = (): Routes => ({
  "GET /": html('<title>Docs</title><h1>Docs</h1><p>Start with <a href="/guide">the guide</a>.</p>'),
  "GET /robots.txt": body("User-agent: *\nAllow: /", "text/plain"),
  "GET /llms.txt": respond(({ origin }) => body(`# Docs\n\n- [API](${origin}/api): Every call`, "text/plain")),
  "GET /sitemap.xml": respond(({ origin }) =>
    body(`<urlset><url><loc>${origin}/news</loc></url></urlset>`, "application/xml"),
  ),
});
const mapping = {
  operation: map,
  leastTimeout: 10,
  evidence: ({ count, omitted = 0 }) => count + omitted,
  admissions: ({ status }) => (status === "partial" ? [status] : []),
};

crossWithFaults([
  {
    name: "releases",
    operation: releases,
    argv: [UPGRADE.repo, "--from", UPGRADE.from, "--to=1.0.2", "--package", UPGRADE.package],
    routes: () => ({ ...github({ issues: [], releases: upgradePath().slice(0, 3) }), ...osv(ADVISORIES) }),
    env: { GITHUB_API_KEY: undefined },
    // OSV's own answer for no advisory.
    blindTo: "empty object",
    evidence: ({ count, advisories = [], omitted }) => [count, advisories.length + (omitted?.advisories ?? 0)],
    admissions: ({ status }) => (status === "partial" ? [status] : []),
  },
  { ...mapping, name: "map", argv: ["ORIGIN"], routes: site, freeForm: /./, optional: /\.(?:txt|xml)$/ },
  {
    ...mapping,
    name: "map by Tavily",
    argv: ["https://docs.example.org", "--engine=tavily"],
    routes: () => ({ "POST /map": tavilyMap() }),
  },
  {
    name: "x-search",
    operation: xSearch,
    argv: ["What do people say of Widget 2?"],
    routes: () => ({ ...xaiRoutes(), ...xOembedRoutes() }),
    evidence: ({ citations_count, posts }) => [citations_count, posts[0]?.author],
    admissions: ({ posts }) => posts.flatMap(({ check }) => [check, check.replace("_", " ")]),
  },
  { ...asking, name: "answer", routes: xaiRoutes },
  { ...asking, name: "answer through a relay", routes: relayRoutes },
  {
    ...asking,
    name: "answer with extra sources",
    argv: [...asking.argv, "--extra-sources=2"],
    routes: () => ({ ...xaiRoutes(), ...tavilyRoutes() }),
    env: { FIRECRAWL_ENABLED: "false" },
  },
  { ...parsing, name: "mineru with a URL", argv: [PDF_URL, "--print", QUICKLY] },
  { ...parsing, name: "mineru with a file", argv: ["scan.pdf", "--print", QUICKLY] },
  { ...parsing, name: "mineru without a token", argv: [PDF_URL, "--tokenless", "--print", QUICKLY] },
  {
    ...parsing,
    name: "parse-documents",
    operation: parseDocuments,
    argv: [PDF_URL, "https://example.org/slides.pptx", "--emit-markdown", QUICKLY],
    evidence: ({ items, omitted = 0 }) => items.length + omitted,
    admissions: ({ errors }) => errors.map(({ error }) => error),
  },
]);
