import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import markdownIt from "markdown-it";
import * as z from "zod/mini";
import { extract, map } from "../../content-extract/src/index.ts";
import { runCli } from "../../shared/cli/run-cli.ts";
import type { Operation } from "../../shared/operation.ts";
import { openDatabase } from "../../shared/sqlite.ts";
import { type Fake, html, respond, startFake, status } from "../../shared/test/fakes/server.ts";
import { STOP_WORDS } from "../../shared/text/stop-words.ts";
import { type Bench, newUser } from "../speed/measure.ts";
import { type Question, textsIn } from "./data.ts";

/** Gives the names of the documents for each question of one collection, best first. */
export type Method = (bench: Bench, folder: string, questions: readonly Question[]) => Promise<string[][]>;

const Printed = z.object({
  next: z.optional(z.array(z.string())),
  coverage: z.object({ searched: z.number(), known: z.number() }),
  results: z.array(z.object({ source_url: z.optional(z.string()), url: z.optional(z.string()) })),
});

async function ask(operation: Operation, argv: string[], env: ReturnType<typeof newUser>): Promise<string[]> {
  const printed: string[] = [];
  await runCli(operation, {
    argv,
    env,
    cwd: env.HOME,
    stdout: { write: (text) => printed.push(text) },
    stderr: { write() {} },
  });
  const { next, coverage, results } = Printed.parse(JSON.parse(printed.join("")));
  if (next && coverage.searched < coverage.known) return ask(operation, next.slice(1), env);
  return results.map(({ source_url, url }) => basename(source_url ?? url ?? "").replace(/\.html$/, ".md"));
}

async function inTurn(
  questions: readonly Question[],
  answer: (query: string) => Promise<string[]>,
): Promise<string[][]> {
  const answers: string[][] = [];
  for (const { query } of questions) answers.push(await answer(query));
  return answers;
}

const inPairs = (text: string): string =>
  text.replace(
    /[\u4e00-\u9fff]+/g,
    (run) => ` ${Array.from({ length: Math.max(1, run.length - 1) }, (_, at) => run.slice(at, at + 2)).join(" ")} `,
  );

/** A row for each file, with its first line as a title that counts five times. */
export const bareFts5: Method = async (_, folder, questions) => {
  const db = await openDatabase();
  db.exec("CREATE VIRTUAL TABLE t USING fts5(name UNINDEXED, title, body, tokenize = 'porter unicode61')");
  for (const { name, text } of textsIn(folder))
    db.run("INSERT INTO t VALUES (?, ?, ?)", [name, inPairs(text.split("\n", 1).join("")), inPairs(text)]);
  const answers = questions.map(({ query }) => {
    const words = new Set(inPairs(query.toLowerCase()).match(/[\p{L}\p{N}_]+/gu));
    const match = [...words].filter((word) => !STOP_WORDS.has(word)).map((word) => `"${word}"`);
    const rows = db.all(
      "SELECT name FROM t WHERE t MATCH ? ORDER BY bm25(t, 0, 5, 1) LIMIT 10",
      match.join(" OR ") || '""',
    );
    return rows.map(({ name }) => String(name));
  });
  db.close();
  return answers;
};

export const asFolder: Method = (bench, folder, questions) => {
  const env = newUser(bench);
  return inTurn(questions, (query) => ask(extract, ["--file", folder, `--query=${query}`], env));
};

/** The folder as a site with no sitemap and no search index. Its front page is index.md, the table of contents. */
function serve(folder: string): Promise<Fake> {
  const renderer = markdownIt({ html: true });
  const page = respond(({ path }) => {
    const file = join(folder, path === "/" ? "index.md" : basename(path).replace(/\.html$/, ".md"));
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return status(404);
    const content = renderer.render(readFileSync(file, "utf8")).replace(/(href="[^":]*)\.md\b/g, "$1.html");
    return html(`<title>${/<h1>([^<]*)/.exec(content)?.[1] ?? ""}</title><main>${content}</main>`);
  });
  return startFake({ "*": page });
}

/** Without --whole, each question is the first that its user asks of the site. */
export const asSite =
  (isWhole: boolean): Method =>
  async (bench, folder, questions) => {
    const [site, env] = [await serve(folder), newUser(bench)];
    const argv = [site.url, "--read", "3", "--timeout", "150", ...(isWhole ? ["--whole"] : [])];
    return inTurn(questions, (query) =>
      ask(map, [...argv, `--instructions=${query}`], isWhole ? env : newUser(bench)),
    ).finally(site.close);
  };
