// Draws a trace: a card for each state, and a tree for each value.

import type { State, Trace, Value } from "../protocol";
import type { TracePage } from "./messages";
import { button, choose, element, fill, listen, prose } from "./page";

/** So many states, or parts of a value, are drawn at a time. */
const BATCH = 100;
/** A changed value with no more parts than this starts unfolded. */
const SMALL = 12;
const SIGNS = { changed: "●", added: "+", removed: "−" };

const outdated = element("p", "outdated", "A file has changed since. Run the model again.");

listen((message) => {
  if (message === "outdated") outdated.hidden = false;
  else draw(message as TracePage);
});

function draw({ title, error, summary, isCurrent, trace }: TracePage) {
  const states = element("div", "states");
  inBatches(states, trace.states, (it, index) => state(it, index, trace));
  const filter = element("input", "");
  filter.type = "checkbox";
  filter.addEventListener("change", () => states.classList.toggle("only-changes", filter.checked));
  outdated.hidden = isCurrent;
  fill([
    element("h1", "", ...prose(error ?? title)),
    element("p", "quiet", `${title}: ${summary}`),
    outdated,
    element("label", "", filter, "Show only what changes"),
    states,
    ending(trace, states),
  ]);
}

function inBatches<T>(
  list: HTMLElement,
  items: T[],
  make: (item: T, index: number) => Node,
  from = 0,
) {
  const end = from + BATCH;
  list.append(...items.slice(from, end).map((item, index) => make(item, from + index)));
  if (end >= items.length) return;
  const more = button("link more", `Show more of the ${items.length - end} that follow`, () => {
    more.remove();
    inBatches(list, items, make, end);
  });
  list.append(more);
}

function state({ action, location, variables }: State, index: number, { loopsTo }: Trace) {
  const name = action ?? "initial state";
  const heading = element(
    "h2",
    "",
    element("span", "number", String(index + 1)),
    location ? button("link action", name, () => choose(index)) : element("span", "action", name),
    index === loopsTo && element("span", "badge", "the loop starts here"),
  );
  const isLooping = loopsTo !== null && index >= loopsTo;
  return element("section", isLooping ? "state loop" : "state", heading, ...variables.map(value));
}

function value({ key, text, change, children }: Value): HTMLElement {
  const sign = element("span", "sign", change && SIGNS[change]);
  sign.title = change ?? "";
  const line = [sign, key !== null && element("span", "key", key), element("span", "text", text)];
  const className = `value ${change ?? "same"}`;
  if (children.length === 0) return element("div", className, element("div", "line", ...line));
  const parts = element("div", "parts");
  const tree = element("details", className, element("summary", "line", ...line), parts);
  const unfold = () => {
    if (tree.open && !parts.hasChildNodes()) inBatches(parts, children, value);
  };
  tree.addEventListener("toggle", unfold);
  tree.open = change === "changed" && children.length <= SMALL;
  unfold();
  return tree;
}

function ending({ states, loopsTo }: Trace, list: HTMLElement) {
  if (loopsTo === null) return null;
  if (loopsTo === states.length - 1) {
    return element("p", "ending", `↻ State ${loopsTo + 1} repeats for ever.`);
  }
  const start = () => list.querySelector(".loop") ?? list.lastElementChild;
  const back = button("link", `state ${loopsTo + 1}`, () => start()?.scrollIntoView());
  return element("p", "ending", "↻ Back to ", back, ", and round again for ever.");
}
