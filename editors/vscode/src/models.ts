// The models of the workspace, in the Testing view.

import { posix } from "node:path";

import * as vscode from "vscode";

import { CONFIG, MODULE } from "./languages";
import { complain, plain, reason } from "./notices";
import type { Model, Outcome } from "./protocol";
import { editorCommand, type Server } from "./server";
import type { Traces } from "./traces";

const RUN = "tlacert.runModel";
const STOP = "tlacert.stopModel";
const CONFIGURATIONS = "**/{*.cfg,tlacert.toml}";
/** Milliseconds after a file has changed before the models are looked for again. */
const PAUSE = 500;

export function offerModels(server: Server, traces: Traces): vscode.Disposable[] {
  const models = new Models(server, traces);
  const watcher = vscode.workspace.createFileSystemWatcher("**/{*.tla,*.cfg,tlacert.toml}");
  let timer: NodeJS.Timeout | undefined;
  const discoverSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(() => void models.discover(), PAUSE);
  };
  const changed = (uri: vscode.Uri) => {
    models.outdate();
    // A module's text seldom decides which models there are, and the search reads them all.
    if (!uri.path.endsWith(".tla")) discoverSoon();
  };
  return [
    models.controller,
    watcher,
    watcher.onDidCreate(discoverSoon),
    watcher.onDidDelete(discoverSoon),
    watcher.onDidChange(changed),
    vscode.workspace.onDidChangeWorkspaceFolders(discoverSoon),
    server.onRunning(discoverSoon),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const isOurs = [MODULE, CONFIG].includes(document.languageId);
      if (isOurs && contentChanges.length > 0) models.outdate();
    }),
    vscode.commands.registerCommand(editorCommand(RUN), (module: string, config: string) =>
      models.runOne({ module, config, variant: 0, settings: "" }),
    ),
    vscode.commands.registerCommand(editorCommand(STOP), (...model: unknown[]) =>
      server.execute(STOP, model),
    ),
    vscode.commands.registerCommand("tlacert.trace.show", (item?: vscode.TestItem) =>
      traces.show(item?.id),
    ),
  ];
}

class Models {
  readonly controller = vscode.tests.createTestController("tlacert", "TLA+ Models");
  private readonly models = new WeakMap<vscode.TestItem, Model>();
  private readonly profile: vscode.TestRunProfile;
  private discovery?: vscode.CancellationTokenSource;
  private hasResults = false;

  constructor(
    private readonly server: Server,
    private readonly traces: Traces,
  ) {
    const run = this.run.bind(this);
    this.profile = this.controller.createRunProfile("Explore", vscode.TestRunProfileKind.Run, run);
    this.controller.refreshHandler = () => this.discover();
  }

  async discover(): Promise<void> {
    this.discovery?.cancel();
    if (!this.server.isRunning) return;
    const { token } = (this.discovery = new vscode.CancellationTokenSource());
    try {
      const uris = (await vscode.workspace.findFiles(CONFIGURATIONS)).map(String);
      const found = await this.server.ask<Model[]>("tlacert/models", { uris }, token);
      this.controller.items.replace(found.map((model) => this.item(model)));
    } catch (error) {
      if (!token.isCancellationRequested) complain("Find the models", error);
    }
  }

  /** Any model may import the file that has changed. */
  outdate(): void {
    if (this.hasResults) this.controller.invalidateTestResults();
    this.hasResults = false;
    this.traces.outdate();
  }

  async runOne(model: Model): Promise<void> {
    const item = this.item(model);
    this.controller.items.add(item);
    await this.run(new vscode.TestRunRequest([item], [], this.profile));
  }

  private item(model: Model): vscode.TestItem {
    const [module, config] = [vscode.Uri.parse(model.module), vscode.Uri.parse(model.config)];
    const id = [module, config, model.variant].join(" ");
    const item = this.controller.items.get(id) ?? this.controller.createTestItem(id, "", config);
    const isNamesake = module.path.replace(/tla$/, "cfg") === config.path;
    const details = [isNamesake ? "" : posix.basename(module.path), model.settings].filter(Boolean);
    const label = vscode.workspace.asRelativePath(config);
    if (!item.label || model.settings) {
      item.label = plain(details.length > 0 ? `${label} (${details.join(", ")})` : label);
    }
    item.range = new vscode.Range(0, 0, 0, 0);
    this.models.set(item, model);
    return item;
  }

  /** One at a time, since each takes every core. */
  private async run(request: vscode.TestRunRequest): Promise<void> {
    const all = request.include ?? [...this.controller.items].map(([, item]) => item);
    const items = all.filter((item) => !request.exclude?.includes(item));
    // A verdict must not outlast the window, since the files may change while that is closed.
    const run = this.controller.createTestRun(request, undefined, false);
    const stale: vscode.TestItem[] = [];
    items.forEach((item) => run.enqueued(item));
    for (const item of items) {
      if (run.token.isCancellationRequested) run.skipped(item);
      else if ((await this.explore(run, item))?.isCurrent === false) stale.push(item);
    }
    run.end();
    this.hasResults = true;
    if (stale.length > 0) this.controller.invalidateTestResults(stale);
  }

  private async explore(run: vscode.TestRun, item: vscode.TestItem): Promise<Outcome | undefined> {
    const model = this.models.get(item);
    if (!model) return undefined;
    const describe = (text: string) => void (item.description = plain(text));
    const start = Date.now();
    run.started(item);
    describe("starting");
    this.traces.forget(item.id);
    try {
      const args = [model.module, model.config, model.variant];
      const outcome = await this.server.execute<Outcome>(RUN, args, run.token, describe);
      describe(outcome?.summary ?? "stopped");
      if (outcome) this.conclude(run, item, outcome, Date.now() - start);
      else run.skipped(item);
      return outcome;
    } catch (error) {
      describe("");
      run.errored(item, new vscode.TestMessage(reason(error)));
      return undefined;
    }
  }

  private conclude(run: vscode.TestRun, item: vscode.TestItem, outcome: Outcome, time: number) {
    const report = `${item.label}\n${outcome.report || outcome.summary}\n\n`;
    run.appendOutput(report.replaceAll("\n", "\r\n"), undefined, item);
    this.traces.keep(item.id, item.label, outcome);
    if (outcome.passes) return run.passed(item, time);
    // It has no location, since the server's diagnostic marks the place already.
    const message = [outcome.error, outcome.summary].filter(Boolean).join("\n");
    run.failed(item, new vscode.TestMessage(message), time);
    if (outcome.trace) this.traces.show(item.id);
  }
}
