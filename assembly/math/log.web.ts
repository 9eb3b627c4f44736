export function log(x: number): number {
  return Math.log(x);
}

export function log1p(x: number): number {
  return Math.log1p(x);
}
