// `npm run demo` runs the real commands against stand-ins on loopback. `npm run demo -- ARGS` runs one of your own there.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { shellWords } from "../../shared/cli/shell-words.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { CHAIN } from "../../shared/test/fakes/github-samples.ts";
import { REPORT_FACT } from "../../shared/test/fakes/pdf.ts";
import { UPGRADE } from "../../shared/test/fakes/release-samples.ts";
import { TALK } from "../world/talk.ts";
import { startWorld, type World } from "../world/world.ts";

function tour({ urls }: World): string[][] {
  return [
    ["search", "Widget vs Gadget", "--limit", "3"],
    ["search", "本周 Widget 发生了什么", "--freshness", "pw", "--read", "4", "--sort", "date"],
    ["thread", CHAIN.start, "--follow", "--have", "2.4.0"],
    ["releases", UPGRADE.repo, "--from", UPGRADE.from, "--package", UPGRADE.package],
    ["extract", urls.manual, "--query", REPORT_FACT.question],
    ["extract", TALK.url, "--query", TALK.question],
    ["map", urls.docs, "--instructions", "how are rate limits retried", "--read", "1"],
    ["plan", "Should we move from Gadget to Widget?"],
    ["answer", "What is new in Widget 2?"],
    ["x-search", "What do people say about Widget 2?"],
    ["parse-documents", "--file-sources", "https://example.org/scan.pdf", "--emit-markdown", "--poll-interval", "0.2"],
    ["doctor"],
  ];
}

const world = await startWorld();
const own = process.argv.slice(2);
console.log("SAMPLE DATA: the commands are real, but every service and page is a stand-in on this machine.");
for (const args of own.length > 0 ? [own] : tour(world)) {
  console.log(`\n${"─".repeat(100)}\n$ node run.mjs ${shellWords(args)}\n`);
  const [command = "", ...rest] = args;
  const argv = [join(INSTALL_ROOT, "run.mjs"), command, "--format", "markdown", ...rest];
  const [code] = await once(spawn(process.execPath, argv, { env: world.env, stdio: "inherit" }), "close");
  if (code !== 0) process.exitCode = 1;
}
await world.close();
