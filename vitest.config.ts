import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Tests run on the built package. Those of the core run once on each backend.
function project(name: "wasm" | "pure", file: string, include: string[]) {
  const replacement = fileURLToPath(new URL(`dist/${file}`, import.meta.url));
  return {
    resolve: {
      alias: [{ find: /^ebisu-wasm$/, replacement }],
      extensions: [".web.ts", ".ts", ".js", ".json"],
    },
    test: {
      name,
      include,
      env: { BACKEND: name },
      testTimeout: 120_000,
      hookTimeout: 120_000,
      setupFiles: ["test/support/seed.ts"],
      server: { deps: { external: [/\/dist\//] } },
    },
  };
}

export default defineConfig({
  test: {
    projects: [
      project("wasm", "index.js", ["test/**/*.test.ts"]),
      project("pure", "pure.js", [
        "test/bindings/**/*.test.ts",
        "test/toolkit/scheduler/*.test.ts",
      ]),
    ],
  },
});
