import { search } from "../../../search-layer/src/index.ts";
import { FAKED_SOURCES, routesOf } from "../../../search-layer/test/sources/fakes.ts";
import { exaSearch } from "../../../shared/test/fakes/exa.ts";
import { html, respond } from "../../../shared/test/fakes/server.ts";
import { crossWithFaults } from "./cross.ts";
import type { Subject } from "./trial.ts";

function searching(...ids: string[]): Subject {
  return {
    name: ids.join(" with "),
    operation: search,
    argv: ["widget", "--source", ids.join(",")],
    routes: () => Object.assign({}, ...ids.map((id) => routesOf(id))),
    // The check of posts is crossed with x-search.
    env: { X_OEMBED_ENABLED: "false" },
    // Half a result page is a page with fewer results.
    blindTo: ids.includes("duckduckgo") ? "first half of the body" : undefined,
    evidence: ({ totalUnique }) => totalUnique,
    admissions: ({ status }) => (status === "partial" ? [status] : []),
  };
}

crossWithFaults([
  ...FAKED_SOURCES.map((id) => searching(id)),
  searching("exa", "brave", "duckduckgo"),
  {
    name: "reading the results",
    operation: search,
    argv: ["widget", "--source=exa", "--read=1"],
    stages: 2,
    routes: () => ({
      "POST /search": respond(({ origin }) =>
        exaSearch({ pages: [{ url: `${origin}/widget`, title: "Widget", snippet: "About the widget." }] }),
      ),
      "GET /widget": html(`<title>Widget</title><p>${"The widget streams its uploads. ".repeat(20)}</p>`),
    }),
    freeForm: /^GET /,
    evidence: ({ results }) => results[0].read?.status,
    admissions: ({ results }) => [results[0].read?.failure?.kind ?? []].flat(),
  },
]);
