import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { Extraction } from "../../content-extract/src/commands/extract/output.ts";
import { extract } from "../../content-extract/src/index.ts";
import { runCli } from "../../shared/cli/run-cli.ts";

const Whole = z.object({ document_id: z.string(), markdown: z.string() });
export type Stored = z.infer<typeof Whole>;

/** The `extract` command, from its arguments to what it prints. */
export interface Command {
  /** Reads a file, or writes one with this content first. */
  read(name: string, content?: string | Uint8Array): Promise<Stored>;
  markdown(document: Stored, queries: readonly string[], ...flags: string[]): Promise<string>;
  json(document: Stored, queries: readonly string[], ...flags: string[]): Promise<Extraction & { printed: string }>;
}

export function commandIn(home: string, settings: Record<string, string | undefined> = {}): Command {
  const env = { HOME: home, SEARCH_SKILLS_HOME: home, SEARCH_SKILLS_OFFLINE: "1", ...settings };
  const run = async (...argv: string[]): Promise<string> => {
    const printed: string[] = [];
    const stdout = { write: (text: string) => printed.push(text) };
    await runCli(extract, { argv, env, cwd: home, stdout, stderr: process.stderr });
    const text = printed.join("");
    // Our own order must not pass for the reranker's.
    if (/"rerank":\{"status":"failed"|^Not reranked/m.test(text)) throw new Error(text.slice(0, 2000));
    return text;
  };
  const ask = ({ document_id }: Stored, queries: readonly string[], flags: string[]): Promise<string> =>
    run("--document-id", document_id, ...queries.map((query) => `--query=${query}`), ...flags);
  return {
    async read(name, content) {
      if (content !== undefined) writeFileSync(join(home, name), content);
      return Whole.parse(JSON.parse(await run("--file", name, "--max-chars", "0", "--ocr", "off")));
    },
    markdown: (document, queries, ...flags) => ask(document, queries, ["--format", "markdown", ...flags]),
    async json(document, queries, ...flags) {
      const printed = await ask(document, queries, flags);
      return { ...Extraction.parse(JSON.parse(printed)), printed };
    },
  };
}

/** Whether the output opens with a warning about the question's words. */
export const isWarned = (markdown: string): boolean => /^(?:Nowhere in|No word of)/.test(markdown);
