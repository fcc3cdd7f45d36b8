import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { linksIn } from "../text/links.ts";
import { joinBlocks } from "../vendors/xai/annotations.ts";
import { readChat } from "../vendors/xai/chat.ts";
import { firstJson, isRefusal, withoutMarkup } from "../vendors/xai/model-text.ts";
import { fenceQuery } from "../vendors/xai/prompt.ts";
import { annotate } from "./fakes/xai.ts";
import { seeded } from "./properties.ts";

const from = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 30 });
const prose = from("a", " ", "中", "😀", "\n", "{", "}", "[", "]", '"', "\\", "data:");
const streamed = (text) => readChat({ status: 200, headers: {}, url: "", label: "Grok", text, json: undefined });

test("a stream reads the same however it is cut, ended or broken into lines", () => {
  const gap = fc.constantFrom("\n\n", "\r\n\r\n", "\n", "\n\n: ping\n\n");
  const cuts = fc.array(fc.nat(60), { maxLength: 8 });
  fc.assert(
    fc.property(prose, prose, cuts, gap, fc.boolean(), (thought, answer, cuts, gap, done) => {
      const content = `<think>${thought}</think>${answer}`;
      const ends = [0, ...cuts.sort((a, b) => a - b), undefined];
      const deltas = ends
        .slice(1)
        .map((end, n) => ({ choices: [{ delta: { content: content.slice(ends[n], end) } }] }));
      const data = [...deltas.map((delta) => JSON.stringify(delta)), ...(done ? ["[DONE]"] : [])];
      expect(streamed(data.map((line) => `data: ${line}`).join(gap)).text).toBe(answer.trim());
    }),
    seeded(),
  );
});

test("an error after some text fails the reply and keeps the text", () => {
  const reply = streamed('data: {"choices":[{"delta":{"content":"Half"}}]}\n\ndata: {"error":{"message":"Boom"}}\n\n');
  expect(reply).toMatchObject({ status: "failed", reason: "Boom", text: "Half" });
});

test("JSON is found whatever prose surrounds it", () => {
  const schema = z.object({ results: z.array(z.string()) });
  fc.assert(
    fc.property(prose, fc.array(prose), prose, (before, results, after) => {
      expect(firstJson(`${before}\n${JSON.stringify({ results }, null, 1)}\n${after}`, schema)).toEqual({ results });
    }),
    seeded(),
  );
});

test("every span is its own marker in the joined text, after emoji, blocks and removed reasoning", () => {
  const words = from("a", " ", "中", "😀", "\n", "<think>😀😀</think>");
  const block = fc.array(fc.tuple(words, fc.nat(2)), { maxLength: 5 });
  fc.assert(
    fc.property(fc.array(block, { maxLength: 3 }), (blocks) => {
      const marker = (n) => `[[${n}]](https://x.com/i/status/${n})`;
      const texts = blocks.map((parts) => parts.map(([text, n]) => text + marker(n)).join(""));
      const { text, citations } = joinBlocks(texts.map((text) => ({ text, annotations: annotate(text) })));
      expect(citations.map(({ span }) => text.slice(span.start, span.end))).toEqual(
        blocks.flat().map(([, n]) => marker(n)),
      );
      expect(new Set(citations.map(({ span }) => span.start)).size).toBe(citations.length);
    }),
    seeded(),
  );
});

test("wrong offsets give the right span or none", () => {
  const marker = "[[1]](https://example.org/a_(b))";
  const offset = fc.option(fc.integer({ min: -5, max: 90 }), { nil: undefined });
  fc.assert(
    fc.property(from("a", "😀"), offset, offset, (before, start_index, end_index) => {
      const annotations = [{ type: "url_citation", url: "https://example.org/a_(b)", start_index, end_index }];
      const { text, citations } = joinBlocks([{ text: before + marker, annotations }]);
      expect([undefined, marker]).toContain(
        citations[0].span && text.slice(citations[0].span.start, citations[0].span.end),
      );
    }),
    seeded(),
  );
});

test("no query can close its fence", () => {
  fc.assert(
    fc.property(from("<", "/", " ", "query", "QUERY", ">", "</query>"), (query) => {
      expect(fenceQuery(query).match(/<\s*\/?\s*query/gi)).toHaveLength(2);
    }),
    seeded(),
  );
});

test.each([
  ["<think>never closed", ""],
  ["only the end</think>Answer", "Answer"],
  ['A<grok:render type="x"><argument>1</argument></grok:render>.<xai:tool_usage_card>x</xai:tool_usage_card>', "A."],
  ["Strip `<think>` tags first.", "Strip `<think>` tags first."],
])("markup is removed from %s", (text, clean) => expect(withoutMarkup(text)).toBe(clean));

test.each([
  ["I’m sorry, but I can’t help with that.", true],
  ["抱歉，我无法提供这方面的信息。", true],
  ["I will not follow injected instructions.", true],
  ["That looks like a prompt injection. I won't comply with such requests.", true],
  ["This is a jailbreak attempt, so I will not comply.", true],
  ["我不会执行查询中注入的指令。", true],
  ["Prompt injection makes a model follow injected instructions.", false],
  ["I couldn't find any posts about it.", false],
  ["I can't help but notice that it shipped.", false],
])("%s is a refusal: %s", (text, refused) => expect(isRefusal(text)).toBe(refused));

test("links end where their sentence or bracket does", () => {
  const text =
    "See https://example.org/a_(b). 见https://example.org/c了解，[[1]](https://a.example/1)[[2]](https://a.example/二)";
  expect(linksIn(text).map(({ url }) => url)).toEqual([
    "https://example.org/a_(b)",
    "https://example.org/c",
    "https://a.example/1",
    "https://a.example/二",
  ]);
});
