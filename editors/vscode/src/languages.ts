// Tells which documents are modules and which are configurations.

import * as vscode from "vscode";

// The TLA+ extension has the same names, so that the features of both apply to the same files.
export const MODULE = "tlaplus";
export const CONFIG = "tlaplus_cfg";

const HEADER = /^\s*-{4,}\s*MODULE\s/m;
const SECTION = /^\s*(SPECIFICATION|INIT|CONSTANTS?|INVARIANTS?)(\s+\w|\s*$)/m;
/** What VS Code takes a `.cfg` file for by itself. */
const GUESSES = ["ini", "properties", "plaintext"];
const TEMPLATE = "---- MODULE ${1:Name} ----\nEXTENDS Naturals, TLAPS\n\n$0\n====\n";

export function activeModule(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor?.document.languageId === MODULE ? editor : undefined;
}

export function recogniseLanguages(): vscode.Disposable[] {
  // Each is claimed once, so that the user's own choice of a language stands.
  const claimed = new WeakSet<vscode.TextDocument>();
  const claim = async (document: vscode.TextDocument) => {
    const language = claimed.has(document) ? undefined : await languageOf(document);
    if (!language || document.isClosed) return;
    claimed.add(document);
    await vscode.languages.setTextDocumentLanguage(document, language);
  };
  vscode.workspace.textDocuments.forEach((document) => void claim(document));
  return [
    vscode.workspace.onDidOpenTextDocument(claim),
    vscode.workspace.onDidChangeTextDocument(({ document }) => claim(document)),
    vscode.commands.registerCommand("tlacert.newModule", async () => {
      const document = await vscode.workspace.openTextDocument({ language: MODULE });
      const editor = await vscode.window.showTextDocument(document);
      await editor.insertSnippet(new vscode.SnippetString(TEMPLATE));
    }),
  ];
}

/** Other programs have `.cfg` files too, so the name alone does not tell. */
async function languageOf(document: vscode.TextDocument): Promise<string | undefined> {
  if (!GUESSES.includes(document.languageId)) return undefined;
  const { uri } = document;
  const start = () => document.getText(new vscode.Range(0, 0, 200, 0));
  if (!uri.path.endsWith(".cfg")) {
    return document.isUntitled && HEADER.test(start()) ? MODULE : undefined;
  }
  const namesake = uri.with({ path: uri.path.replace(/cfg$/, "tla") });
  return SECTION.test(start()) || (await exists(namesake)) ? CONFIG : undefined;
}

export async function exists(uri: vscode.Uri): Promise<boolean> {
  try {
    await vscode.workspace.fs.stat(uri);
    return true;
  } catch {
    return false;
  }
}
