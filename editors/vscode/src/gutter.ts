// The status of each step, in the gutter.

import * as vscode from "vscode";
import type { Disposable } from "vscode-languageclient";

import { type ProofSteps, type Status, STATUSES } from "./protocol";
import type { Server } from "./server";

/** How long a status may outlast an edit, in milliseconds. Without this it would flicker. */
export const GRACE = 400;

export function showStatuses(server: Server, home: vscode.Uri): Disposable[] {
  const decorations = new Map(STATUSES.map((status) => [status, decoration(home, status)]));
  const known = new Map<string, ProofSteps>();
  const spinner = vscode.window.createStatusBarItem("proving", vscode.StatusBarAlignment.Left, -1);
  spinner.name = "tlacert Proofs";
  spinner.text = "$(sync~spin) Proving";
  const expiries = new Map<string, NodeJS.Timeout>();

  const draw = (editor: vscode.TextEditor) => {
    const sent = known.get(editor.document.uri.toString());
    const lines = byLine(sent, editor.document);
    for (const [status, decoration] of decorations) {
      const own = [...lines].filter(([, it]) => it === status);
      editor.setDecorations(
        decoration,
        own.map(([line]) => new vscode.Range(line, 0, line, 0)),
      );
    }
  };
  const drawAll = (uri?: string) => {
    const editors = vscode.window.visibleTextEditors;
    editors.filter((it) => !uri || it.document.uri.toString() === uri).forEach(draw);
    if ([...known.values()].some((sent) => sent.busy)) spinner.show();
    else spinner.hide();
  };
  const refresh = (uri: string) => {
    clearTimeout(expiries.get(uri));
    expiries.delete(uri);
    drawAll(uri);
  };

  return [
    ...decorations.values(),
    spinner,
    server.onSteps((sent) => {
      const uri = vscode.Uri.parse(sent.uri).toString();
      const document = vscode.workspace.textDocuments.find((it) => it.uri.toString() === uri);
      if (document?.version !== sent.version) return;
      known.set(uri, sent);
      refresh(uri);
    }),
    server.onRunning(() => {
      known.clear();
      drawAll();
    }),
    vscode.window.onDidChangeVisibleTextEditors(() => drawAll()),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const uri = document.uri.toString();
      if (known.has(uri) && contentChanges.length > 0 && !expiries.has(uri)) {
        expiries.set(uri, setTimeout(refresh, GRACE, uri));
      }
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      if (known.delete(uri.toString())) drawAll(uri.toString());
    }),
  ];
}

/** A line with several steps has the worst status. Nothing said of an older text still holds. */
function byLine(sent: ProofSteps | undefined, document: vscode.TextDocument): Map<number, Status> {
  const lines = new Map<number, Status>();
  const rank = (status: Status) => STATUSES.indexOf(status);
  for (const { status, range } of sent?.steps ?? []) {
    const own = sent?.version === document.version ? status : "pending";
    const { line } = range.start;
    if (rank(own) >= rank(lines.get(line) ?? "proved")) lines.set(line, own);
  }
  return lines;
}

function decoration(home: vscode.Uri, status: Status): vscode.TextEditorDecorationType {
  const isOpen = status === "omitted" || status === "missing";
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.joinPath(home, "media", "status", `${status}.svg`),
    gutterIconSize: "80%",
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
    // A failed step has its diagnostic's mark there.
    overviewRulerColor: isOpen ? new vscode.ThemeColor("editorWarning.foreground") : undefined,
  });
}
