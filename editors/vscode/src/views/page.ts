// What the webviews share. Strings become text nodes, and never markup.

import type { FromView } from "./messages";

declare function acquireVsCodeApi(): { postMessage(message: FromView): void };
const editor = acquireVsCodeApi();

type Child = Node | string | false | null;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  for (const child of children) if (child) made.append(child);
  return made;
}

/** A message, in which backticks enclose code. */
export function prose(text: string): Child[] {
  return text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

export function button(className: string, text: string, press: () => void): HTMLButtonElement {
  const made = element("button", className, text);
  made.addEventListener("click", press);
  return made;
}

export function choose(chosen: number): void {
  editor.postMessage({ chosen });
}

export function fill(children: Child[]): void {
  document.querySelector("main")?.replaceChildren(element("div", "", ...children));
}

/** Asks for the first message too. */
export function listen(receive: (message: unknown) => void): void {
  window.addEventListener("message", (event) => receive(event.data));
  editor.postMessage({});
}
