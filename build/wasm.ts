import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import asc from "assemblyscript/asc";

/** esbuild and Biome reject `@inline` on a function, so the source has it in a comment. */
async function readSource(name: string, baseDirectory: string): Promise<string | null> {
  const text = await readFile(resolve(baseDirectory, name), "utf8").catch(() => null);
  return text?.replaceAll("/** @inline */", "@inline") ?? null;
}

export async function compileWasm(
  entry: string,
  output: string,
  flags: string[] = [],
): Promise<void> {
  const { error } = await asc.main([entry, "--outFile", output, ...flags], {
    readFile: readSource,
    stderr: process.stderr,
  });
  if (error) throw error;
}
