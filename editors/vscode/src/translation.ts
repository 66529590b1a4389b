// Translates PlusCal when a module is saved, or on request.

import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";
import type * as lsp from "vscode-languageclient";

import { activeModule, MODULE } from "./languages";
import { complain } from "./notices";
import type { Server } from "./server";

const TITLE = "PlusCal is not translated";
/** VS Code drops the edits of a save after 1.5 s. Those later than this get a save of their own. */
const LONGEST_DELAY = 800;
/** A marker without a checksum, and then something other than the closing one. */
const UNGUARDED = /BEGIN TRANSLATION(?!.*chksum\(tla\)).*\r?\n\s*(?!.*END TRANSLATION)\S/;

export function offerTranslation(server: Server): vscode.Disposable[] {
  const edits = async (
    document: vscode.TextDocument,
    isAsked: boolean,
  ): Promise<vscode.TextEdit[]> => {
    const textDocument = server.document(document);
    try {
      const found = await server.ask<lsp.TextEdit[]>("tlacert/translate", { textDocument });
      if (found.length > 0 && document.version !== textDocument.version) {
        throw new Error("the text has changed meanwhile");
      }
      if (found.length > 0 && !isAsked && UNGUARDED.test(document.getText())) {
        throw new Error(
          "the old translation has no checksum, so it may hold edits of yours; " +
            'run "tlacert: Translate PlusCal" to replace it',
        );
      }
      return found.map((edit) => server.fromProtocol.asTextEdit(edit));
    } catch (error) {
      complain(TITLE, error);
      return [];
    }
  };
  const beforeSave = async (document: vscode.TextDocument) => {
    const pending = edits(document, false);
    const prompt = await Promise.race([pending, setTimeout(LONGEST_DELAY)]);
    if (prompt) return prompt;
    void pending.then(async (late) => (await apply(document, late)) && document.save());
    return [];
  };
  return [
    vscode.workspace.onWillSaveTextDocument((event) => {
      const { document, reason } = event;
      const isWanted = vscode.workspace
        .getConfiguration("tlacert", document)
        .get("translateOnSave");
      // A save after a delay comes while the algorithm is still being typed.
      const isDeliberate = reason !== vscode.TextDocumentSaveReason.AfterDelay;
      if (document.languageId === MODULE && isWanted === true && isDeliberate) {
        if (document.getText().includes("algorithm")) event.waitUntil(beforeSave(document));
      }
    }),
    vscode.commands.registerCommand("tlacert.translate", async () => {
      const document = activeModule()?.document;
      if (document) await apply(document, await edits(document, true));
    }),
  ];
}

async function apply(document: vscode.TextDocument, edits: vscode.TextEdit[]): Promise<boolean> {
  const edit = new vscode.WorkspaceEdit();
  edit.set(document.uri, edits);
  return edits.length > 0 && (await vscode.workspace.applyEdit(edit));
}
