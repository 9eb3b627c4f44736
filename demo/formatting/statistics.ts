export const computeSum = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((sum, value) => sum + value, 0);

export const computeMean = (values: number[]): number => computeSum(values) / values.length;

/** Linear interpolation of `points` at `x`. Returns undefined if no two adjacent points bracket `x`. */
export function interpolate(points: [x: number, y: number][], x: number): number | undefined {
  const index = points.findIndex(([end], i) => i > 0 && points[i - 1][0] <= x && x <= end);
  if (index < 0) return undefined;
  const [[x0, y0], [x1, y1]] = points.slice(index - 1);
  return x0 === x1 ? y0 : y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}
