// Runs the benchmarks in Chromium. Usage: npm run bench:chromium -- [FILTER] [--runs N] [--log FILE]...

import { build } from "esbuild";
import { launchChromium } from "../build/browser";
import { BASE_OPTIONS } from "../build/bundling";
import type { BenchmarkResult } from "./benchmarks";
import { runBenchmarks } from "./runner";

// In a page, Benchmark.js comes from script tags, as a global.
const { outputFiles } = await build({
  ...BASE_OPTIONS,
  entryPoints: ["bench/benchmarks.ts"],
  // The `paths` of tsconfig.json would resolve both to the main entry.
  alias: {
    "ebisu-wasm": "./dist/index.js",
    "ebisu-wasm/pure": "./dist/pure.js",
    "ebisu-wasm/fsrs": "./dist/fsrs.js",
  },
  format: "iife",
  globalName: "benchmarks",
  external: ["benchmark"],
  banner: { js: "var require = () => Benchmark;" },
  write: false,
});

// Launch a browser per benchmark, since pages may share compiled code.
await runBenchmarks(async (spec) => {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    for (const path of ["lodash/lodash.js", "benchmark/benchmark.js"])
      await page.addScriptTag({ path: `bench/node_modules/${path}` });
    await page.addScriptTag({ content: outputFiles[0].text });
    return await page.evaluate<BenchmarkResult[]>(
      `benchmarks.runBenchmark(${JSON.stringify(spec)})`,
    );
  } finally {
    await browser.close();
  }
});
