// Times, in the browser, from a keystroke to the step's new status in the gutter.
//
// Each chosen `BY` gets a new true fact that ends in `TRU`, an unknown name. The keystroke is the
// `E`. It makes an obligation that the server has not seen, and turns `pending` into a verdict.

import assert from "node:assert/strict";
import { cp, readFile } from "node:fs/promises";
import { basename, dirname, resolve } from "node:path";

import { PATIENCE, Session } from "./session";
import { eventually, gutter, Workbench } from "./workbench";

const SAMPLES = 60;
/** Of the median, in milliseconds. */
const TARGET = 500;

const [module, ...libraries] = process.argv.slice(2);
if (!module) {
  console.error("usage: .ci/vscode bench M.tla [LIBRARY...]");
  process.exit(2);
}

const session = await Session.create();
try {
  await cp(dirname(module), session.project, { recursive: true });
  const code = new Workbench(
    await session.start({
      "security.workspace.trust.enabled": false,
      "tlacert.searchPath": libraries.map((folder) => resolve(folder)),
    }),
  );
  await code.open(basename(module));
  const samples = [];
  for (const [index, place] of places(await readFile(module, "utf8")).entries()) {
    samples.push(await measure(code, place, 1000 + index));
  }
  const times = samples.map(({ time }) => Math.round(time)).sort((a, b) => a - b);
  const at = (share: number) => times[Math.floor((times.length - 1) * share + 0.5)] ?? NaN;
  const proved = samples.filter(({ status }) => status === "proved").length;
  console.log(`${times.length} keystrokes, ${proved} of them to \`proved\``);
  console.log(`median ${at(0.5)} ms, 90% within ${at(0.9)} ms, longest ${at(1)} ms`);
  process.exitCode = at(0.5) < TARGET ? 0 : 1;
} finally {
  await session.end();
}

interface Place {
  /** Of the step's first line, and of its `BY`, from 1. */
  step: number;
  line: number;
  /** Just after the `BY`. */
  column: number;
  hasFacts: boolean;
}

/** Evenly spread over the module. */
function places(text: string): Place[] {
  let [step, depth] = [0, 0];
  const all = text.split(/\r?\n/).flatMap((whole, index) => {
    const isComment = depth > 0 || whole.includes("(*");
    depth += whole.split("(*").length - whole.split("*)").length;
    const line = isComment ? "" : whole.replace(/\\\*.*/, "");
    if (/^\s*(<\d+>\w*\.?\s|THEOREM|LEMMA|COROLLARY|PROPOSITION)/.test(line)) step = index + 1;
    const by = /\bBY +(?!ONLY)(DEF)?/.exec(line);
    // The step's mark must be in sight of its `BY`.
    if (!by || index - step > 10) return [];
    return [{ step, line: index + 1, column: by.index + 3, hasFacts: !by[1] }];
  });
  const count = Math.min(SAMPLES, all.length);
  return Array.from(
    { length: count },
    (_, at) => all[Math.floor((at * all.length) / count)] ?? [],
  ).flat();
}

async function measure(code: Workbench, place: Place, number: number) {
  const { page } = code;
  const shows = (pattern: RegExp) =>
    eventually(async () => assert.match((await page.evaluate(gutter))[place.step] ?? "", pattern));
  await code.goTo(place.line, place.column);
  await shows(/proved|failed|omitted|missing/);
  await code.statusBar.getByText("Proving").waitFor({ state: "hidden" });
  await code.paste(` (${number} = ${number}) = TRU${place.hasFacts ? "," : ""}`);
  await shows(/pending/);
  if (place.hasFacts) await code.press("ArrowLeft");
  const read = await page.evaluateHandle<typeof gutter>(`(${gutter.toString()})`);
  const watch = await page.evaluateHandle(stopwatch, {
    read,
    line: place.step,
    patience: PATIENCE,
  });
  await code.press("E");
  return watch.evaluate(({ result }) => result);
}

/** From the next key to the first frame with a verdict on the line. It runs in the page. */
function stopwatch({
  read,
  line,
  patience,
}: {
  read: typeof gutter;
  line: number;
  patience: number;
}) {
  const result = new Promise<{ time: number; status: string }>((resolve, reject) => {
    const look = (start: number) => {
      const [status, time] = [read()[line], performance.now() - start];
      if (status && status !== "pending" && status !== "progress") resolve({ time, status });
      else if (time > patience) reject(new Error(`line ${line} got no verdict`));
      else requestAnimationFrame(() => look(start));
    };
    addEventListener("keydown", (key) => look(key.timeStamp), { capture: true, once: true });
  });
  return { result };
}
