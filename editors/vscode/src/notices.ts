// Messages for the user, which may quote the user's own text.

import * as vscode from "vscode";

/** VS Code makes a link of `[text](command:...)` and an icon of `$(name)`. This stops both. */
export function plain(text: string): string {
  return text.replace(/([\]$])\(/g, "$1\u200b(");
}

export function reason(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function complain(title: string, error: unknown): void {
  void vscode.window.showWarningMessage(plain(`${title}: ${reason(error)}`));
}
