// Validation of deserialized JSON.

import { checkBetween, checkObject, describeValue, isBetween } from "../../bindings/checks/values";

export type Ranges<Shape> = {
  readonly [Key in keyof Shape]?: readonly [low: number, high: number];
};

export function checkVersion(name: string, stored: unknown, currentVersion: number): void {
  checkObject(name, stored);
  const { version } = stored as { version: unknown };
  if (version === currentVersion) return;
  const isNewer = typeof version === "number" && version > currentVersion;
  const relation = isNewer ? "newer than" : "not";
  throw new RangeError(
    `${name}.version is ${describeValue(version)}, ${relation} this library's ${currentVersion}`,
  );
}

/** Returns a copy of the fields of `stored` that `ranges` lists. Throws if one is out of range. */
export function checkFields<Shape>(name: string, stored: Shape, ranges: Ranges<Shape>): Shape {
  checkObject(name, stored);
  const copy = {} as Record<keyof Shape, number>;
  for (const key in ranges) {
    const [min, max] = ranges[key] as [number, number];
    const value = stored[key] as number;
    const isValid = typeof value === "number" && value >= min && value <= max;
    copy[key] = isValid ? value : checkBetween(`${name}.${key}`, value, min, max);
  }
  return copy as Shape;
}

export function checkNumbers(
  name: string,
  stored: unknown,
  length: number,
  maxMagnitude = 1e100,
): number[] {
  if (!Array.isArray(stored) || stored.length !== length) {
    throw new TypeError(`${name} must be ${length} numbers, but is ${describeValue(stored)}`);
  }
  const copy = stored.slice();
  for (let i = 0; i < length; i++) {
    if (!isBetween(copy[i], -maxMagnitude, maxMagnitude))
      checkBetween(`${name}[${i}]`, copy[i], -maxMagnitude, maxMagnitude);
  }
  return copy;
}
