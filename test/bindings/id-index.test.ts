import { expect, test } from "vitest";
import { IdIndex } from "../../bindings/store/id-index";
import { createRandom } from "../../toolkit/data/random";

test.each([[[]], [[5, 6, 7, 9]], [["a", 1, "1", 2]]])(
  "an index of %j matches an array after adds and removes",
  (initialIds) => {
    const random = createRandom(1);
    const [idIndex, expected] = [new IdIndex([...initialIds]), [...initialIds]];
    for (let step = 0; step < 2000; step++) {
      const number = Math.floor(12 * random());
      const id = random() < 0.8 ? number : String(number);
      const index = expected.indexOf(id);
      expect(idIndex.get(id) ?? -1).toBe(index);
      if (index < 0) {
        expect(idIndex.add(id)).toBe(expected.push(id) - 1);
      } else {
        idIndex.remove(index);
        expected[index] = expected.at(-1);
        expected.pop();
      }
    }
    expect(idIndex.ids).toEqual(expected);
  },
);
