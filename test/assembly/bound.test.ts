import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as pure from "../../assembly/core/index";
import { ROUNDING_TOLERANCE } from "../../assembly/models/bound";
import * as layout from "../../assembly/runtime/layout";
import { getAtomOffset } from "../../assembly/runtime/scratch-buffer";
import { createRandom } from "../../toolkit/data/random";
import { families, sampleLogUniform } from "../support/models";

const {
  ATOM_STRIDE,
  BLOCK_SIZE,
  COLUMN_STRIDE,
  DOUBLES_LENGTH,
  SCRATCH_LENGTH,
  LAST_REVIEW,
  RESULT,
  WEIGHT,
} = layout;
const { exports } = (await WebAssembly.instantiate(readFileSync("build/out/core.wasm"))).instance;
const wasm = {
  ...exports,
  scratchBuffer: new Float64Array(
    exports.memory.buffer,
    exports.scratchBuffer.value,
    SCRATCH_LENGTH,
  ),
};
const rngArbitrary = fc.integer().map(createRandom);

describe.each([
  ["wasm", wasm],
  ["pure", pure],
])("the %s bound", (_, core) => {
  core.buildTables();
  const { scratchBuffer } = core;
  const floatBuffer = new Float32Array(
    scratchBuffer.buffer,
    scratchBuffer.byteOffset + 8 * DOUBLES_LENGTH,
  );

  /** Returns [lower bound, exact recall] for each of `models`. */
  function computeBoundsAndRecalls({ codec }, models, elapsed, startAtom = 0): [number, number][] {
    const atomCount = Math.max(
      ...models.map((model, row) => codec.write(model, scratchBuffer, row)),
    );
    for (const [row, time] of elapsed.entries()) scratchBuffer[LAST_REVIEW + row] = -time;
    core.prepareCards(codec.kind, atomCount, BLOCK_SIZE);
    for (let field = 0; field < atomCount * ATOM_STRIDE; field += COLUMN_STRIDE) {
      const isLog2 = codec.name === "ensemble" && field % ATOM_STRIDE === WEIGHT;
      core.narrowColumn(getAtomOffset(0, 0) + field, BLOCK_SIZE, isLog2);
    }
    core.computeLowerBounds(codec.kind, atomCount, BLOCK_SIZE, 0, startAtom);
    return elapsed.map((time, row) => [
      floatBuffer[RESULT + row],
      core.predictRow(codec.kind, row, time),
    ]);
  }

  describe.each(families)("of $name", ({ family, sampleModel }) => {
    test.each([
      [1, 6, 1],
      [0.01, 2000, 1],
      [1e-18, 1e18, 1e60],
    ])(
      "never exceeds the recall, for shapes of %d to %d",
      async (minShape, maxShape, maxTimeScale) => {
        const checkProperty = (random) => {
          const timeScales = Array.from({ length: BLOCK_SIZE }, () =>
            sampleLogUniform(random, 1 / maxTimeScale, maxTimeScale),
          );
          const models = timeScales.map((timeScale) => {
            const model = sampleModel(random, minShape, maxShape);
            return family.codec.name === "v2"
              ? model.with(2, model[2] * timeScale)
              : family.rescaleHalflife(model, timeScale);
          });
          const elapsed = timeScales.map((timeScale, i) =>
            i % 16 ? timeScale * sampleLogUniform(random, 1e-7, 1e12) : 0,
          );
          const exceedsRecall = ([bound, recall]) =>
            bound > recall * (1 + ROUNDING_TOLERANCE) + 1e-30;
          for (const startAtom of [0, 1])
            expect(
              computeBoundsAndRecalls(family, models, elapsed, startAtom).filter(exceedsRecall),
            ).toEqual([]);
        };
        await fc.assert(fc.property(rngArbitrary, checkProperty), { numRuns: 30 });
      },
    );
  });

  test.each(families.slice(0, 2))(
    "is within 20% of the recall of a typical $name card",
    ({ family }) => {
      const random = createRandom(1);
      const elapsed = Array.from({ length: BLOCK_SIZE }, () => sampleLogUniform(random, 1e-3, 1e4));
      const models = elapsed.map(() => [1.25, 1.25, 1]);
      const boundRatios = computeBoundsAndRecalls(family, models, elapsed).map(
        ([bound, recall]) => bound / recall,
      );
      expect(Math.min(...boundRatios)).toBeGreaterThan(0.8);
    },
  );
});
