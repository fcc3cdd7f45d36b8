import { helpRow, PROGRAM } from "../shared/cli/help.ts";
import type { Terminal } from "../shared/cli/run-cli.ts";
import { inline } from "../shared/output/markdown.ts";
import { closest } from "../shared/text/suggest.ts";
import { VERSION } from "../shared/version.ts";
// Written by `npm run docs`, so that this command loads none of the others.
import SUMMARIES from "./summaries.json" with { type: "json" };

const HELP = [
  "Web research for agents: one call brings the evidence, within a budget.",
  `\nUsage: ${PROGRAM} COMMAND [flags]\n`,
  ...Object.entries(SUMMARIES).map(([name, summary]) => helpRow(name, summary)),
  "\nExamples:",
  `  ${PROGRAM} search "Bun vs Deno" --read 3`,
  `  ${PROGRAM} thread https://github.com/OWNER/REPO/issues/7 --follow`,
  `  ${PROGRAM} extract https://example.org/report.pdf --query "net income"`,
  "\nAdd --help to a command for its flags.\n",
].join("\n");

/** Answers a command line that names no command. Returns the exit code. */
export function overview({ argv: [word], stdout, stderr }: Pick<Terminal, "argv" | "stdout" | "stderr">): number {
  if (word === "--version" || word === "-v") stdout.write(`${VERSION}\n`);
  else if (word === "--help" || word === "-h" || word === "help") stdout.write(HELP);
  else {
    const meant = word && closest(word, Object.keys(SUMMARIES));
    const advice = meant ? `Did you mean ${meant}?` : "Run with --help for the commands.";
    stderr.write(word === undefined ? HELP : `Unknown command "${inline(word, 60)}". ${advice}\n`);
    return 2;
  }
  return 0;
}
