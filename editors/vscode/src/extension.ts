// Starts the parts of the extension. Those that run tlacert wait until the workspace is trusted.

import * as vscode from "vscode";

import { watchArchives } from "./archive";
import { offerEvaluation } from "./evaluation";
import { showStatuses } from "./gutter";
import { recogniseLanguages } from "./languages";
import { offerModels } from "./models";
import { showObligation } from "./obligation";
import { Program } from "./program";
import { Renderings } from "./renderings";
import { offerRewrites } from "./rewrites";
import { Server } from "./server";
import { Traces } from "./traces";
import { offerTranslation } from "./translation";

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(...recogniseLanguages());
  if (vscode.workspace.isTrusted) {
    await start(context);
  } else {
    context.subscriptions.push(vscode.workspace.onDidGrantWorkspaceTrust(() => start(context)));
  }
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

async function start({ extensionUri: home, subscriptions }: vscode.ExtensionContext) {
  const program = new Program(home);
  const renderings = new Renderings();
  const traces = new Traces(home);
  const started = new Server(program, renderings);
  server = started;
  subscriptions.push(
    renderings,
    traces,
    ...showStatuses(started, home),
    ...showObligation(started, home),
    ...offerRewrites(started),
    ...offerModels(started, traces),
    ...offerEvaluation(started, renderings),
    ...offerTranslation(started),
    ...watchArchives(program, started),
    vscode.commands.registerCommand("tlacert.restart", () => started.restart()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (Program.isChangedBy(change)) await started.restart();
    }),
  );
  await started.restart();
}
