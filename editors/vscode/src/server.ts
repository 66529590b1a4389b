// The connection to `tlacert lsp`.

import { randomUUID } from "node:crypto";

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { CONFIG, MODULE } from "./languages";
import { plain } from "./notices";
import type { Program } from "./program";
import type { ProofSteps } from "./protocol";
import type { Renderings } from "./renderings";

/** The editor's command for each of the server's. */
const COMMANDS = new Map([
  ["tlacert.completeProof", "tlacert.proof.complete"],
  ["tlacert.splitStep", "tlacert.proof.split"],
  ["tlacert.removeUnusedCitations", "tlacert.proof.trim"],
  ["tlacert.inferInvariant", "tlacert.proof.infer"],
  ["tlacert.stopRewrite", "tlacert.proof.stop"],
  ["tlacert.runModel", "tlacert.model.run"],
  ["tlacert.stopModel", "tlacert.model.stop"],
]);

export function editorCommand(serverCommand: string): string {
  return COMMANDS.get(serverCommand) ?? serverCommand;
}

/** Leaves the server's commands unregistered, since the TLA+ extension may have their names. */
class Client extends lsp.LanguageClient {
  override registerFeature(feature: lsp.StaticFeature | lsp.DynamicFeature<unknown>): void {
    const method = "registrationType" in feature ? feature.registrationType.method : undefined;
    if (method !== lsp.ExecuteCommandRequest.method) super.registerFeature(feature);
  }
}

export class Server {
  private readonly steps = new vscode.EventEmitter<ProofSteps>();
  private readonly running = new vscode.EventEmitter<boolean>();
  private readonly outdated = new vscode.EventEmitter<void>();
  readonly onSteps = this.steps.event;
  readonly onRunning = this.running.event;
  /** A file has changed that the verdict of a model came from, wherever it is. */
  readonly onOutdated = this.outdated.event;

  private readonly log = vscode.window.createOutputChannel("tlacert");
  private client: Client;
  private restarting = Promise.resolve();

  constructor(
    private readonly program: Program,
    private readonly renderings: Renderings,
  ) {
    this.client = this.connect();
  }

  private connect(): Client {
    const { renderings } = this;
    const client = new Client("tlacert", "tlacert", this.program.command("lsp"), {
      outputChannel: this.log,
      documentSelector: [
        { language: MODULE, scheme: "file" },
        { language: MODULE, scheme: "untitled" },
        { language: CONFIG, scheme: "file" },
        { language: CONFIG, scheme: "untitled", pattern: "**/*.cfg" },
      ],
      initializationOptions: { proofSteps: true },
      // A refusal is an ordinary answer, and is shown where it was asked for.
      revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
      middleware: {
        handleDiagnostics: (uri, diagnostics, next) => next(uri, renderings.link(uri, diagnostics)),
        provideCodeLenses: async (document, token, next) => renamed(await next(document, token)),
        provideCodeActions: async (document, range, context, token, next) =>
          renamed(await next(document, range, context, token)),
      },
    });
    client.onNotification("tlacert/proofSteps", (steps: ProofSteps) => this.steps.fire(steps));
    client.onNotification("tlacert/outdated", () => this.outdated.fire());
    client.onDidChangeState(({ newState }) => {
      const isRunning = newState === lsp.State.Running;
      if (isRunning) client.onNotification(lsp.ShowMessageNotification.type, show);
      this.running.fire(isRunning);
    });
    return client;
  }

  /** With a new client, since one that has failed to start never starts again. */
  restart(): Promise<void> {
    // The client tells the user what has gone wrong.
    const ignore = () => undefined;
    return (this.restarting = this.restarting.then(async () => {
      await this.stop().catch(ignore);
      this.client = this.connect();
      await this.client.start().catch(ignore);
    }));
  }

  async stop(): Promise<void> {
    if (this.client.isRunning()) await this.client.stop();
  }

  get isRunning(): boolean {
    return this.client.isRunning();
  }

  ask<T>(method: string, parameters: object, token?: vscode.CancellationToken): Promise<T> {
    return token
      ? this.client.sendRequest<T>(method, parameters, token)
      : this.client.sendRequest<T>(method, parameters);
  }

  /** Runs one of the server's commands to its end. Gives nothing if it is stopped. */
  async execute<T>(
    command: string,
    args: unknown[],
    token?: vscode.CancellationToken,
    onProgress?: (message: string) => void,
  ): Promise<T | undefined> {
    const workDoneToken = randomUUID();
    const listening = this.client.onProgress(lsp.WorkDoneProgress.type, workDoneToken, (news) => {
      if (news.kind === "report" && news.message) onProgress?.(news.message);
    });
    try {
      const parameters = { command, arguments: args, workDoneToken };
      return await this.ask<T>(lsp.ExecuteCommandRequest.method, parameters, token);
    } catch (error) {
      if (isCancellation(error)) return undefined;
      throw error;
    } finally {
      listening.dispose();
    }
  }

  document(document: vscode.TextDocument): lsp.VersionedTextDocumentIdentifier {
    return this.client.code2ProtocolConverter.asVersionedTextDocumentIdentifier(document);
  }

  get toProtocol(): lsp.Code2ProtocolConverter {
    return this.client.code2ProtocolConverter;
  }

  get fromProtocol(): lsp.Protocol2CodeConverter {
    return this.client.protocol2CodeConverter;
  }
}

export function isCancellation(error: unknown): boolean {
  return error instanceof lsp.ResponseError && error.code === lsp.LSPErrorCodes.RequestCancelled;
}

function renamed<T extends { command?: vscode.Command | string }>(items: T[] | null | undefined) {
  for (const { command } of items ?? []) {
    if (typeof command === "object") command.command = editorCommand(command.command);
  }
  return items;
}

function show({ type, message }: lsp.ShowMessageParams) {
  if (type === lsp.MessageType.Error) void vscode.window.showErrorMessage(plain(message));
  else if (type === lsp.MessageType.Warning) void vscode.window.showWarningMessage(plain(message));
  else void vscode.window.showInformationMessage(plain(message));
}
