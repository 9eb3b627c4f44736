import { readdir, readFile } from "node:fs/promises";

/** Concatenates the licences of the packages that contain `paths`. */
export async function buildLicenseNotices(paths: readonly string[]): Promise<string> {
  const packageDirectories = paths.flatMap(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(packageDirectories)].sort().map(async (directory) => {
    const { name, version } = JSON.parse(await readFile(`${directory}/package.json`, "utf8"));
    const licenseFile = (await readdir(directory)).find((file) => /^licen[cs]e/i.test(file));
    if (licenseFile === undefined)
      throw new Error(`bundled package ${name} has no licence file in ${directory}`);
    return `${name} ${version}\n\n${(await readFile(`${directory}/${licenseFile}`, "utf8")).trim()}\n`;
  });
  const title = "Parts of these packages are bundled in ebisu-wasm.\n";
  return [title, ...(await Promise.all(notices))].join(`\n${"-".repeat(80)}\n`);
}
