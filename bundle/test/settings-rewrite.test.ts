import fc from "fast-check";
import { expect, test } from "vitest";
import { seeded } from "../../shared/test/properties.ts";
import { parseSavedJson } from "../../shared/text/saved-json.ts";
import { rewritten } from "../settings-rewrite.ts";

const read = (text) => parseSavedJson(text, "settings", "config");

test.each([
  ['{\r\n\t"a": 1 // one\r\n}\r\n', '{\r\n\t"a": 1, // one\r\n\t"z": [\r\n\t\t"x"\r\n\t]\r\n}\r\n'],
  ["{ a: 'b', } // end", `{ a: 'b', "z": ["x"], } // end`],
  ["{\n  // nothing yet\n}\n", '{\n  // nothing yet\n  "z": [\n    "x"\n  ]\n}\n'],
  ['```json\n{"a": 1}\n```\n', '```json\n{"a": 1, "z": ["x"]}\n```\n'],
])("an entry is added to %j in its layout, and taken out without a trace", async (before, after) => {
  const value: any = await read(before);
  expect(rewritten(before, { ...value, z: ["x"] })).toBe(after);
  expect(rewritten(after, value)).toBe(before);
});

test("any settings become any others, and the comments at their top level stay", async () => {
  const name = fc.constantFrom("a", "b", "c", "密钥");
  const leaf = fc.constantFrom(1, null, "x", "y", "C:\\a'b\"", "// not a comment");
  const record = (value) => fc.dictionary(name, value, { noNullPrototype: true });
  const settings = record(fc.oneof(leaf, fc.array(leaf, { maxLength: 3 }), record(leaf)));
  const gap = fc.constantFrom(" /* note */ ", " // note\n", "\r\n  // note\r\n  ");
  const property = fc.asyncProperty(settings, settings, gap, fc.boolean(), async (before, after, gap, endsInComma) => {
    const entries = Object.entries(before).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
    const text = `{${gap}${entries.join(`,${gap}`)}${endsInComma && entries.length > 0 ? "," : ""}${gap}}`;
    const edited = rewritten(text, after);
    expect([await read(edited), edited.split("note").length]).toEqual([after, text.split("note").length]);
  });
  await fc.assert(property, seeded());
});
