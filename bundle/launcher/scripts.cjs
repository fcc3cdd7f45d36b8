/** Each command's entry point. The launcher bundles them apart, so that none loads another's code. @type {Readonly<Record<string, string>>} */
const SCRIPTS = {
  search: "search-layer/scripts/search.ts",
  thread: "search-layer/scripts/fetch_thread.ts",
  releases: "search-layer/scripts/releases.ts",
  docs: "search-layer/scripts/docs.ts",
  answer: "search-layer/scripts/answer.ts",
  sources: "search-layer/scripts/sources.ts",
  plan: "search-layer/scripts/plan.ts",
  extract: "content-extract/scripts/content_extract.ts",
  map: "content-extract/scripts/site_map.ts",
  verify: "content-extract/scripts/verify.ts",
  browser: "content-extract/scripts/browser.ts",
  mineru: "mineru-extract/scripts/mineru_extract.ts",
  "parse-documents": "mineru-extract/scripts/mineru_parse_documents.ts",
  "x-search": "x-search/scripts/x_search.ts",
  doctor: "bundle/scripts/doctor.ts",
  config: "bundle/scripts/config.ts",
  install: "bundle/scripts/install.ts",
  mcp: "bundle/scripts/mcp.ts",
};

/** Entry points that a command starts as a process of its own. @type {Readonly<Record<string, string>>} */
const HELPER_SCRIPTS = {
  "browser-session": "content-extract/scripts/browser_session.ts",
  "mcp-call": "bundle/scripts/mcp_call.ts",
  converter: "content-extract/scripts/converter.ts",
};

/** Answers --help, --version and a command that does not exist. */
const OVERVIEW_SCRIPT = "bundle/scripts/overview.ts";

module.exports = { SCRIPTS, HELPER_SCRIPTS, OVERVIEW_SCRIPT };
