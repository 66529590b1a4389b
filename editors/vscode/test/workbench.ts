// What a user does and sees in VS Code's window.

import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";

import type { FrameLocator, Locator, Page } from "playwright-core";

import { PATIENCE } from "./session";

/** Milliseconds between two looks at something that is awaited. */
const POLL = 100;

/** Repeats `check` until it no longer throws. */
export async function eventually<T>(check: () => Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE; ;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(POLL);
  }
}

/** The status that the gutter shows on each line in sight. It runs in the page. */
export function gutter(): Record<number, string> {
  const editor = document.querySelector(".editor-group-container.active .monaco-editor");
  const top = (element: Element) => Math.round(element.getBoundingClientRect().top);
  const numbers = [...(editor?.querySelectorAll(".line-numbers") ?? [])];
  const statuses: Record<number, string> = {};
  for (const mark of editor?.querySelectorAll(".glyph-margin-widgets .cgmr") ?? []) {
    const status = /([a-z]+)\.svg/.exec(getComputedStyle(mark).backgroundImage)?.[1];
    const line = numbers.find((number) => top(number) === top(mark))?.textContent;
    if (status && line) statuses[Number(line)] = status;
  }
  return statuses;
}

export class Workbench {
  readonly editor: Locator;
  readonly statusBar: Locator;
  private readonly picker: Locator;

  constructor(readonly page: Page) {
    this.editor = page.locator(".editor-group-container.active .monaco-editor").first();
    this.statusBar = page.locator(".part.statusbar");
    this.picker = page.locator(".quick-input-widget");
  }

  /** Types into the box at the top, and takes the entry that has the `label`. */
  private async pick(text: string, label: string) {
    // The list is made once for each text, and a command may yet be on its way into it.
    await eventually(async () => {
      const timeout = 5000;
      if (await this.picker.isVisible()) await this.page.keyboard.press("Escape");
      await this.page.locator(".command-center-center").click({ timeout });
      await this.picker.locator("input").first().fill(text, { timeout });
      const rows = this.picker.locator(".monaco-list-row .label-name");
      await rows.filter({ hasText: label }).first().click({ timeout });
    });
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.pick(file, file);
    await this.editor.and(this.page.locator(`[data-uri$="/${file}"].focused`)).waitFor();
  }

  async goTo(line: number, column = 1): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
    await this.statusBar.getByText(`Ln ${line}, Col`).waitFor();
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Unlike typing, this brings no indentation and no closing bracket. */
  async paste(text: string): Promise<void> {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.press("Control+V");
  }

  /** The lines of the active editor that are in sight. */
  async text(): Promise<string> {
    const lines = await this.editor.locator(".view-lines > .view-line").evaluateAll((all) => {
      const top = (line: Element) => line.getBoundingClientRect().top;
      return all.sort((a, b) => top(a) - top(b)).map((line) => line.textContent);
    });
    return lines.join("\n").replaceAll("\u00a0", " ");
  }

  async shows(pattern: RegExp): Promise<void> {
    await eventually(async () => assert.match(await this.text(), pattern));
  }

  /** Waits until the statuses in the gutter, from the top and joined by spaces, match. */
  async marks(pattern: RegExp): Promise<void> {
    await eventually(async () => {
      assert.match(Object.values(await this.page.evaluate(gutter)).join(" "), pattern);
    });
  }

  /** The colour of the first token with exactly this text. */
  colour(token: string): Promise<string | undefined> {
    return this.editor.locator(".view-line span span").evaluateAll((all, wanted) => {
      const found = all.find((it) => it.textContent.replaceAll("\u00a0", " ").trim() === wanted);
      return found && getComputedStyle(found).color;
    }, token);
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-toast").filter({ hasText: text }).first();
  }

  async codeAction(title: string): Promise<void> {
    const entry = this.page.locator(".action-widget .monaco-list-row").filter({ hasText: title });
    await eventually(async () => {
      await this.press("Escape", "Control+.");
      await entry.first().waitFor({ timeout: 3000 });
    });
    // The menu ignores a click until the mouse has moved over it.
    await entry.first().hover({ force: true });
    await entry.first().click();
  }

  webview(purpose: "side" | "editor"): FrameLocator {
    const isView = '[src*="purpose=webviewView"]';
    const outer = `iframe.webview${purpose === "side" ? isView : `:not(${isView})`}`;
    return this.page.frameLocator(outer).frameLocator("#active-frame");
  }

  /** Closes every editor, and throws its changes away. */
  async tidy(): Promise<void> {
    const tabs = this.page.locator(".tabs-container .tab");
    for (let count; (count = await tabs.count()) > 0;) {
      await tabs.last().click();
      await this.command("View: Revert and Close Editor");
      await eventually(async () => assert.ok((await tabs.count()) < count));
    }
    await this.command("Notifications: Clear All Notifications");
  }

  /** In a light and a dark theme, if pictures are asked for. */
  async screenshots(name: string): Promise<void> {
    const folder = process.env.SCREENSHOTS;
    if (!folder) return;
    for (const [colorScheme, theme] of [
      ["dark", "vs-dark"],
      ["light", "vs"],
    ] as const) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.locator(`.monaco-workbench.${theme}`).waitFor();
      // The webviews follow the window, and give no common sign of having done so.
      await pause(1500);
      await this.page.screenshot({ path: join(folder, `${name}-${colorScheme}.png`) });
    }
  }
}
