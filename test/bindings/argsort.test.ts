import * as fc from "fast-check";
import { expect, test } from "vitest";
import { argsort } from "../../bindings/math/argsort";

test("argsort is stable for skewed value distributions", () => {
  const valueArbitrary = fc.oneof(fc.double({ min: -1e300, max: 1e300, noNaN: true }), fc.nat(3));
  fc.assert(
    fc.property(fc.array(valueArbitrary, { maxLength: 400, size: "max" }), (values) => {
      const expected = [...values.keys()].sort((a, b) => values[a] - values[b]);
      expect([...argsort(Float64Array.from(values))]).toEqual(expected);
    }),
  );
});
