// Writes the coefficients of the single-precision kernels. Usage: npm run polynomials

import { writeFile } from "node:fs/promises";
import { computeLogBetaIncrement } from "../../assembly/math/gamma";

/**
 * Returns the `termCount` coefficients, lowest power first, that interpolate `f` at Chebyshev
 * nodes.
 */
function interpolate(
  f: (x: number) => number,
  low: number,
  high: number,
  termCount: number,
): number[] {
  const nodes = Array.from(
    { length: termCount },
    (_, i) => (low + high + (high - low) * Math.cos((Math.PI * (i + 0.5)) / termCount)) / 2,
  );
  const sum = new Array<number>(termCount).fill(0);
  for (const node of nodes) {
    let basis = [f(node)];
    for (const otherNode of nodes.filter((x) => x !== node)) {
      basis = [...basis, 0].map(
        (c, i) => ((basis[i - 1] ?? 0) - otherNode * c) / (node - otherNode),
      );
    }
    for (let i = 0; i < termCount; i++) sum[i] += basis[i];
  }
  return sum;
}

const computeExp2Slope = (r: number): number => (r === 0 ? Math.LN2 : Math.expm1(r * Math.LN2) / r);
const computeLog2Slope = (z: number): number =>
  (2 * Math.LOG2E * Math.atanh(Math.sqrt(z))) / Math.sqrt(z);

/** Q(v, y) of assembly/kernels/balanced.ts. */
function computeExcess(v: number, y: number): number {
  const alpha = 1 / y;
  const u = v / (1 - v);
  const hazard = -1e30 * computeLogBetaIncrement(alpha, alpha, 1e-30);
  const logRecall = computeLogBetaIncrement(alpha, alpha, (u * alpha) / hazard);
  return (Math.LOG2E * (logRecall + alpha * Math.log1p(u))) / (v * v * (alpha - 1));
}

const POLYNOMIALS: [name: string, meaning: string, coefficients: number[]][] = [
  ["EXP2", "(2^r − 1) / r, for |r| ≤ ½", interpolate(computeExp2Slope, -0.5, 0.5, 5)],
  [
    "LOG2",
    "log2((1 + s) / (1 − s)) / s in powers of s², for |s| ≤ 3 − √8",
    interpolate(computeLog2Slope, 0, (3 - Math.sqrt(8)) ** 2, 3),
  ],
  ...["A", "B", "C"].map((name, power): [string, string, number[]] => [
    `EXCESS_${name}`,
    `The factor of v^${power} in Q(v, y) of balanced.ts, in powers of y`,
    interpolate((y) => interpolate((v) => computeExcess(v, y), 0, 1, 3)[power], 0, 1, 4),
  ]),
];

const sections = POLYNOMIALS.map(([name, description, coefficients]) => {
  const lines = coefficients.map((c, i) => `export const ${name}_${i}: f32 = ${Math.fround(c)};`);
  return `// ${description}\n${lines.join("\n")}\n`;
});
await writeFile(
  "assembly/kernels/coefficients.ts",
  ["// Written by build/data/polynomials.ts.\n", ...sections].join("\n"),
);
