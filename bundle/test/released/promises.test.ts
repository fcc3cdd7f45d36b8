// 0.2.0/promises.json lists what the user docs of that release name. Nothing here writes it: a failure means that the
// code must change, or that the changelog needs an upgrade step and the line may go.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { SOURCES } from "../../../search-layer/src/index.ts";
import { parseArguments } from "../../../shared/cli/arguments.ts";
import { flagsOf } from "../../../shared/cli/flags.ts";
import { flagHelp } from "../../../shared/cli/help.ts";
import { CommonInput } from "../../../shared/cli/run-cli.ts";
import { FailureInfo } from "../../../shared/failure.ts";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { sandbox } from "../../../shared/test/harness.ts";
import { entryNamed } from "../../config/names.ts";
import { COMMANDS } from "../../docs/pages.ts";
import * as library from "../../index.ts";
import { toolsOf } from "../../mcp/tools.ts";
import { mcpClient } from "../world.ts";
import { fieldsOf } from "./fields.ts";

const promised = JSON.parse(readFileSync(new URL("0.2.0/promises.json", import.meta.url), "utf8"));
const lost = (before: string[], today: string[]) => before.filter((name) => !today.includes(name));

/** What the reference's `--cache, --no-cache`, `--mode fast|deep`, `--queries Q...` or `--source A,...` lets one type, and its value. */
function usesOf(syntax: string): [string[], unknown[]][] {
  const [, flag, value, list] = /^([\w-]+)(?: (.*?)(,?\.\.\.)?$)?/.exec(syntax);
  if (!value) return syntax.split(", ").map((spelling, n) => [[spelling], [n === 0]]);
  return value.split("|").map((choice) => {
    const word = choice === "N" ? "1" : choice;
    const meant = choice === "N" || /^(?:true|false)$/.test(word) ? JSON.parse(word) : word;
    if (!list) return [[flag, word], [meant]];
    return [
      [flag, ...(list === "..." ? [word, word] : [`${word},${word}`])],
      [meant, meant],
    ];
  });
}

test.each(Object.entries<any>(promised.commands))("%s keeps its script, flags, defaults and fields", (name, old) => {
  const today = COMMANDS.find((operation) => operation.name === name);
  expect(existsSync(join(INSTALL_ROOT, old.script))).toBe(true);
  expect(today.positionals.slice(0, old.positionals.length)).toEqual(old.positionals);
  const flags = [...flagsOf(today.input), ...flagsOf(CommonInput)];
  for (const [syntax, fallback] of Object.entries({ ...promised.common, ...old.flags })) {
    for (const [argv, values] of usesOf(syntax)) {
      const [[field, value]] = Object.entries(parseArguments(argv, flags, []));
      const flag = flags.find((known) => known.field === field);
      expect([value].flat(), syntax).toEqual(values);
      if (flag.choices && syntax.includes("|")) expect(flag.choices, syntax).toContain(values[0]);
      if (fallback && flag.fallback !== undefined) expect(flagHelp(flag), syntax).toContain(`(default ${fallback})`);
    }
  }
  expect(lost(old.fields, fieldsOf(z.toJSONSchema(today.output)))).toEqual([]);
});

test("the MCP server keeps its tools and their arguments", async () => {
  expect(
    lost(
      promised.tools.default,
      toolsOf("default").map(({ name }) => name),
    ),
  ).toEqual([]);
  const { client } = await mcpClient(sandbox(), "--profile", "full");
  const { tools } = await client.listTools();
  const argumentsOf = (name) => Object.keys(tools.find((tool) => tool.name === name).inputSchema.properties ?? {});
  for (const [name, fields] of Object.entries<any>(promised.tools.full))
    expect(lost(fields, argumentsOf(name)), name).toEqual([]);
});

test("the library's functions, the sources, the settings and the kinds of failure keep their names", () => {
  expect(lost(promised.library, Object.keys(library))).toEqual([]);
  expect(
    lost(
      promised.sources,
      SOURCES.map(({ id }) => id),
    ),
  ).toEqual([]);
  for (const name of promised.settings) expect(() => entryNamed(name)).not.toThrow();
  expect(promised.failures.filter((kind) => !FailureInfo.shape.kind.safeParse(kind).success)).toEqual([]);
});
