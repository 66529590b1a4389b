// The viewer of traces, and the latest trace of each model.

import * as vscode from "vscode";

import type { Outcome } from "./protocol";
import type { FromView, TracePage } from "./views/messages";
import { loadView } from "./webview";

export class Traces implements vscode.Disposable {
  /** By model, the latest last. */
  private readonly pages = new Map<string, TracePage>();
  private panel?: vscode.WebviewPanel;
  private shown?: TracePage;

  constructor(private readonly home: vscode.Uri) {}

  keep(model: string, title: string, { trace, error, summary, isCurrent }: Outcome): void {
    if (trace) this.pages.set(model, { title, trace, error, summary, isCurrent });
  }

  forget(model: string): void {
    this.pages.delete(model);
  }

  outdate(): void {
    if (this.shown?.isCurrent) void this.panel?.webview.postMessage("outdated");
    for (const page of [...this.pages.values(), this.shown]) {
      if (page) page.isCurrent = false;
    }
  }

  /** Without a model, the latest trace. */
  show(model?: string): void {
    const page = model === undefined ? [...this.pages.values()].at(-1) : this.pages.get(model);
    if (!page) {
      void vscode.window.showInformationMessage("There is no trace. A model that fails has one.");
      return;
    }
    this.shown = page;
    this.panel ??= this.open();
    this.panel.title = `Trace of ${page.title}`;
    this.panel.reveal(undefined, true);
    void this.panel.webview.postMessage(page);
  }

  private open(): vscode.WebviewPanel {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableFindWidget: true, retainContextWhenHidden: true };
    const panel = vscode.window.createWebviewPanel("tlacert.trace", "Trace", place, options);
    panel.onDidDispose(() => (this.panel = undefined));
    panel.webview.onDidReceiveMessage(({ chosen }: FromView) =>
      chosen === undefined ? panel.webview.postMessage(this.shown) : this.goToAction(chosen),
    );
    loadView(panel.webview, this.home, "trace");
    return panel;
  }

  private async goToAction(state: number) {
    const location = this.shown?.trace.states[state]?.location;
    if (!location) return;
    const uri = vscode.Uri.parse(location.uri);
    const { start, end } = location.range;
    const editors = vscode.window.visibleTextEditors;
    const open = editors.find(({ document }) => document.uri.toString() === uri.toString());
    await vscode.window.showTextDocument(uri, {
      viewColumn: open?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
