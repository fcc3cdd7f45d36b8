import type { Rung } from "./rung.ts";

/** The ways to read a URL, in the order they are tried. A key is a value of --engine. Each loads when it is reached. */
export const LADDER = {
  local: async () => (await import("./local.ts")).local,
  browser: async () => (await import("./browser.ts")).browserRung,
  tavily: async () => (await import("./tavily.ts")).tavily,
  firecrawl: async () => (await import("./firecrawl.ts")).firecrawl,
  mineru: async () => (await import("./mineru.ts")).mineru,
  archive: async () => (await import("./archive.ts")).archive,
} satisfies Record<string, () => Promise<Rung>>;

export type RungName = keyof typeof LADDER;

export function isRungName(name: string): name is RungName {
  return Object.hasOwn(LADDER, name);
}

export const RUNG_NAMES: readonly RungName[] = Object.keys(LADDER).filter(isRungName);
