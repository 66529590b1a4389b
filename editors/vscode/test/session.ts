// A code-server with the packaged extension in it, and a browser on that, both on this machine only.

import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

import { type Browser, chromium, type Page } from "playwright-core";

/** Milliseconds. Only so that something that never happens fails, however busy the machine is. */
export const PATIENCE = Number(process.env.PATIENCE ?? 120_000);

const QUIET = {
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "workbench.enableExperiments": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.languageDetection": false,
  "workbench.reduceMotion": "on",
  "window.autoDetectColorScheme": true,
  // code-server saves by itself, and VS Code on a desktop does not.
  "files.autoSave": "off",
  "editor.fontFamily": "DejaVu Sans Mono",
  "editor.scrollBeyondLastLine": false,
  "editor.stickyScroll.enabled": false,
  "editor.minimap.enabled": false,
  "editor.cursorBlinking": "solid",
};

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; .ci/vscode sets it`);
  return value;
}

export class Session {
  /** The requests of the page to another host, which were refused. */
  readonly strays: string[] = [];
  /** The folder that is opened. The space is there because users' paths have them. */
  readonly project: string;
  private server?: ChildProcess;
  private browser?: Browser;

  private constructor(readonly scratch: string) {
    this.project = join(scratch, "my specs");
  }

  static async create(): Promise<Session> {
    const session = new Session(await mkdtemp(join(tmpdir(), "tlacert-vscode-")));
    await mkdir(session.project);
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => void session.end().finally(() => process.exit(1)));
    }
    return session;
  }

  async start(settings: object, otherExtensions: string[] = []): Promise<Page> {
    const address = await this.serve(settings, [required("VSIX"), ...otherExtensions]);
    this.browser = await chromium.launch({
      executablePath: required("CHROMIUM"),
      timeout: PATIENCE,
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    const context = await this.browser.newContext({
      viewport: { width: 1120, height: 760 },
      permissions: ["clipboard-read", "clipboard-write"],
    });
    context.setDefaultTimeout(PATIENCE);
    context.on("requestfailed", (request) => {
      if (request.failure()?.errorText.includes("NAME_NOT_RESOLVED"))
        this.strays.push(request.url());
    });
    const page = await context.newPage();
    await page.goto(`${address}?folder=${encodeURIComponent(this.project)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return page;
  }

  private async serve(settings: object, extensions: string[]): Promise<string> {
    const program = required("CODE_SERVER");
    const inside = (...path: string[]) => join(this.scratch, ...path);
    await mkdir(inside("data", "User"), { recursive: true });
    await mkdir(inside("tmp"));
    await writeFile(
      inside("data", "User", "settings.json"),
      JSON.stringify({ ...QUIET, ...settings }),
    );
    await writeFile(inside("config.yaml"), "auth: none\nbind-addr: 127.0.0.1:0\n");
    const env = {
      HOME: this.scratch,
      TMPDIR: inside("tmp"),
      PATH: [dirname(program), "/usr/bin", "/bin"].join(delimiter),
      // No marketplace.
      EXTENSIONS_GALLERY: "{}",
    };
    const args = [
      ...["--config", inside("config.yaml"), "--user-data-dir", inside("data")],
      ...["--extensions-dir", inside("extensions")],
      ...["--disable-telemetry", "--disable-update-check", "--disable-proxy"],
    ];
    const installs = extensions.flatMap((file) => ["--install-extension", file]);
    await promisify(execFile)(program, [...args, ...installs], { env, timeout: PATIENCE });
    // A group of its own, so that all that it starts can be ended together.
    const server = spawn(program, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    let complaints = "";
    server.stderr.on("data", (chunk: Buffer) => (complaints += chunk.toString()));
    this.server = server;
    const signal = AbortSignal.timeout(PATIENCE);
    for await (const line of createInterface({ input: server.stdout, signal })) {
      const address = /listening on (http:\S+)/.exec(line)?.[1];
      if (address) {
        setImmediate(() => server.stdout.resume());
        return address;
      }
    }
    throw new Error(`code-server did not start\n${complaints}`);
  }

  async end(): Promise<void> {
    const { server } = this;
    if (server?.pid !== undefined && server.exitCode === null && server.signalCode === null) {
      process.kill(-server.pid, "SIGKILL");
      await once(server, "exit");
    }
    await this.browser?.close();
    await rm(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
