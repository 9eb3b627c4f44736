// Runs the benchmarks in Node. Usage: npm run bench -- [FILTER] [--runs N] [--log FILE]...

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { runBenchmark } from "./benchmarks";
import { runBenchmarks } from "./runner";

if (process.argv[2] === "--child") {
  console.log(JSON.stringify(runBenchmark(JSON.parse(readFileSync(0, "utf8")))));
} else {
  const args = [fileURLToPath(import.meta.url), "--child"];
  await runBenchmarks((spec) => {
    const options = { input: JSON.stringify(spec), encoding: "utf8" } as const;
    return JSON.parse(execFileSync(process.execPath, args, options));
  });
}
