import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makePdf } from "../../shared/test/fakes/pdf.ts";
import { context } from "../../shared/test/harness.ts";
import { callTool } from "../mcp/call.ts";
import { clientNamed } from "../mcp/clients.ts";
import { toolsOf } from "../mcp/tools.ts";

const tools = toolsOf("default");
const call = (args, ctx): Promise<any> =>
  callTool(
    { tool: tools.find(({ name }) => name === "fetch"), tools, args, client: clientNamed("any", "auto"), admit() {} },
    ctx,
  );

test("a page comes as image content, but not to a caller who may not read its file", { timeout: 60_000 }, async () => {
  const ctx = await context();
  const text = [
    { text: "The kiln is fired on Saturdays.", y: 200 },
    { text: "Figure 1: The kiln.", y: 400 },
  ];
  writeFileSync(join(ctx.cwd, "a.pdf"), makePdf({ pages: [text] }));
  const { content } = await call({ file: "a.pdf" }, ctx);
  const args = JSON.parse(/See a page: `fetch (\{.*\})`/.exec(content[0].text)[1]);
  const shown = await call(args, ctx);
  expect(shown.content[1]).toMatchObject({
    type: "image",
    mimeType: "image/png",
    data: expect.stringMatching(/^iVBOR/),
  });

  for (const asked of [args, { file: "a.pdf", picture: true }]) {
    const refused = await call(asked, { ...ctx, localFiles: false });
    expect([refused.isError, refused.content.length]).toEqual([true, 1]);
  }
});
