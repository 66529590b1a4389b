// The models of the workspace, in the Testing view.

import { posix } from "node:path";

import * as vscode from "vscode";
import type { Disposable } from "vscode-languageclient";

import { CONFIG, MODULE } from "./languages";
import { complain, plain, reason } from "./notices";
import type { Model, Outcome } from "./protocol";
import { editorCommand, isCancellation, type Server } from "./server";
import type { Traces } from "./traces";

const RUN = "tlacert.runModel";
const STOP = "tlacert.stopModel";
const CONFIGURATIONS = "**/{*.cfg,tlacert.toml}";
/** Milliseconds after a file has changed before the models are looked for again. */
const PAUSE = 500;

export function offerModels(server: Server, traces: Traces): Disposable[] {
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
    server.onRunning(() => models.outdate()),
    server.onOutdated(() => models.outdate()),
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
  /** Those whose verdict is of the files as they are. */
  private readonly current = new Set<vscode.TestItem>();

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
      if (!token.isCancellationRequested && !isCancellation(error))
        complain("Find the models", error);
    }
  }

  /** Any model may import the file that has changed. */
  outdate(): void {
    this.retire([...this.current]);
    this.traces.outdate();
  }

  private retire(items: vscode.TestItem[]) {
    for (const item of items) {
      this.current.delete(item);
      item.description = "changed since it was run";
    }
    if (items.length > 0) this.controller.invalidateTestResults(items);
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
    items.forEach((item) => run.enqueued(item));
    for (const item of items) {
      if (run.token.isCancellationRequested) run.skipped(item);
      else await this.explore(run, item);
    }
    run.end();
  }

  private async explore(run: vscode.TestRun, item: vscode.TestItem) {
    const model = this.models.get(item);
    if (!model) return;
    const describe = (text: string) => void (item.description = plain(text));
    const start = Date.now();
    run.started(item);
    describe("starting");
    this.current.delete(item);
    this.traces.forget(item.id);
    try {
      const args = [model.module, model.config, model.variant];
      const outcome = await this.server.execute<Outcome>(RUN, args, run.token, describe);
      describe(outcome?.summary ?? "stopped");
      if (outcome) this.conclude(run, item, outcome, Date.now() - start);
      else run.skipped(item);
      if (outcome?.isCurrent) this.current.add(item);
      else if (outcome) this.retire([item]);
    } catch (error) {
      describe("");
      run.errored(item, new vscode.TestMessage(reason(error)));
    }
  }

  private conclude(run: vscode.TestRun, item: vscode.TestItem, outcome: Outcome, time: number) {
    const report = `${item.label}\n${outcome.report || outcome.summary}\n\n`;
    run.appendOutput(report.replaceAll("\n", "\r\n"), undefined, item);
    this.traces.keep(item.id, item.label, outcome);
    if (outcome.passes) {
      run.passed(item, time);
      return;
    }
    // It has no location, since the server's diagnostic marks the place already.
    const message = [outcome.error, outcome.summary].filter(Boolean).join("\n");
    run.failed(item, new vscode.TestMessage(message), time);
    if (outcome.trace) this.traces.show(item.id);
  }
}
