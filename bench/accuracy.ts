// Peak and mean error against the reference values. Usage: npm run bench:accuracy [-- FILE...]

import { readFileSync } from "node:fs";
import * as wasm from "ebisu-wasm";
import * as pure from "ebisu-wasm/pure";
import { BATCH_PATHS } from "../test/oracle/batch-paths";
import { computeRelativeError, type ReferenceCase } from "../test/oracle/check";
import { printHeader, printRow } from "./harness";

const defaultFiles = ["vectors", "reported", "extremes"].map((name) => `test/oracle/${name}.json`);
const files = process.argv.length > 2 ? process.argv.slice(2) : defaultFiles;
const references: ReferenceCase[] = files.flatMap((file) => JSON.parse(readFileSync(file, "utf8")));

const batchPath = BATCH_PATHS.batches(wasm);

printHeader(
  "Function",
  "Cases",
  "Peak",
  "Mean",
  "Peak, pure",
  "Mean, pure",
  "Peak, batch",
  "Mean, batch",
);
for (const name of [...new Set(references.map(({ fn }) => fn))].sort()) {
  const cases = references.filter(({ fn }) => fn === name);
  const errorStatistics = [wasm, pure, batchPath.library].flatMap((library) => {
    const errors = cases
      .filter((reference) => library !== batchPath.library || batchPath.accepts(reference))
      .map((reference) => computeRelativeError(library, reference));
    if (errors.length === 0) return ["", ""];
    return [Math.max(...errors), errors.reduce((a, b) => a + b) / errors.length].map((value) =>
      value.toExponential(0),
    );
  });
  printRow(name, cases.length, ...errorStatistics);
}
