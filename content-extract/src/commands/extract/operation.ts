import type { Context } from "../../../../shared/context.ts";
import { within } from "../../../../shared/deadline.ts";
import { defineOperation } from "../../../../shared/operation.ts";
import type { View } from "../../../../shared/output/view.ts";
import { type Compared, compareFile, compareUrl } from "../../reading/baselines.ts";
import { type Reading, readUrl, withoutLogin } from "../../reading/read-url.ts";
import { namedSnapshot } from "../../reading/snapshots.ts";
import { answer } from "./answer.ts";
import { answerAll, loadBatch, pileOf, readingOf } from "./batch.ts";
import { failedFrame } from "./frame.ts";
import { checkInput, ExtractInput, readOptionsOf } from "./input.ts";
import { ExtractOutput } from "./output.ts";
import { parsePages } from "./places.ts";
import { renderExtract } from "./render.ts";

export const URLS_AT_ONCE = 6;

async function namesCollection(ctx: Context, { file = [], history }: ExtractInput): Promise<boolean> {
  const [first, ...others] = [file].flat();
  if (first === undefined || others.length > 0) return first !== undefined || history === true;
  return (await import("../../collections/glob.ts")).namesSeveral(ctx, first);
}

async function read(
  ctx: Context,
  input: ExtractInput,
  view: View<ExtractOutput>,
): Promise<Reading | Compared | Reading[]> {
  const { url: urls = [] } = input;
  const [file] = [input.file ?? []].flat();
  const ids = [...new Set([input.document_id ?? []].flat())];
  if (ids.length > 1 || (input.diff && ids.length > 0)) {
    const readings = ids.map((id) => readingOf(ctx, { source: id, id, attempts: [] }));
    const [older, newer = older] = readings;
    if (!input.diff || !older || !newer) return readings;
    return older.failure ? older : newer.failure ? newer : { ...newer, comparison: { older: older.snapshot } };
  }
  const [id] = ids;
  const options = readOptionsOf(input);
  if (id) {
    const snapshot = namedSnapshot(ctx, id);
    return snapshot ? { snapshot, attempts: [], stored: true, cached: true } : loadBatch(ctx, view, id);
  }
  if (file && input.diff) return compareFile(ctx, file, options);
  if (file) return (await import("../../reading/read-file.ts")).readFile(ctx, file, options);
  const readOne = (url: string): Promise<Reading> => (input.diff ? compareUrl : readUrl)(ctx, url, options);
  if (urls.length === 1 && urls[0] !== undefined) return readOne(urls[0]);
  const { default: pMap } = await import("p-map");
  return pMap(new Set(urls), readOne, { concurrency: URLS_AT_ONCE });
}

async function answerFrom(
  ctx: Context,
  readings: Reading | Reading[],
  input: ExtractInput,
  view: View<ExtractOutput>,
): Promise<ExtractOutput> {
  if (!Array.isArray(readings)) return answer(ctx, readings, input, view, view.budget);
  const isOneAnswer = input.grep || (input.query && !input.section && !input.pages);
  if (!isOneAnswer) return answerAll(ctx, readings, input, view);
  return (await import("./together.ts")).answerTogether(ctx, pileOf(readings, input), input, view);
}

export const extract = defineOperation({
  name: "extract",
  summary: "Read web pages, PDFs and files as Markdown, whole or only the parts that answer a question",
  effect: "read",
  input: ExtractInput,
  positionals: ["url"],
  examples: [
    "https://example.org/article",
    'https://example.org/report.pdf --query "warranty period" --query "months of cover"',
    'https://example.org/flags --grep "^#+ .*deprecated"',
    "https://example.org/pricing --diff",
    '--file contracts --query "notice period"',
    '--history --query "rate limit"',
    '--file sales.xlsx --sql "SELECT region, sum(units) FROM t1 GROUP BY region"',
    "--file report.pdf --outline",
    "--file report.pdf --pages 143-145",
    "--file report.pdf --pages 6 --picture",
    'https://example.org/article --find "the exact words"',
  ],
  output: ExtractOutput,
  oneLine: true,
  async run(input, ctx, view) {
    checkInput(input);
    if (input.pages) parsePages(input.pages);
    if (input.grep) (await import("../../reading/quote/grep.ts")).compilePattern(input.grep);
    if (await namesCollection(ctx, input))
      return (await import("./from-collection.ts")).extractFromCollection(ctx, input, view);
    if (input.picture) return (await import("./pictures.ts")).showPictures(ctx, input, view);
    const readings = await read(ctx, input, view);
    const answering = (bounded: Context): Promise<ExtractOutput> => answerFrom(bounded, readings, input, view);
    return input.timeout ? within(ctx, input.timeout * 1000, answering) : answering(ctx);
  },
  render: renderExtract,
  failureFields(failure, { url, file }) {
    const [named = ""] = [url ?? file].flat();
    return failedFrame({ source: withoutLogin(String(named)).slice(0, 200), attempts: [], failure });
  },
});
