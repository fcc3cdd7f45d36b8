import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { INSTALL_ROOT } from "../../shared/install-root.ts";
import { VERSION } from "../../shared/version.ts";
import { SKILLS } from "../install/hosts.ts";
import { examplesOf, expectExamplesToAnswer, skillText } from "./skill-examples.ts";

describe.each(SKILLS)("%s/SKILL.md", (skill) => {
  const text = skillText(skill);

  test("follows the Agent Skills specification, and stays near 100 lines", () => {
    const [, front] = text.split(/^---$/m);
    const { name, description, compatibility = "", ...rest } = parse(front);
    expect(name).toBe(skill);
    expect(description.length).toBeLessThanOrEqual(1024);
    expect(compatibility.length).toBeLessThanOrEqual(500);
    expect(["license", "metadata", "allowed-tools"]).toEqual(expect.arrayContaining(Object.keys(rest)));
    // A gate on a key would hide the skill from users who keep theirs in search.json.
    expect(rest.metadata.openclaw.requires).toEqual({ bins: ["node"] });
    expect(front).not.toMatch(/: [[{]/);
    // Claude Code replaces $1 and its like.
    expect(text).not.toMatch(/\$\d/);
    expect(text.split("\n").length).toBeLessThanOrEqual(115);
    for (const [path] of text.matchAll(/references\/[\w.-]+\w/g))
      expect(existsSync(join(INSTALL_ROOT, skill, path)), path).toBe(true);
  });

  test("has examples that run", async () => {
    await expectExamplesToAnswer(
      skill,
      examplesOf(skill).filter(([command]) => command !== "browser"),
    );
  }, 240_000);
});

test("the plugin names the four skills and this version, and the marketplace names the plugin", () => {
  const manifest = (name) => JSON.parse(readFileSync(join(INSTALL_ROOT, ".claude-plugin", name), "utf8"));
  const plugin = manifest("plugin.json");
  expect(plugin).toMatchObject({ version: VERSION, skills: SKILLS.map((skill) => `./${skill}`) });
  expect(manifest("marketplace.json").plugins).toMatchObject([{ name: plugin.name, source: "./" }]);
});
