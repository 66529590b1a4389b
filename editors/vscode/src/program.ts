// Which tlacert is run, and the arguments that every run gets.

import { accessSync, chmodSync, constants } from "node:fs";
import { resolve } from "node:path";

import * as vscode from "vscode";

export class Program {
  private readonly own: string;

  constructor(home: vscode.Uri) {
    const name = process.platform === "win32" ? "tlacert.exe" : "tlacert";
    this.own = vscode.Uri.joinPath(home, "bin", name).fsPath;
    makeExecutable(this.own);
  }

  static isChangedBy(change: vscode.ConfigurationChangeEvent): boolean {
    return ["tlacert.path", "tlacert.searchPath"].some((it) => change.affectsConfiguration(it));
  }

  /** For a process of its own, never for a shell. */
  command(...own: string[]): { command: string; args: string[] } {
    const settings = vscode.workspace.getConfiguration("tlacert");
    const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? ".";
    const folders = settings.get<string[]>("searchPath", []);
    return {
      command: settings.get<string>("path") || this.own,
      args: [...own, ...folders.flatMap((folder) => ["-I", resolve(base, folder)])],
    };
  }
}

/** A package that was made on Windows has lost the modes of its files. */
function makeExecutable(file: string) {
  try {
    accessSync(file, constants.X_OK);
  } catch {
    try {
      chmodSync(file, 0o755);
    } catch {
      // Starting the server then fails, and says why.
    }
  }
}
