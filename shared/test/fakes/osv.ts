import * as z from "zod/mini";
import { json, type Routes, respond } from "./server.ts";

export interface FakeAdvisory {
  id: string;
  /** `ECOSYSTEM:NAME`. */
  package: string;
  /** The versions that a query finds it for. */
  versions: string[];
  events: Record<string, string>[];
  summary?: string;
  aliases?: string[];
  severity?: string;
}

const ECOSYSTEMS = ["npm", "PyPI", "Go", "crates.io", "Maven", "RubyGems", "NuGet", "Packagist"];
const Query = z.strictObject({
  package: z.strictObject({ name: z.string(), ecosystem: z.enum(ECOSYSTEMS) }),
  version: z.optional(z.string()),
  page_token: z.optional(z.string()),
});

export function osv(advisories: readonly FakeAdvisory[], pageSize = 1000): Routes {
  return {
    "POST /v1/query": respond((call) => {
      const query = Query.safeParse(call.json).data;
      if (!query) return json({ code: 3, message: "Invalid query." }, 400);
      const { package: wanted, version, page_token: token = "0" } = query;
      const found = advisories.filter(
        (one) => one.package === `${wanted.ecosystem}:${wanted.name}` && (!version || one.versions.includes(version)),
      );
      const end = Number(token) + pageSize;
      const vulns = found.slice(Number(token), end).map(({ id, summary, aliases, severity, events }) => ({
        id,
        summary,
        aliases,
        details: "Details.",
        database_specific: { severity },
        affected: [{ package: wanted, ranges: [{ type: "SEMVER", events }] }],
      }));
      return json(vulns.length > 0 ? { vulns, next_page_token: end < found.length ? `${end}` : undefined } : {});
    }),
  };
}
