// Read-only documents for long texts: a diagnostic as the terminal shows it, or a large value.

import { createHash } from "node:crypto";

import * as vscode from "vscode";

const SCHEME = "tlacert-text";

export class Renderings implements vscode.Disposable {
  /** By what they are about, and then by their digests. */
  private readonly texts = new Map<string, Map<string, string>>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    provideTextDocumentContent: ({ query }) =>
      [...this.texts.values()].map((texts) => texts.get(query)).find(Boolean) ??
      "This is out of date.",
  });

  /** Makes the code of each diagnostic a link to its rendering. */
  link(file: vscode.Uri, diagnostics: vscode.Diagnostic[]): vscode.Diagnostic[] {
    const subject = file.toString();
    this.texts.delete(subject);
    for (const diagnostic of diagnostics) {
      const { code, data } = diagnostic as vscode.Diagnostic & { data?: { rendered?: string } };
      if (typeof code === "string" && data?.rendered) {
        diagnostic.code = { value: code, target: this.add(subject, code, data.rendered) };
      }
    }
    return diagnostics;
  }

  async show(title: string, text: string): Promise<void> {
    this.texts.delete(title);
    await vscode.window.showTextDocument(this.add(title, title, text), {
      viewColumn: vscode.ViewColumn.Beside,
    });
  }

  private add(subject: string, title: string, text: string): vscode.Uri {
    const query = createHash("sha256").update(text).digest("hex").slice(0, 16);
    this.texts.set(
      subject,
      (this.texts.get(subject) ?? new Map<string, string>()).set(query, text),
    );
    return vscode.Uri.from({ scheme: SCHEME, path: title, query });
  }

  dispose(): void {
    this.provider.dispose();
  }
}
