import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findSmallestIndices } from "../../bindings/math/top-k";

test("findSmallestIndices returns a prefix of the stable sort order", async () => {
  const listArbitrary = fc.array(fc.integer({ min: -30, max: 30 }), {
    maxLength: 300,
    size: "max",
  });
  await fc.assert(
    fc.property(listArbitrary, fc.nat(320), (list, k) => {
      const sortedIndices = [...list.keys()].sort((a, b) => list[a] - list[b]);
      expect(findSmallestIndices(Float32Array.from(list), k)).toEqual(sortedIndices.slice(0, k));
    }),
  );
});
