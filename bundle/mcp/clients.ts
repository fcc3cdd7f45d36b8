import { CODEX_RESULT_BYTES } from "./limits.ts";

export const STRUCTURED = ["auto", "on", "off"] as const;
export type Structured = (typeof STRUCTURED)[number];

/** How one client is answered. */
export interface McpClient {
  structured: boolean;
  /** The client cuts the middle out of a longer result. */
  maxBytes?: number | undefined;
}

/** Given structured content, these show the model that alone, and drop the Markdown that was written for it. */
const TEXT_ONLY = [{ name: /^claude-code\b/ }, { name: /^codex\b/, maxBytes: CODEX_RESULT_BYTES }];

/** `name` is the one that the client gave, or its User-Agent. */
export function clientNamed(name: string, structured: Structured): McpClient {
  const known = TEXT_ONLY.find((client) => client.name.test(name));
  return { structured: structured === "auto" ? !known : structured === "on", maxBytes: known?.maxBytes };
}
