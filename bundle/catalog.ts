import { browser, extract, map, verify } from "../content-extract/src/index.ts";
import { mineru, parseDocuments } from "../mineru-extract/src/index.ts";
import { answer, docs, plan, releases, search, sources, thread } from "../search-layer/src/index.ts";
import { xSearch } from "../x-search/src/index.ts";
import { config } from "./config/operation.ts";
import { doctor } from "./doctor/operation.ts";
import { install } from "./install/operation.ts";

/** Every command but `mcp`, which serves these. */
export const OPERATIONS = {
  search,
  thread,
  releases,
  docs,
  answer,
  sources,
  plan,
  extract,
  map,
  verify,
  browser,
  mineru,
  parseDocuments,
  xSearch,
  doctor,
  config,
  install,
};
