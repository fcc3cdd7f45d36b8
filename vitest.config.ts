import { defineConfig } from "vitest/config";

const common = { env: { SEARCH_SKILLS_OFFLINE: "1" }, testTimeout: 60_000, hookTimeout: 60_000 };
const SYSTEM = "**/*.system.test.ts";

export default defineConfig({
  test: {
    projects: [
      { test: { ...common, name: "unit", include: ["**/*.test.ts"], exclude: [SYSTEM, "**/node_modules/**"] } },
      // These need Chromium, other programs or the reference material beside the checkout.
      { test: { ...common, name: "system", include: [SYSTEM], testTimeout: 300_000, hookTimeout: 600_000 } },
    ],
  },
});
