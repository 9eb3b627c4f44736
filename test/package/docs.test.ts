import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { runModule } from "../support/run";

const pages = [
  "README.md",
  "CONTRIBUTING.md",
  "test/fixtures/v1/examples.md",
  "test/fixtures/v2/examples.md",
  ...readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
];
const examples = pages.flatMap((page) =>
  [...readFileSync(page, "utf8").matchAll(/^```js\n(.*?)^```/gms)].map(([, code], i) => [
    page,
    i + 1,
    code,
  ]),
);

// A line such as `f(x); // 0.5` asserts a value, to the number of decimals shown.
const ASSERTION_PATTERN = /^(?!import|const|let)(\S.*); \/\/ (-?[\d.]+|true|false|".*")$/gm;

test.each(examples)("%s, example %d, returns the documented values", (_, __, code) => {
  const instrumentedCode = code.replace(ASSERTION_PATTERN, "assertions.push([$1, `$2`]);");
  const assertions = runModule(
    `const assertions = [];\n${instrumentedCode}\nconsole.log(JSON.stringify(assertions));`,
  );
  expect(assertions.length).toBeGreaterThan(0);
  for (const [actual, expected] of assertions) {
    const decimalCount = expected.split(".")[1]?.length ?? 0;
    expect(typeof actual === "number" ? actual.toFixed(decimalCount) : JSON.stringify(actual)).toBe(
      expected,
    );
  }
});

test("every relative link resolves to an existing file and anchor", () => {
  const listAnchors = (path) =>
    Array.from(readFileSync(path, "utf8").matchAll(/^#+ (.*)/gm), ([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const brokenLinks = [...pages.filter((page) => !page.startsWith("test")), "CHANGELOG.md"].flatMap(
    (page) =>
      Array.from(readFileSync(page, "utf8").matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g))
        .filter(([, file, anchor]) => {
          const path = file ? join(dirname(page), file) : page;
          return !existsSync(path) || (anchor && !listAnchors(path).includes(anchor));
        })
        .map(([link]) => `${page}: ${link}`),
  );
  expect(brokenLinks).toEqual([]);
});

const SOURCE_DIRECTORY_PATTERN =
  /^(\.ci|assembly|bench|bindings|build|demo|docs|samples|test|toolkit)\//;
/** Matches a code span that is a directory with a trailing slash, or a source or data file. */
const PATH_PATTERN = /^[\w./-]+(\/|\w\.(tsx?|js|json|css|csv|md|py|sh))$/;

/**
 * Returns the paths in the code spans of `line` that do not exist. A path that starts with a source
 * directory is relative to the repository root. In a table row, any other path is relative to a
 * directory in the same row or in the table's `header`, if there is one.
 */
function findMissingPaths(line, header = "") {
  const listCodeSpans = (text) => Array.from(text.matchAll(/`([^`]+)`/g), ([, span]) => span);
  const isRootPath = (span) => SOURCE_DIRECTORY_PATTERN.test(span) && /^[\w./-]+$/.test(span);
  const spans = listCodeSpans(line);
  const baseDirectories = [...listCodeSpans(header), ...spans]
    .filter((span) => line.startsWith("|") && isRootPath(span))
    .map((path) => (path.endsWith("/") ? path : dirname(path)));
  const existsInRow = (path) =>
    [".", ...baseDirectories].some((directory) => existsSync(join(directory, path)));
  return spans.filter((span) =>
    isRootPath(span)
      ? !existsSync(span)
      : baseDirectories.length > 0 && PATH_PATTERN.test(span) && !existsInRow(span),
  );
}

test("findMissingPaths resolves paths against the root, the row and the table header", () => {
  expect(findMissingPaths("`build/run.js`, `build/absent.js`, `ebisu-wasm/v2`, `name.ts`")).toEqual(
    ["build/absent.js"],
  );
  expect(findMissingPaths("| `build/` | `data/`, `run.js`, `absent/` |")).toEqual(["absent/"]);
  expect(findMissingPaths("| `data/`, `absent.ts` |", "| In `build/` |")).toEqual(["absent.ts"]);
});

test("every repository path in a code span exists", () => {
  const missingPaths = pages
    .filter((page) => !page.startsWith("test"))
    .flatMap((page) =>
      readFileSync(page, "utf8")
        .split("\n\n")
        .map((block) => block.split("\n"))
        .flatMap((lines) => lines.flatMap((line) => findMissingPaths(line, lines[0])))
        .map((path) => `${page}: ${path}`),
    );
  expect(missingPaths).toEqual([]);
});
