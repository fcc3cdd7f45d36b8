// The files in 0.1.0/ were taken from that release. Nothing here writes them: a failure means that the code must change.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { parseArguments } from "../../../shared/cli/arguments.ts";
import { flagsOf } from "../../../shared/cli/flags.ts";
import { CommonInput } from "../../../shared/cli/run-cli.ts";
import { INSTALL_ROOT } from "../../../shared/install-root.ts";
import { digest } from "../../../shared/state/digest.ts";
import { sandbox } from "../../../shared/test/harness.ts";
import { OPERATIONS } from "../../catalog.ts";
import { SCRIPTS } from "../../launcher/scripts.cjs";
import { mcp } from "../../mcp/operation.ts";
import { toolsOf } from "../../mcp/tools.ts";
import { mcpClient } from "../world.ts";
import { schemaBreaks } from "./schema-breaks.ts";

const HERE = join(INSTALL_ROOT, "bundle/test/released");
const frozen = (name) => readFileSync(join(HERE, "0.1.0", name), "utf8");
const released = JSON.parse(frozen("interface.json"));

test("the record of the release is untouched", () => {
  expect(digest(frozen("interface.json") + frozen("library.d.mts"))).toBe("0768e57034aa53b604046281");
});

/** Every way to type a released flag, with the value that it gave. */
function usesOf({ name, type, list, takesBoolean, choices }) {
  const [word, value] = type === "number" ? ["1", 1] : Array(2).fill(choices?.[0] ?? "a");
  return [name].flatMap((spelling) => {
    const flag = `--${spelling}`;
    if (type === "boolean")
      return [[[flag], true], [[`--no-${spelling}`], false], ...(takesBoolean ? [[[flag, "false"], false]] : [])];
    const twice = { spaced: [word, word], comma: [`${word},${word}`], repeated: [word, flag, word] }[list];
    return [
      [[flag, word], value],
      ...(twice
        ? [
            [
              [flag, ...twice],
              [value, value],
            ],
          ]
        : []),
    ];
  });
}

test.each(Object.entries<any>(released.commands))("%s keeps its flags, input and output", (name, old) => {
  const today = [...Object.values(OPERATIONS), mcp].find((operation) => operation.name === name);
  expect(SCRIPTS).toHaveProperty([name]);
  expect(today.positionals.slice(0, old.positionals.length)).toEqual(old.positionals);
  const flags = [...flagsOf(today.input), ...flagsOf(CommonInput)];
  for (const flag of [...old.flags, ...released.common.flags]) {
    for (const [argv, value] of usesOf(flag)) {
      expect([parseArguments(argv, flags, [])[flag.field]].flat(), argv.join(" ")).toEqual([value].flat());
    }
  }
  expect([
    ...schemaBreaks("input", released.common.input, z.toJSONSchema(CommonInput, { io: "input" }), "common"),
    ...schemaBreaks("input", old.input, z.toJSONSchema(today.input, { io: "input" }), "input"),
    ...schemaBreaks("output", old.output, z.toJSONSchema(today.output), "output"),
  ]).toEqual([]);
});

/** A tool may list a text as a list of texts, for clients that refuse a choice of types, if it still takes the text. */
function asAccepted(schema, tool) {
  const { input } = toolsOf("full").find(({ name }) => name === tool).operation;
  const whole: any = z.toJSONSchema(input, { io: "input" });
  const fields = Object.entries<any>(schema.properties).map(([name, shown]) => [
    name,
    whole.properties[name]?.anyOf && !shown.anyOf ? whole.properties[name] : shown,
  ]);
  return { ...schema, properties: Object.fromEntries(fields) };
}

test.each(["default", "full"])("the %s MCP profile keeps its tools", async (profile) => {
  const { client } = await mcpClient(sandbox(), "--profile", profile);
  const { tools } = await client.listTools();
  const breaks = Object.entries<any>(released.mcp[profile]).flatMap(([name, old]) => {
    const today = tools.find((tool) => tool.name === name);
    if (!today) return [`${name} is gone`];
    return [
      ...schemaBreaks("input", old.input, asAccepted(today.inputSchema, name), name),
      ...schemaBreaks("output", old.output, today.outputSchema, `${name}'s output`),
      ...(old.readOnly && !today.annotations.readOnlyHint ? [`${name} is no longer read-only`] : []),
    ];
  });
  expect(breaks).toEqual([]);
});

test("the library keeps its functions and types", async () => {
  const compiler = join(INSTALL_ROOT, "node_modules/typescript/bin/tsc");
  const compiled = await promisify(execFile)(process.execPath, [compiler, "--project", HERE]).catch((error) => error);
  expect([compiled.stdout, compiled.code]).toEqual(["", undefined]);
});

const text = { type: "string" };
const record = (properties, ...required) => ({ type: "object", properties, required });

test.each([
  ["input", text, { anyOf: [text, { type: "array", items: text }] }, []],
  ["output", record({ a: { enum: ["x"] } }), record({ a: { enum: ["x", "y"] }, b: text }, "b"), []],
  ["input", text, { type: "array", items: text }, ["v is no longer string"]],
  ["input", record({}), record({ a: text }, "a"), ["v.a is now required"]],
  ["input", { type: "integer", maximum: 9 }, { type: "integer", maximum: 8 }, ["v has a tighter maximum"]],
  ["input", { enum: ["x", "y"] }, { enum: ["x"] }, ["v lost y"]],
  ["output", record({ a: text }), record({}), ["v.a is gone"]],
  ["output", record({ a: text }, "a"), record({ a: text }), ["v.a is now optional"]],
  ["output", text, { type: ["string", "null"] }, ["v may now be null"]],
] as const)("as %s, %j becoming %j breaks %j", (side, old, today, breaks) => {
  expect(schemaBreaks(side, old, today, "v")).toEqual(breaks);
});
