import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { gatherBody } from "../net/body.ts";

test.each([0, 1000, 9_000_000])("a body of %i bytes comes out whole, and no byte past its cap is kept", (size) => {
  const sent = randomBytes(size);
  const body = gatherBody(size + 1);
  for (let start = 0; start < size; start += 65_000) body.add(sent.subarray(start, start + 65_000));
  expect(body.add(Buffer.alloc(2))).toBe(false);
  expect(body.bytes().equals(sent)).toBe(true);
});
