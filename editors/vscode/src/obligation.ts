// The side panel with the obligation at the cursor.

import * as vscode from "vscode";

import { GRACE } from "./gutter";
import { activeModule, MODULE } from "./languages";
import type { Step } from "./protocol";
import { editorCommand, type Server } from "./server";
import type { FromView, ObligationPage } from "./views/messages";
import { loadView } from "./webview";

const VIEW = "tlacert.obligation";
/** Milliseconds in which a keystroke's several events become one question. */
const PAUSE = 15;

export function showObligation(server: Server, home: vscode.Uri): vscode.Disposable[] {
  let view: vscode.WebviewView | undefined;
  let page: ObligationPage = { notice: "Open a TLA+ module to see what its steps must show." };
  let timer: NodeJS.Timeout | undefined;
  let expiry: NodeJS.Timeout | undefined;
  /** The version of each module whose steps the server has sent. */
  const planned = new Map<string, number>();

  const show = (next: ObligationPage) => {
    clearTimeout(expiry);
    expiry = undefined;
    page = next;
    void view?.webview.postMessage(page);
  };
  // It asks even while the panel is hidden. The question makes the client send the edits that it
  // would hold back, and has the steps near the cursor proved first.
  const update = async () => {
    const editor = activeModule();
    if (!editor || !server.isRunning) return;
    const { document, selection } = editor;
    const textDocument = server.document(document);
    const position = server.toProtocol.asPosition(selection.active);
    const isPlanned = planned.get(textDocument.uri) === textDocument.version;
    const step = await server.ask<Step | null>("tlacert/step", { textDocument, position });
    if (document.version !== textDocument.version) return;
    if (step) show({ step, statement: statement(document, step) });
    else if (isPlanned) show({ notice: "No step is checked while the module has errors." });
  };
  const updateSoon = () => {
    timer ??= setTimeout(() => {
      timer = undefined;
      update().catch(() => show({ notice: "The server has not answered." }));
    }, PAUSE);
  };
  const act = ({ chosen }: FromView) => {
    if (chosen === undefined) return void view?.webview.postMessage(page);
    const command = "step" in page ? page.step.commands[chosen] : undefined;
    const args: unknown[] = command?.arguments ?? [];
    if (command) void vscode.commands.executeCommand(editorCommand(command.command), ...args);
  };

  return [
    vscode.window.registerWebviewViewProvider(VIEW, {
      resolveWebviewView(resolved) {
        view = resolved;
        resolved.onDidDispose(() => (view = undefined));
        resolved.webview.onDidReceiveMessage(act);
        loadView(resolved.webview, home, "obligation");
      },
    }),
    vscode.commands.registerCommand("tlacert.obligation.show", () =>
      vscode.commands.executeCommand(`${VIEW}.focus`, { preserveFocus: true }),
    ),
    server.onSteps(({ uri, version }) => {
      planned.set(uri, version);
      updateSoon();
    }),
    server.onRunning((isRunning) => {
      planned.clear();
      if (!isRunning && "step" in page) show({ notice: "The server is not running." });
    }),
    vscode.window.onDidChangeActiveTextEditor(updateSoon),
    vscode.window.onDidChangeTextEditorSelection(updateSoon),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (document.languageId !== MODULE || contentChanges.length === 0) return;
      if ("step" in page)
        expiry ??= setTimeout(() => show({ notice: "The module has changed." }), GRACE);
      updateSoon();
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => {
      planned.delete(uri.toString());
      if ("step" in page && page.step.location?.uri === uri.toString()) {
        show({ notice: "The module is closed." });
      }
    }),
  ];
}

function statement(document: vscode.TextDocument, { location }: Step): string {
  if (!location) return "";
  const { line, character } = location.range.start;
  return document.lineAt(line).text.slice(character).replace(/-{4,}/g, "").trim();
}
