/** In base64 this is 5 MB, the most that Claude takes for one image. */
export const MAX_IMAGE_BYTES = 3_750_000;
/** Codex keeps 12,000 bytes of an MCP result, its own heading included, for a model that it has no metadata for. */
export const CODEX_RESULT_BYTES = 11_800;
/** No operation's own limit is longer. */
export const LONGEST_CALL_MS = 2 * 3_600_000;

// Over HTTP.
export const MAX_REQUEST_BYTES = 1_000_000;
/** Also the most helper processes, on either transport. */
export const MAX_CALLS_AT_ONCE = 16;
export const SHORTEST_TOKEN = 16;
