import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("the lockfile has every platform's optional packages, as `npm ci` requires", () => {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const lockedNames = new Set(
    Object.keys(packages).map((path) => path.split("node_modules/").at(-1)),
  );
  const expectedNames = Object.values(packages).flatMap((entry) =>
    Object.keys(entry.optionalDependencies ?? {}),
  );
  expect(expectedNames.length).toBeGreaterThan(0);
  expect(expectedNames.filter((name) => !lockedNames.has(name))).toEqual([]);
});
