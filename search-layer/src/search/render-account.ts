import { inline, lines, renderFailure } from "../../../shared/output/markdown.ts";
import type { SpellCall } from "../../../shared/output/view.ts";
import { matchWarning, missingLine } from "../../../shared/passages/passage.ts";
import { renderRerank } from "../../../shared/passages/reranker/rerank.ts";
import { PERIODS } from "../providers/window.ts";
import type { Cost, ProviderReport, SearchOutput } from "./output.ts";

const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

function costOf({ usd, credits }: Cost): string {
  return `cost ${[usd && `$${usd}`, credits && plural(credits, "credit")].filter(Boolean).join(" + ")}`;
}

/** Every source answered, and something was found. */
const isRoutine = ({ status, providers }: SearchOutput): boolean =>
  status === "ok" && !providers.some(({ failure }) => failure);

function headline(output: SearchOutput): string {
  const { status, queries, count, totalUnique, offset = 0, intent, freshness_filter, window, cost } = output;
  if (output.mode === "extract-refs-only") return `# References: ${status}`;
  const range = offset > 0 && count > 0 ? `${offset + 1}-${offset + count}` : count;
  const found = count === totalUnique ? plural(count, "result") : `${range} of ${plural(totalUnique, "result")}`;
  const facts = [
    intent &&
      !(output.intent_inferred && isRoutine(output)) &&
      `intent ${intent}${output.intent_inferred ? " (inferred)" : ""}`,
    freshness_filter && `past ${PERIODS[freshness_filter].unit}`,
    window?.since && `since ${window.since.slice(0, 10)}`,
    window?.until && `until ${window.until.slice(0, 10)}`,
    output.planning_applied && "plan applied",
    output.cached && "cached (--no-cache asks again)",
    cost && costOf(cost),
  ];
  const numbered = queries.map((query, index) => `q${index + 1} "${inline(query, 200)}"`);
  return lines(
    `# Search ${status}: ${found}${queries.length === 1 ? ` for "${inline(queries[0] ?? "", 200)}"` : ""}`,
    queries.length > 1 && !output.groups && `Queries: ${numbered.join(", ")}`,
    facts.filter(Boolean).join(" · "),
  );
}

function groupBy(
  rows: readonly ProviderReport[],
  keyOf: (row: ProviderReport) => string,
): [ProviderReport, ...ProviderReport[]][] {
  const groups = new Map<string, [ProviderReport, ...ProviderReport[]]>();
  for (const row of rows) {
    const group = groups.get(keyOf(row));
    if (group) group.push(row);
    else groups.set(keyOf(row), [row]);
  }
  return [...groups.values()];
}

function sourceLines({ providers, queries, cached, failure: overall }: SearchOutput): string {
  const answered = groupBy(
    providers.filter(({ failure }) => !failure),
    ({ source }) => source,
  ).map((rows) => {
    const isCached = !cached && rows.every((row) => row.cached);
    return `${rows[0].source} ${rows.reduce((sum, { count }) => sum + count, 0)}${isCached ? " (cached)" : ""}`;
  });
  const hinted = new Set(["", overall?.hint]);
  const failed = groupBy(providers, ({ source, failure }) => `${source} ${failure?.kind}`).map((rows) => {
    const [{ source, status, failure }] = rows;
    if (!failure || failure.message === overall?.message) return undefined;
    const some =
      rows.length < queries.length ? ` on ${rows.map(({ queryIndex }) => `q${queryIndex + 1}`).join(", ")}` : "";
    const hint = hinted.has(failure.hint) ? "" : ` ${inline(failure.hint)}`;
    hinted.add(failure.hint);
    return `- ${source} ${status}${some} (${failure.kind}): ${inline(failure.message).replace(/\.$/, "")}.${hint}`;
  });
  return lines(answered.length > 0 && `Hits: ${answered.join(", ")}`, ...failed);
}

function tally(counts: Readonly<Record<string, number | undefined>> = {}): string {
  return Object.entries(counts)
    .flatMap(([what, count]) => (count ? [`${count} ${count === 1 ? what.replace(/s$/, "") : what}`] : []))
    .join(", ")
    .replaceAll("_", " ");
}

function siftingLine(output: SearchOutput): string {
  const { duplicates, reposts, dropped, sunk } = output.counts ?? {};
  const parts = {
    Merged: !isRoutine(output) && tally({ duplicates, reposts }),
    Dropped: tally(dropped),
    "Ranked last": tally(sunk),
  };
  return Object.entries(parts)
    .flatMap(([label, text]) => (text ? [`${label}: ${text}.`] : []))
    .join(" ");
}

function omissionLine({ omitted, next, search_id }: SearchOutput, spell: SpellCall): string | undefined {
  if (!omitted) return undefined;
  const rest = search_id
    ? `Whole: ${spell(["search", "--search-id", search_id, "--format", "json"])}`
    : "It could not be stored; search again with a larger --budget.";
  return `Left out: ${tally(omitted)}. ${next ? `Next: ${spell(next)}` : rest}`;
}

function followUpLine({ search_id: id, results, match }: SearchOutput, spell: SpellCall): string | undefined {
  const isRead = results.some(({ read }) => read?.document_id);
  return id && isRead && !match
    ? `Ask these pages more, free: ${spell(["search", "--search-id", id, "QUESTION", "--format", "markdown"])}`
    : undefined;
}

/** The top of the page: the status, who answered, and what was left out. */
export function renderAccount(output: SearchOutput, spell: SpellCall): string {
  return lines(
    headline(output),
    output.match ? matchWarning(output.match) : missingLine(output.missing_names),
    output.failure && renderFailure(output.failure),
    !isRoutine(output) && sourceLines(output),
    ...(output.warnings ?? []).map((warning) => `Note: ${inline(warning)}`),
    renderRerank(output.rerank),
    siftingLine(output),
    omissionLine(output, spell),
    followUpLine(output, spell),
  );
}
