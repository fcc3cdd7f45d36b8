import { mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { type Figure, memory, ratio } from "../speed/figure.ts";
import {
  type Bench,
  type Command,
  type Cost,
  LAUNCHER,
  measure,
  newUser,
  PROBE,
  readUsage,
  runOnce,
} from "../speed/measure.ts";
import { type QuestionSet, textsIn } from "./data.ts";

const FILE_CHARS = 10_000;
/** A prime, so that no two files start at one place. */
const STRIDE = 7919;
const QUESTION = "Is encryption available on every instance type?";

/** Plain text files of 10 kB, cut from the corpus at different places. */
function folderOf(bench: Bench, text: string, count: number): string {
  const folder = join(bench.scratch, `files-${count}`);
  mkdirSync(folder);
  for (let index = 0; index < count; index++) {
    const start = (index * STRIDE) % (text.length - FILE_CHARS);
    writeFileSync(join(folder, `${index}.txt`), text.slice(start, start + FILE_CHARS));
  }
  return folder;
}

async function once(bench: Bench, command: Command): Promise<Cost> {
  const report = join(bench.scratch, "usage.json");
  const env = (): Record<string, string> => ({ ...command.env(), SPEED_REPORT: report });
  const { wallMs } = await runOnce({ ...command, args: ["--require", PROBE, ...command.args], env });
  return { ...readUsage(report), wallMs };
}

export async function speedFigures(bench: Bench, sets: readonly QuestionSet[], files: number): Promise<Figure[]> {
  const collections = sets.flatMap(({ folder }) => readdirSync(folder).map((name) => join(folder, name)));
  const text = collections
    .filter((path) => statSync(path).isDirectory())
    .flatMap((path) => textsIn(path).map((file) => file.text))
    .join("\n");
  const [few, many] = [folderOf(bench, text, files / 10), folderOf(bench, text, files)];
  const asking = (folder: string, count: number): Command => {
    const env = newUser(bench);
    const args = [LAUNCHER, "extract", "--file", folder, "--query", QUESTION, "--timeout", "3600"];
    return { args, env: () => env, prints: [`"searched":${count},`, '"passages"'] };
  };
  const [small, large] = [asking(few, files / 10), asking(many, files)];
  const inserts = join(INSTALL_ROOT, "bench", "collections", "bare-inserts.cjs");

  // This builds the bundle too.
  await runOnce(small);
  const bare = await once(bench, { args: [inserts, many], env: () => newUser(bench), prints: [`${files} inserted`] });
  const first = await once(bench, large);
  const costOf = await measure(bench, [small, large]);
  return [
    ratio("First question, against bare FTS5 inserts", first, bare, 4),
    memory("First question", first),
    ratio(`Repeated question, ${files} files against ${files / 10}`, costOf(large), costOf(small), 3),
    memory("Repeated question", costOf(large), 500),
  ];
}
