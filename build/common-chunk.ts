// esbuild emits a chunk for each set of entries that share a module, and Node spends about 0.7 ms on
// each file of an import. Modules that every entry imports form one chunk. The `inject` option is no
// use here: it would reach CommonJS dependencies, whose imports esbuild cannot tree-shake.

import { readFile } from "node:fs/promises";
import { relative } from "node:path";
import type { Plugin } from "esbuild";

const COMMON_CHUNK = "common-chunk";

/** The small modules that the main entry shares with others. Their imports come with them. */
const COMMON_MODULES = [
  "assembly/math/gamma",
  "assembly/runtime/ranges",
  "assembly/runtime/host",
  "bindings/checks/ids",
  "bindings/checks/lists",
  "bindings/checks/models",
  "bindings/math/scalar",
  "bindings/math/top-k",
  "bindings/runtime/blocks",
  "bindings/runtime/wasm",
  "bindings/store/id-index",
  "toolkit/data/random",
  "toolkit/data/statistics",
  "toolkit/data/stored",
  "toolkit/learning/logistic",
  "toolkit/reviews/builder",
  "toolkit/reviews/select",
  "toolkit/scheduler/queries/question",
];

const FEATURE_PATH = /^toolkit.(?!data|reviews)/;

export const commonChunkLoader: Plugin = {
  name: COMMON_CHUNK,
  setup(build) {
    const filter = new RegExp(`^${COMMON_CHUNK}$`);
    build.onResolve({ filter }, ({ path }) => ({
      path,
      namespace: COMMON_CHUNK,
      sideEffects: true,
    }));
    build.onLoad({ filter }, () => ({
      contents: COMMON_MODULES.map((path) => `export * from "./${path}";`).join(""),
      resolveDir: ".",
    }));
    // Any feature's file may be imported dynamically, which makes it an entry.
    build.onLoad({ filter: /toolkit.*\.ts$/ }, async ({ path }) => {
      if (!FEATURE_PATH.test(relative(".", path))) return undefined;
      return { contents: `${await readFile(path, "utf8")}import "${COMMON_CHUNK}";`, loader: "ts" };
    });
  },
};
