import { readUserFile } from "../../../shared/cli/user-file.ts";
import { foldName } from "../../../shared/config/layers.ts";
import type { Context } from "../../../shared/context.ts";
import { Failure } from "../../../shared/failure.ts";
import { inline } from "../../../shared/output/markdown.ts";
import { parseWebUrl } from "../../../shared/text/canonical-url.ts";
import { decode } from "../../../shared/text/decode.ts";
import { isRecord, parseSavedJson } from "../../../shared/text/saved-json.ts";
import { plainText } from "../providers/markup.ts";
import { type Hit, type HitList, Provenance } from "../rank/hit.ts";

export const MOST_BYTES = 5_000_000;
export const MOST_LISTS = 20;
export const MOST_HITS = 2000;
const SHAPE = 'Write {"name": [{"url": "https://…", "title": "…", "snippet": "…"}]}.';

/** The names that hosts' own search tools give these fields, as `foldName` spells them. */
const FIELD_NAMES = {
  url: ["url", "link", "href", "uri"],
  title: ["title", "name"],
  snippet: ["snippet", "description", "content", "summary", "text", "body"],
  published_date: ["publisheddate", "publishedat", "published", "date", "pageage", "age"],
};

function refuse(cause: string, hint = SHAPE): Failure {
  return new Failure("usage", `--merge ${cause}`, { hint });
}

async function loadJson(ctx: Context, given: string): Promise<unknown> {
  if (/^\s*[{[]\s*["{}\]]/.test(given)) return parseSavedJson(given, "--merge", "usage");
  const text = decode(await readUserFile(ctx, given, MOST_BYTES)).text;
  if (!text.trim()) throw refuse("got nothing to read");
  return parseSavedJson(text, given === "-" ? "Standard input" : given, "usage");
}

/** A row without a URL becomes a hit that the ranker counts as malformed. */
async function toHit(row: unknown): Promise<Hit> {
  if (!isRecord(row)) return { url: typeof row === "string" ? row.trim() : "" };
  const values = new Map(Object.entries(row).map(([name, value]) => [foldName(name), value]));
  const field = (names: readonly string[]): string | undefined =>
    names
      .map((name) => values.get(name))
      .map((value) => (typeof value === "string" || typeof value === "number" ? String(value).trim() : ""))
      .find(Boolean);
  return {
    url: field(FIELD_NAMES.url) ?? "",
    title: await plainText(field(FIELD_NAMES.title)),
    snippet: await plainText(field(FIELD_NAMES.snippet)),
    published_date: field(FIELD_NAMES.published_date),
    provenance: Provenance.safeParse(values.get("provenance")).data,
  };
}

/** Lists by name. A bare list, or a tool's whole reply with its `results`, is one list named "host". */
function namedRows(value: unknown): [name: string, rows: unknown[]][] {
  const rowsIn = (list: unknown): unknown => (isRecord(list) ? list.results : list);
  const single = rowsIn(value);
  if (Array.isArray(single)) return [["host", single]];
  if (!isRecord(value)) throw refuse("needs a JSON object of named lists");
  return Object.keys(value)
    .sort()
    .map((name) => {
      const rows = rowsIn(value[name] ?? []);
      if (!Array.isArray(rows)) throw refuse(`needs a list of hits under "${inline(name, 40)}"`);
      return [inline(name.replaceAll(",", " "), 40) || "host", rows];
    });
}

/** The hits that the caller already has, as answers to the first query. */
export async function readGivenLists(ctx: Context, given: string | Record<string, unknown>): Promise<HitList[]> {
  const named = namedRows(typeof given === "string" ? await loadJson(ctx, given) : given);
  if (named.length > MOST_LISTS || named.reduce((sum, [, rows]) => sum + rows.length, 0) > MOST_HITS) {
    throw refuse(`takes at most ${MOST_LISTS} lists and ${MOST_HITS} hits`, "Pass fewer.");
  }
  return Promise.all(
    named.map(async ([source, rows]) => {
      const hits = await Promise.all(rows.map(toHit));
      if (hits.length > 0 && !hits.some(({ url }) => parseWebUrl(url))) {
        throw refuse(`found no http or https "url" in the hits of "${source}"`);
      }
      return { source, queryIndex: 0, hits };
    }),
  );
}
