// Packages the extension for one platform, with that platform's tlacert inside.

import { chmod, copyFile, cp, mkdir, mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const source = dirname(import.meta.dirname);
const { binary, target, out } = parseArgs({
  options: { binary: { type: "string" }, target: { type: "string" }, out: { type: "string" } },
}).values;
if (!binary || !target || !out) {
  console.error("usage: npm run package -- --binary PATH --target linux-x64 --out FILE.vsix");
  process.exit(2);
}
if (!(await stat(binary).catch(() => undefined))?.isFile()) {
  console.error(`${binary} is not a file`);
  process.exit(2);
}

// A folder of its own, so that no package holds what was left by another.
const stage = await mkdtemp(join(tmpdir(), "tlacert-vsix-"));
try {
  const copied = ["package.json", "README.md", "language-configuration.json", "media", "syntaxes"];
  for (const name of copied) {
    await cp(join(source, name), join(stage, name), { recursive: true });
  }
  await copyFile(join(source, "../../LICENSE"), join(stage, "LICENSE"));
  await writeFile(join(stage, ".vscodeignore"), "");

  const program = join(stage, "bin", target.startsWith("win32") ? "tlacert.exe" : "tlacert");
  await mkdir(dirname(program));
  await copyFile(binary, program);
  await chmod(program, 0o755);

  const common = { absWorkingDir: source, bundle: true, outdir: join(stage, "dist") };
  await build({ ...common, entryPoints: ["src/views/obligation.ts", "src/views/trace.ts"] });
  const { metafile } = await build({
    ...common,
    entryPoints: ["src/extension.ts"],
    platform: "node",
    external: ["vscode"],
    minify: true,
    metafile: true,
  });
  await copyLicences(Object.keys(metafile.inputs));

  await mkdir(dirname(resolve(out)), { recursive: true });
  await createVSIX({
    cwd: stage,
    packagePath: resolve(out),
    target,
    dependencies: false,
    allowMissingRepository: true,
  });
} finally {
  await rm(stage, { recursive: true });
}

/**
 * Those of the packages that are in the bundle.
 * @param {string[]} inputs
 */
async function copyLicences(inputs) {
  const folders = inputs.map((file) => /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file));
  for (const [folder, name] of new Map(folders.flatMap((it) => (it ? [[it[0], it[1]]] : [])))) {
    const root = join(source, folder);
    await cp(root, join(stage, "licences", name ?? folder), {
      recursive: true,
      filter: (file) => file === root || /^licen[cs]e/i.test(file.slice(root.length + 1)),
    });
  }
}
