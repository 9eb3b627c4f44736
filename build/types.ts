import { execFile } from "node:child_process";
import { glob, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { promisify } from "node:util";

const DECLARATION_DIRECTORY = "build/out/types";
const RELATIVE_IMPORT = /(from |import\()"(\.[^"]*)"/g;

/** Writes the declaration files that are reachable from the entry points to dist/types. */
export async function buildTypes(): Promise<void> {
  const args = ["node_modules/typescript/bin/tsc", "-p", "build/tsconfig.json"];
  await promisify(execFile)(process.execPath, args);
  const reachablePaths = new Set(
    await Array.fromAsync(glob("toolkit/entries/*.d.ts", { cwd: DECLARATION_DIRECTORY })),
  );
  for (const path of reachablePaths) {
    const text = await readFile(join(DECLARATION_DIRECTORY, path), "utf8");
    for (const [, , target] of text.matchAll(RELATIVE_IMPORT))
      reachablePaths.add(join(dirname(path), `${target}.d.ts`));
    await mkdir(join("dist/types", dirname(path)), { recursive: true });
    // Node's module resolution requires the extensions that the source must omit for `asc`.
    await writeFile(join("dist/types", path), text.replace(RELATIVE_IMPORT, '$1"$2.js"'));
  }
}
