// The commands that rewrite a proof. The server does the work and makes the edit.

import * as vscode from "vscode";

import { activeModule } from "./languages";
import { complain, plain } from "./notices";
import { editorCommand, type Server } from "./server";

const TITLES = {
  "tlacert.completeProof": "Complete this proof",
  "tlacert.splitStep": "Split this step",
  "tlacert.removeUnusedCitations": "Remove unused citations",
  "tlacert.inferInvariant": "Infer an invariant",
};
const STOP = "tlacert.stopRewrite";

export function offerRewrites(server: Server): vscode.Disposable[] {
  const atCursor = () => {
    const editor = activeModule();
    if (!editor) throw new Error("open a module first");
    return [
      server.document(editor.document),
      server.toProtocol.asPosition(editor.selection.active),
    ];
  };
  // A code action names its place, and the command palette does not.
  const rewrite = async (command: string, title: string, place: unknown[]) => {
    const options = { title, location: vscode.ProgressLocation.Notification, cancellable: true };
    try {
      const args = place.length > 0 ? place : atCursor();
      await vscode.window.withProgress(options, (progress, token) =>
        server.execute(command, args, token, (it) => progress.report({ message: plain(it) })),
      );
    } catch (error) {
      complain(title, error);
    }
  };
  return [
    ...Object.entries(TITLES).map(([command, title]) =>
      vscode.commands.registerCommand(editorCommand(command), (...place: unknown[]) =>
        rewrite(command, title, place),
      ),
    ),
    vscode.commands.registerCommand(editorCommand(STOP), (...place: unknown[]) =>
      server.execute(STOP, place),
    ),
  ];
}
