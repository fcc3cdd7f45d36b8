import type { Source } from "./provider.ts";

/** Every source. Fast mode takes the first main source that is set up. A module loads only when its source runs. */
// biome-ignore format: one source a line
export const SOURCES: readonly Source[] = [
  { id: "exa", service: "exa", role: "main", load: async () => (await import("./exa.ts")).exa },
];
