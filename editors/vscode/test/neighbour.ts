// A stand-in for another TLA+ extension. It claims the same language, and the commands that an
// extension has when it runs a proof server, `tlacert lsp` included.

import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { createVSIX } from "@vscode/vsce";

export const GREETING = "The neighbour has its commands";

const MANIFEST = {
  name: "neighbour",
  publisher: "tests",
  version: "1.0.0",
  engines: { vscode: "^1.90.0" },
  main: "main.js",
  files: ["main.js"],
  activationEvents: ["onStartupFinished"],
  capabilities: { untrustedWorkspaces: { supported: true } },
  contributes: {
    commands: [{ command: "neighbour.greet", title: "Greet the Neighbour" }],
    languages: [{ id: "tlaplus", extensions: [".tla"] }],
  },
};

const MAIN = `const { commands, window } = require("vscode");
exports.activate = () => {
  commands.registerCommand("tlaplus.tlaps.check-step.lsp", () => {});
  commands.registerCommand("tlacert.runModel", () => {});
  commands.registerCommand("neighbour.greet", () => void window.showWarningMessage("${GREETING}"));
};`;

export async function packageNeighbour(scratch: string): Promise<string> {
  const [cwd, packagePath] = [join(scratch, "neighbour"), join(scratch, "neighbour.vsix")];
  await mkdir(cwd);
  await writeFile(join(cwd, "package.json"), JSON.stringify(MANIFEST));
  await writeFile(join(cwd, "main.js"), MAIN);
  const bare = { dependencies: false, allowMissingRepository: true, skipLicense: true };
  await createVSIX({ cwd, packagePath, ...bare });
  return packagePath;
}
