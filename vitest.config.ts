import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const common = { env: { SEARCH_SKILLS_OFFLINE: "1" }, testTimeout: 60_000, hookTimeout: 60_000 };
const SYSTEM = "**/*.system.test.ts";

export default defineConfig({
  test: {
    // Vitest would leave a core free, and on two cores run one file at a time. Many files mostly wait.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        test: {
          ...common,
          name: "unit",
          include: ["**/*.test.ts"],
          exclude: [SYSTEM, "**/node_modules/**"],
          // No module has state and none is mocked, so files can share what a worker has loaded.
          isolate: false,
          // Property tests make much short-lived garbage.
          execArgv: ["--max-semi-space-size=64"],
          maxConcurrency: process.env.PROPERTY_SCALE ? 5 : 20,
        },
      },
      // These need Chromium, other programs or the reference material beside the checkout.
      { test: { ...common, name: "system", include: [SYSTEM], testTimeout: 300_000, hookTimeout: 600_000 } },
    ],
  },
});
