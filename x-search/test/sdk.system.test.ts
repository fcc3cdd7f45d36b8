import { createXai } from "@ai-sdk/xai";
import { expect, test } from "vitest";
import { xaiRoutes } from "../../shared/test/fakes/xai.ts";
import { context, fake } from "../../shared/test/harness.ts";
import { xaiApi } from "../../shared/vendors/xai/endpoint.ts";
import { askResponses } from "../../shared/vendors/xai/responses.ts";

const KEY = "xai-0123456789abcdefghij";

test.each([
  [
    {
      type: "x_search",
      allowed_x_handles: ["bun"],
      from_date: "2026-12-01",
      to_date: "2026-12-02",
      enable_image_understanding: true,
    },
    { allowedXHandles: ["bun"], fromDate: "2026-12-01", toDate: "2026-12-02", enableImageUnderstanding: true },
  ],
  [{ type: "web_search", allowed_domains: ["example.org"] }, { allowedDomains: ["example.org"] }],
])("we send and read $type as @ai-sdk/xai does", async (tool, args) => {
  const xai = await fake(xaiRoutes({ key: KEY }));
  const client = xaiApi(await context({ XAI_API_KEY: KEY, XAI_BASE_URL: xai.url }), "xai");
  const request = { model: "grok-4.7", system: "Rules", user: "Question", tools: [tool], effort: "low" };
  const ourReply = await askResponses(client, request);

  const sdk = createXai({ apiKey: KEY, baseURL: xai.url });
  const theirReply = await sdk.responses("grok-4.7").doGenerate({
    prompt: [
      { role: "system", content: "Rules" },
      { role: "user", content: [{ type: "text", text: "Question" }] },
    ],
    tools: [{ type: "provider", id: `xai.${tool.type}`, name: tool.type, args }],
    providerOptions: { xai: { store: false, reasoningEffort: "low" } },
  });

  // The SDK wraps the user's text in a part, and each side asks for other extras in `include`.
  // It has no setting for `max_turns`, so that is left out of both.
  const [ours, theirs] = xai.calls.map(({ path, bearer, json: { input, include, ...fields } }) => ({
    path,
    bearer,
    ...fields,
    input: input.map(({ role, content }) => [role, content[0].text ?? content]),
  }));
  expect(ours).toEqual(theirs);
  const parts = (type) => theirReply.content.filter((part) => part.type === type);
  expect(ourReply.text).toBe(parts("text")[0].text);
  expect(ourReply.citations.map(({ url }) => url)).toEqual(parts("source").map(({ url }) => url));
});
