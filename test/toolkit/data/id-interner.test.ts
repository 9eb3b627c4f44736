import { expect, test } from "vitest";
import { IdInterner } from "../../../toolkit/data/id-interner";

test("indexes are stable for ids with equal low bits or equal string forms", () => {
  const ids = Array.from({ length: 3000 }, (_, i) => [
    1.6e12 + i,
    1.6e12 + i + 2 ** 32,
    i + 0.5,
    String(i + 0.5),
  ]).flat();
  const interner = new IdInterner(ids);
  expect(ids.map((id) => interner.add(id))).toEqual([...ids.keys()]);
});
