import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { CORPUS, readCorpus } from "../corpus.ts";

const Question = z.object({ collection: z.string(), query: z.string(), documents: z.array(z.string()) });
export type Question = z.infer<typeof Question>;

export interface QuestionSet {
  name: string;
  /** Holds a folder of Markdown files for each collection. */
  folder: string;
  questions: Question[];
}

/** Every set in the corpus, which may be a folder or a .tar.xz of one. */
export function questionSets(scratch: string): QuestionSet[] {
  const parent = join(CORPUS, "collections");
  return readdirSync(parent).flatMap((entry) => {
    const name = entry.replace(/\.tar\.xz$/, "");
    if (name !== entry) execFileSync("tar", ["-xJf", join(parent, entry), "-C", scratch]);
    const folder = join(name === entry ? parent : scratch, name);
    const list = join(folder, "questions.jsonl");
    return existsSync(list) ? [{ name, folder, questions: readCorpus(list, Question) }] : [];
  });
}

export function textsIn(folder: string): { name: string; text: string }[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith(".md"))
    .map((name) => ({ name, text: readFileSync(join(folder, name), "utf8") }));
}
