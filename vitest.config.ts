import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Tests share no module state, and importing the engine once per file would take most of the run.
    isolate: false,
    testTimeout: 120_000,
    hookTimeout: 180_000,
  },
});
