import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeTree } from "../../search-layer/test/docs/tree.ts";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { CHAIN } from "../../shared/test/fakes/github-samples.ts";
import { longReport } from "../../shared/test/fakes/pdf.ts";
import { cli, run } from "../../shared/test/harness.ts";
import { COMMANDS } from "../docs/pages.ts";
import { world } from "./world.ts";

export const skillText = (skill: string) => readFileSync(join(INSTALL_ROOT, skill, "SKILL.md"), "utf8");

/** The arguments of each example, as a shell would split them. */
export function examplesOf(skill: string): string[][] {
  const references = skillText(skill).match(/references\/[\w-]+\.md/g) ?? [];
  const texts = [...new Set(references)].map((path) => readFileSync(join(INSTALL_ROOT, skill, path), "utf8"));
  const commands = [skillText(skill), ...texts].join("\n").matchAll(/^node "\{baseDir\}\/run\.mjs" (.*)$/gm);
  return [...commands].map(([, line]) =>
    [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((word) => word[1] ?? word[2] ?? word[3]),
  );
}

/**
 * Runs examples as written, except that the addresses to fetch become those of the loopback world.
 * Given the folder that holds the skills, each runs as a process through the skill's run.mjs.
 */
export async function expectExamplesToAnswer(skill: string, examples: string[][], extraEnv = {}, root?: string) {
  const { env, urls } = await world();
  writeFileSync(join(env.HOME, "report.pdf"), longReport(20));
  writeFileSync(join(env.HOME, "report.md"), `The warranty lasts 87 months (${urls.manual}).`);
  writeFileSync(join(env.HOME, "sales.csv"), "region,amount\nNorth,12\nSouth,30\n");
  writeTree(env.HOME, {
    "contracts/lease.md": "The notice period is three months.",
    "app/package.json": '{"dependencies":{"fastify":"5"}}',
    "app/node_modules/fastify/package.json": '{"name":"fastify","version":"5.0.0"}',
    "app/node_modules/fastify/README.md": "Set trustProxy behind a load balancer.",
  });
  const places = {
    "https://example.org": urls.docs,
    "https://example.org/docs": urls.docs,
    "https://example.org/article": urls.article,
    "https://example.org/report.pdf": urls.manual,
    "https://github.com/acme/app/issues/7": CHAIN.start,
  };
  expect(examples.length).toBeGreaterThan(0);
  for (const example of examples) {
    const args = skill === "mineru-extract" ? example : example.map((word) => places[word] ?? word);
    const { code, stdout, stderr } = await (root
      ? run(args, { ...env, ...extraEnv }, { entry: join(root, skill, "run.mjs") })
      : cli(
          COMMANDS.find(({ name }) => name === args[0]),
          [...args.slice(1), "--format", "markdown"],
          { ...env, ...extraEnv },
        ));
    expect(code, `${example.join(" ")}\n${stdout}${stderr}`).toBe(0);
    expect(stdout).not.toContain("Cut at the budget");
  }
}
