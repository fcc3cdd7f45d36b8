import { extract } from "../../../content-extract/src/index.ts";
import { RUNG_NAMES, type RungName } from "../../../content-extract/src/reading/ladder/ladder.ts";
import { mineruFake } from "../../../shared/test/fakes/mineru.ts";
import { firecrawlScrape, tavilyExtract, waybackRoutes } from "../../../shared/test/fakes/readers.ts";
import { html, type Routes } from "../../../shared/test/fakes/server.ts";
import { crossWithFaults } from "./cross.ts";
import { KEY, type Subject } from "./trial.ts";

const PUBLIC_URL = "https://news.example.org/ferry";
const PROSE = "The ferry leaves the harbour at dawn, and it is back before the evening tide turns. ".repeat(20);
const PAGE = `<!doctype html><title>The ferry</title><article><h1>The ferry</h1><p>${PROSE}</p></article>`;
const pages = { [PUBLIC_URL]: { markdown: `# The ferry\n\n${PROSE}` } };

type Setting = Pick<Subject, "routes"> & Partial<Subject>;

const RUNGS: Record<Exclude<RungName, "browser">, Setting> = {
  local: { routes: () => ({ "GET /ferry": html(PAGE) }), argv: ["ORIGIN/ferry", "--engine=local"], freeForm: /./ },
  tavily: { routes: () => ({ "POST /extract": tavilyExtract({ pages }) }) },
  firecrawl: { routes: () => ({ "POST /v2/scrape": firecrawlScrape({ pages }) }) },
  mineru: { routes: () => mineruFake({ tokens: [KEY], isDone: () => true }).routes },
  archive: { routes: () => waybackRoutes({ [PUBLIC_URL]: PAGE }), freeForm: /^GET \/web\// },
};

function reading(name: string, setting: Setting): Subject {
  return {
    name,
    operation: extract,
    argv: [PUBLIC_URL, "--engine", name],
    evidence: ({ total_chars }) => total_chars,
    admissions: ({ status }) => (status === "partial" ? [status] : []),
    ...setting,
  };
}

const hostedReaders = (): Routes => ({ ...RUNGS.tavily.routes(), ...RUNGS.firecrawl.routes() });

crossWithFaults([
  ...RUNG_NAMES.filter((name) => name !== "browser").map((name) => reading(name, RUNGS[name])),
  reading("the whole ladder", { routes: hostedReaders, argv: [PUBLIC_URL, "--archive"], stages: RUNG_NAMES.length }),
  reading("two pages", {
    routes: () => ({ "GET /*": html(PAGE) }),
    argv: ["ORIGIN/first", "ORIGIN/second"],
    freeForm: /./,
    evidence: ({ count, failed }) => count - failed,
    admissions: ({ count, failed }) => [`${count - failed} of ${count}`, `"failed":${failed}`, `"failed": ${failed}`],
  }),
]);
