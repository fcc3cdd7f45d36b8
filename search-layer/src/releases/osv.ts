import * as z from "zod/mini";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { api } from "../../../shared/net/api.ts";
import { maybe, rows } from "../../../shared/net/api-reply.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { compareVersions, parseVersion, type Version } from "../../../shared/text/versions.ts";
import type { Advisory } from "./shapes.ts";

export const MAX_ADVISORY_PAGES = 10;
/** OSV's names are case-sensitive. Each is followed by what people also call it. */
const ECOSYSTEMS = [
  "npm node",
  "PyPI pip python",
  "Go golang",
  "crates.io cargo crates rust",
  "Maven",
  "RubyGems gem ruby",
  "NuGet",
  "Packagist composer",
  "Pub dart",
  "Hex",
  "Hackage",
  "CRAN",
  "SwiftURL swift",
].map((names) => names.split(" "));
const SEVERITIES = ["CRITICAL", "HIGH", "MODERATE", "MEDIUM", "LOW"];

const text = maybe(z.string());
const Event = z.object({ introduced: text, fixed: text });
const Vulnerability = z.object({
  id: z.string(),
  aliases: maybe(z.array(z.string())),
  summary: text,
  details: text,
  withdrawn: text,
  database_specific: maybe(z.object({ severity: text })),
  affected: maybe(
    rows(
      z.object({
        package: maybe(z.object({ name: z.string(), ecosystem: text })),
        ranges: maybe(rows(z.object({ type: z.string(), events: rows(Event) }))),
      }),
    ),
  ),
});
type Vulnerability = z.infer<typeof Vulnerability>;
/** Strict, since no match is `{}`: any other object must not pass for that. */
const Reply = z.union([
  z.object({ vulns: rows(Vulnerability), next_page_token: text }),
  z.strictObject({ vulns: z.optional(z.null()), next_page_token: text }),
]);

export interface OsvPackage {
  ecosystem: string;
  name: string;
}

export function packageOf(typed: string): OsvPackage {
  const [, given, name] = /^([^:@/]+?)\s?[:：]\s?(\S+)$/.exec(typed) ?? [];
  if (!given || !name) {
    throw new Failure("usage", "--package must be ECOSYSTEM:NAME", {
      hint: "Write it as npm:axios, PyPI:requests or Maven:GROUP:ARTIFACT.",
    });
  }
  const known = ECOSYSTEMS.find((names) => names.some((one) => one.toLowerCase() === given.toLowerCase()));
  return { ecosystem: known?.[0] ?? given, name };
}

/** The lowest fix above the version, in the ranges that it is in. A record may cover other packages and branches. */
function fixOf({ affected = [] }: Vulnerability, { name, ecosystem }: OsvPackage, from: Version): Version | undefined {
  const plain = (one: string): string => one.toLowerCase().replace(/[-_.]+/g, "-");
  const ranges = affected
    .filter(
      (one) => plain(one.package?.name ?? "") === plain(name) && (one.package?.ecosystem ?? ecosystem) === ecosystem,
    )
    .flatMap((one) => one.ranges ?? [])
    .filter(({ type }) => type !== "GIT");
  const fixes = ranges.flatMap(({ events }) =>
    events.flatMap(({ fixed = "" }, index) => {
      const introduced = parseVersion(events.slice(0, index).findLast((event) => event.introduced)?.introduced ?? "0");
      const fix = parseVersion(fixed);
      return fix && compareVersions(fix, from) > 0 && !(introduced && compareVersions(introduced, from) > 0) ? fix : [];
    }),
  );
  return fixes.sort(compareVersions)[0];
}

/** Several databases tell of one flaw, each under its own id. */
function grouped(records: readonly Vulnerability[]): Vulnerability[][] {
  const namesOf = ({ id, aliases = [] }: Vulnerability): string[] => [id, ...aliases];
  let groups: Vulnerability[][] = [];
  for (const record of records) {
    const same = groups.filter((group) => group.flatMap(namesOf).some((name) => namesOf(record).includes(name)));
    groups = [...groups.filter((group) => !same.includes(group)), [...same.flat(), record]];
  }
  return groups;
}

function toAdvisory(group: readonly Vulnerability[], wanted: OsvPackage, from: Version): Advisory[] {
  const main = group.find(({ summary }) => summary) ?? group[0];
  if (!main) return [];
  const names = new Set(group.flatMap(({ id, aliases = [] }) => [id, ...aliases]));
  const aliases = [...names].filter((name) => name !== main.id).slice(0, 4);
  const fixes = group.flatMap((record) => fixOf(record, wanted, from) ?? []).sort(compareVersions);
  return [
    {
      id: main.id,
      summary: inline(main.summary ?? main.details ?? "", 200),
      fixed: fixes.at(-1)?.text ?? null,
      severity: group.map((record) => record.database_specific?.severity).find(Boolean),
      aliases: aliases.length > 0 ? aliases : undefined,
    },
  ];
}

/** What OSV knows against one version, the gravest first. */
export async function advisoriesFor(
  ctx: Context,
  wanted: OsvPackage,
  from: Version,
): Promise<{ advisories: Advisory[]; notes: string[] }> {
  const osv = api(ctx, "osv");
  if (!osv.service.enabled) throw new Failure("config", "OSV is turned off", { hint: "Set OSV_ENABLED=true." });
  const ask = (query: object): Promise<z.infer<typeof Reply>> =>
    osv.post("/v1/query", { package: wanted, ...query }, Reply);
  const records: Vulnerability[] = [];
  let token: string | undefined;
  for (let page = 0; page === 0 || (token && page < MAX_ADVISORY_PAGES); page++) {
    const reply = await ask({ version: from.text, page_token: token });
    records.push(...(reply.vulns ?? []).filter(({ withdrawn }) => !withdrawn));
    token = reply.next_page_token;
  }
  const gravity = ({ severity = "" }: Advisory): number => SEVERITIES.indexOf(severity) + 1 || SEVERITIES.length + 1;
  const advisories = grouped(records)
    .flatMap((group) => toAdvisory(group, wanted, from))
    .sort((a, b) => gravity(a) - gravity(b));
  if (token) return { advisories, notes: ["OSV has more advisories than were read."] };
  if (advisories.length > 0) return { advisories, notes: [] };
  // A misspelt name has no advisories either.
  const isKnown = await ask({}).then(
    ({ vulns }) => Boolean(vulns?.length),
    () => false,
  );
  const none = `OSV lists no advisory for ${wanted.ecosystem}:${wanted.name} ${from.text}. That does not show that it is safe`;
  return {
    advisories,
    notes: [isKnown ? `${none}.` : `${none}, and a misspelt name gives the same answer: check it.`],
  };
}
