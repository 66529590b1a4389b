// The status bar's word on whether the archive is current, and the command that updates it.

import { posix, resolve } from "node:path";

import * as vscode from "vscode";
import type { Disposable } from "vscode-languageclient";

import { type Standing, standingOf } from "./frozen";
import { exists } from "./languages";
import type { Program } from "./program";
import type { Server } from "./server";

const UPDATE = "tlacert.archive.update";
/** What `check` reads, and the usual names of the data that a model reads. */
const INPUT = /(\.(tla|cfg|pml|xml|tlacert|jar|json|ndjson|csv|txt|log)|\/tlacert\.toml)$/i;
/** Milliseconds without a change on disk before the archive is rechecked. */
const PAUSE = 1000;
const MOST_DETAILS = 8;

const LOOKS: Record<Standing["kind"], [text: string, meaning: string]> = {
  current: [
    "$(verified) Archive current",
    "Each certificate fits the saved files, and was rechecked.",
  ],
  failing: ["$(error) Archive not ok", "No certificate is stale, and not everything holds."],
  stale: [
    "$(warning) Archive stale",
    "A certificate is missing, stale or rejected. If its source is gone, run tlacert check --prune.",
  ],
  absent: ["$(archive) No archive", "This folder has no certificates yet."],
  checking: ["$(sync~spin) Archive", "The certificates are being rechecked."],
  unknown: ["$(question) Archive not checked", "The recheck did not come to an end."],
};

export function watchArchives(program: Program, server: Server): Disposable[] {
  const item = vscode.window.createStatusBarItem("archive", vscode.StatusBarAlignment.Left, 0);
  item.name = "tlacert Archive";
  item.command = UPDATE;
  const watcher = vscode.workspace.createFileSystemWatcher("**");
  let folder = currentFolder();
  let timer: NodeJS.Timeout | undefined;
  let running = new AbortController();

  const stop = () => {
    clearTimeout(timer);
    running.abort();
  };
  const recheck = () => {
    stop();
    const settings = folder && settingsOf(folder);
    if (!settings || settings.seconds <= 0) {
      item.hide();
      return;
    }
    const { signal } = (running = new AbortController());
    const look = async () => {
      const standing: Standing = (await exists(vscode.Uri.file(settings.archive)))
        ? await standingOf(program, settings, signal)
        : { kind: "absent", details: [] };
      if (!signal.aborted) show(item, standing);
    };
    show(item, { kind: "checking", details: [] });
    timer = setTimeout(() => void look(), PAUSE);
  };
  const changed = (uri: vscode.Uri) => {
    if (INPUT.test(uri.path)) recheck();
  };
  // Of a folder that is moved, only its own name is told.
  const cameOrWent = (uri: vscode.Uri) => {
    const isHidden = /(^|\/)\./.test(vscode.workspace.asRelativePath(uri, false));
    if (!isHidden && posix.extname(uri.path) === "") recheck();
    else changed(uri);
  };
  const followEditor = () => {
    const next = currentFolder(folder);
    if (next?.uri.toString() === folder?.uri.toString()) return;
    folder = next;
    recheck();
  };

  recheck();
  return [
    item,
    watcher,
    new vscode.Disposable(stop),
    watcher.onDidChange(changed),
    watcher.onDidCreate(cameOrWent),
    watcher.onDidDelete(cameOrWent),
    // These two also tell of files outside the workspace.
    vscode.workspace.onDidSaveTextDocument((document) => changed(document.uri)),
    server.onOutdated(recheck),
    vscode.window.onDidChangeActiveTextEditor(followEditor),
    vscode.workspace.onDidChangeWorkspaceFolders(followEditor),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("tlacert")) recheck();
    }),
    vscode.tasks.onDidEndTask(({ execution }) => {
      if (execution.task.source === "tlacert") recheck();
    }),
    vscode.commands.registerCommand(UPDATE, async () => {
      if (folder) await vscode.tasks.executeTask(updateTask(program, folder));
    }),
  ];
}

/** That of the active editor, or else the `earlier` one. */
function currentFolder(earlier?: vscode.WorkspaceFolder): vscode.WorkspaceFolder | undefined {
  const uris = [vscode.window.activeTextEditor?.document.uri, earlier?.uri];
  const folders = uris.map((uri) => uri && vscode.workspace.getWorkspaceFolder(uri));
  return [...folders, vscode.workspace.workspaceFolders?.[0]].find(
    (it) => it?.uri.scheme === "file",
  );
}

function settingsOf({ uri }: vscode.WorkspaceFolder) {
  const settings = vscode.workspace.getConfiguration("tlacert.archive", uri);
  const archive = resolve(uri.fsPath, settings.get("folder", "certificates"));
  return { folder: uri.fsPath, archive, seconds: settings.get("seconds", 60) };
}

function show(item: vscode.StatusBarItem, { kind, details }: Standing) {
  const [text, meaning] = LOOKS[kind];
  const isAlarming = kind === "stale" || kind === "failing";
  item.text = text;
  item.tooltip = [meaning, ...details.slice(0, MOST_DETAILS), "Click to run tlacert check."].join(
    "\n",
  );
  item.backgroundColor = isAlarming
    ? new vscode.ThemeColor("statusBarItem.warningBackground")
    : undefined;
  item.show();
}

function updateTask(program: Program, folder: vscode.WorkspaceFolder): vscode.Task {
  const { command, args } = program.command("check", `--archive=${settingsOf(folder).archive}`);
  const execution = new vscode.ProcessExecution(command, args, { cwd: folder.uri.fsPath });
  const task = new vscode.Task({ type: "process" }, folder, "check", "tlacert", execution, []);
  task.presentationOptions = { clear: true, echo: false };
  return task;
}
