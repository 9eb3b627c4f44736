import * as library from "ebisu-wasm";
import { expect, test } from "vitest";
import { computeRelativeError } from "../oracle/check";
import extremes from "../oracle/extremes.json";
import tables from "../oracle/published-tables.json";
import reported from "../oracle/reported.json";
import vectors from "../oracle/vectors.json";

test("the backend under test is the one in use", () => {
  expect(library.backend()).toBe(process.env.BACKEND);
});

test.each(Object.entries({ vectors, reported, extremes }))(
  "every reference case in %s is within tolerance",
  (_, cases) => {
    expect(
      cases.filter((reference) => !(computeRelativeError(library, reference) <= reference.tol)),
    ).toEqual([]);
  },
);

test.each(tables)("$family reproduces its published halflives", (table) => {
  const family = Reflect.get(library, table.family);
  let model = family.initModel(table.init);
  for (const halflife of table.halflives) {
    model = family.updateRecall(model, 1, 1, 100);
    expect(Math.abs(family.modelToPercentileDecay(model) - halflife)).toBeLessThan(table.within);
  }
});
