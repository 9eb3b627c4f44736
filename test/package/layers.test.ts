import { globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";

const LAYERS = ["assembly", "bindings", "toolkit", "demo"];
const files = globSync(`{${LAYERS}}/**/*.{ts,tsx}`);
const toModulePath = (path) => path.replace(/(\.web|\.pure)?\.tsx?$/, "");
/** Each relative import as [from, to], including type-only imports. */
const imports = files.flatMap((path) =>
  Array.from(
    readFileSync(path, "utf8").matchAll(/(?:from |import\()"(\.\.?\/[^"]+)"/g),
    ([, to]) => [toModulePath(path), join(dirname(path), to)],
  ),
);

/**
 * Returns the edges that remain after repeatedly removing nodes with no incoming or no outgoing
 * edge.
 */
function findCycleEdges(edges) {
  const [sources, targets] = [0, 1].map((end) => new Set(edges.map((edge) => edge[end])));
  const remainingEdges = edges.filter(([from, to]) => targets.has(from) && sources.has(to));
  return remainingEdges.length === edges.length
    ? [...new Set(remainingEdges.map(String))]
    : findCycleEdges(remainingEdges);
}

test("no layer imports a higher layer", () => {
  const getLayerIndex = (path) => [...LAYERS, "bench", "test"].indexOf(path.split("/")[0]);
  expect(imports.filter(([from, to]) => getLayerIndex(to) > getLayerIndex(from))).toEqual([]);
});

test("there are no import cycles between files", () => {
  expect(
    findCycleEdges([
      ["a", "b"],
      ["b", "a"],
      ["b", "c"],
    ]),
  ).toEqual(["a,b", "b,a"]);
  expect(findCycleEdges(imports)).toEqual([]);
});

test("there are no import cycles between directories", () => {
  const directoryEdges = imports.map((edge) => edge.map((path) => path.split("/", 2).join("/")));
  expect(findCycleEdges(directoryEdges.filter(([from, to]) => from !== to))).toEqual([]);
});

test("assembly, bindings and toolkit have no top-level files", () => {
  expect(globSync("{assembly,bindings,toolkit}/*.*")).toEqual([]);
});

test("only bindings/ imports the scratch buffer and the compiled modules", () => {
  const accessesRuntime = ([from, to]) =>
    /^(toolkit|demo)/.test(from) && /^(assembly\/runtime\/|build\/out\/(?!sqlite))/.test(to);
  expect(imports.filter(accessesRuntime)).toEqual([]);
});

test("only bindings/ imports assembly/", () => {
  const isViolation = ([from, to]) =>
    to.startsWith("assembly/") && !/^(assembly|bindings)\//.test(from);
  expect(imports.filter(isViolation)).toEqual([]);
});
