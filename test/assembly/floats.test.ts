import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { compileWasm } from "../../build/wasm";

await compileWasm("test/assembly/floats.as.ts", "build/out/floats.wasm");
const { instance } = await WebAssembly.instantiate(await readFile("build/out/floats.wasm"));
const { scalarExp2, scalarLog2, scalarLog2OnePlus } = instance.exports;

const SAMPLE_COUNT = 400_000;
const createLinearScale = (min: number, max: number) => (u: number) => min + u * (max - min);
const createLogScale = (min: number, max: number) => (u: number) => min * (max / min) ** u;
const log2OnePlus = (x: number) => Math.log1p(x) * Math.LOG2E;

test.each([
  ["exp2", scalarExp2, (x: number) => 2 ** x, createLinearScale(-126, 127)],
  ["exp2 near 0", scalarExp2, (x: number) => 2 ** x, createLinearScale(-1, 1)],
  ["log2", scalarLog2, Math.log2, createLogScale(1e-37, 1e38)],
  ["log2 near 1", scalarLog2, Math.log2, createLogScale(0.3, 3)],
  ["log2OnePlus", scalarLog2OnePlus, log2OnePlus, createLogScale(1e-37, 1e38)],
  ["log2OnePlus near 1", scalarLog2OnePlus, log2OnePlus, createLinearScale(0, 4)],
])("%s has a relative error under 4e-7", (_, kernel, reference, scale) => {
  let maxError = 0;
  for (let i = 0; i <= SAMPLE_COUNT; i++) {
    const x = Math.fround(scale(i / SAMPLE_COUNT));
    if (kernel(x) !== reference(x))
      maxError = Math.max(maxError, Math.abs(kernel(x) / reference(x) - 1));
  }
  expect(maxError).toBeLessThan(4e-7);
});

test("exp2 returns exactly 1 at 0, and 0 on underflow", () => {
  expect([0, -127, -1e30, -Infinity].map(scalarExp2)).toEqual([1, 0, 0, 0]);
});
