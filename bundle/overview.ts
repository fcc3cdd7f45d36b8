import { helpRow } from "../shared/cli/help.ts";
import type { Terminal } from "../shared/cli/run-cli.ts";
import type { Operation } from "../shared/operation.ts";
import { inline } from "../shared/output/markdown.ts";
import { closest } from "../shared/text/suggest.ts";
import { VERSION } from "../shared/version.ts";
import { OPERATIONS } from "./catalog.ts";
import { mcp } from "./mcp/operation.ts";

export const COMMANDS: readonly Operation[] = [...Object.values(OPERATIONS), mcp];

const HELP = [
  "Web research for agents: one call brings the evidence, within a budget.",
  "\nUsage: search-skills COMMAND [flags]\n",
  ...COMMANDS.map(({ name, summary }) => helpRow(name, summary)),
  "\nExamples:",
  '  search-skills search "Bun vs Deno" --read 3',
  "  search-skills thread https://github.com/OWNER/REPO/issues/7 --follow",
  '  search-skills extract https://example.org/report.pdf --query "net income"',
  "\n`search-skills COMMAND --help` lists a command's flags.\n",
].join("\n");

/** Answers a command line that names no command. Returns the exit code. */
export function overview({ argv: [word], stdout, stderr }: Pick<Terminal, "argv" | "stdout" | "stderr">): number {
  if (word === "--version" || word === "-v") stdout.write(`${VERSION}\n`);
  else if (word === "--help" || word === "-h" || word === "help") stdout.write(HELP);
  else {
    const meant =
      word &&
      closest(
        word,
        COMMANDS.map(({ name }) => name),
      );
    const advice = meant ? `Did you mean ${meant}?` : "Run with --help for the commands.";
    stderr.write(word === undefined ? HELP : `Unknown command "${inline(word, 60)}". ${advice}\n`);
    return 2;
  }
  return 0;
}
