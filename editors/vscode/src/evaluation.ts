// The command that evaluates the selection.

import * as vscode from "vscode";

import { activeModule } from "./languages";
import { complain, plain } from "./notices";
import type { Evaluation } from "./protocol";
import type { Renderings } from "./renderings";
import { isCancellation, type Server } from "./server";

const TITLE = "Evaluate";
/** A value with more characters than this gets a document. */
const SHORT = 200;

export function offerEvaluation(server: Server, renderings: Renderings): vscode.Disposable[] {
  const evaluate = async ({ document, selection }: vscode.TextEditor) => {
    const word = selection.isEmpty ? document.getWordRangeAtPosition(selection.active) : undefined;
    const range = server.toProtocol.asRange(word ?? selection);
    const parameters = { textDocument: server.document(document), range };
    const { value, config } = await vscode.window.withProgress(
      { title: TITLE, location: vscode.ProgressLocation.Notification, cancellable: true },
      (_, token) => server.ask<Evaluation>("tlacert/evaluate", parameters, token),
    );
    const origin = config ? `with the constants of ${config}` : "";
    if (value.length > SHORT) {
      return renderings.show("Value.tla", origin ? `\\* ${origin}\n${value}` : value);
    }
    const message = plain(origin ? `${value}  (${origin})` : value);
    void vscode.window.showInformationMessage(message, "Copy").then(async (choice) => {
      if (choice) await vscode.env.clipboard.writeText(value);
    });
  };
  return [
    vscode.commands.registerCommand("tlacert.evaluate", async () => {
      const editor = activeModule();
      try {
        if (editor) await evaluate(editor);
      } catch (error) {
        if (!isCancellation(error)) complain(TITLE, error);
      }
    }),
  ];
}
