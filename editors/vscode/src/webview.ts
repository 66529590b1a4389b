// The page of a webview. It holds nothing of the user's: that comes later, in messages.

import * as vscode from "vscode";

export function loadView(webview: vscode.Webview, home: vscode.Uri, name: string): void {
  const address = (...path: string[]) =>
    webview.asWebviewUri(vscode.Uri.joinPath(home, ...path)).toString();
  const roots = ["dist", "media"].map((folder) => vscode.Uri.joinPath(home, folder));
  const own = webview.cspSource;
  webview.options = { enableScripts: true, localResourceRoots: roots };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src ${own}; style-src ${own}; img-src ${own}">
<link rel="stylesheet" href="${address("media", `${name}.css`)}">
</head>
<body><main id="${name}"></main><script src="${address("dist", `${name}.js`)}"></script></body>
</html>`;
}
