// A new user's first half hour with the packaged extension, in one window.
// Each scenario starts with no editor open, so that it can also run alone.

import assert from "node:assert/strict";
import { appendFile, cp, mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import { GREETING, packageNeighbour } from "./neighbour";
import { Session } from "./session";
import { eventually, Workbench } from "./workbench";

const session = await Session.create();
const file = (name: string) => join(session.project, name);
const code = await start().catch(async (error: unknown) => {
  await session.end();
  throw error;
});
const { page } = code;
after(() => session.end());

const ALL_PROVED = /^proved( proved)+$/;
const COUNTER = /^failed proved failed proved failed proved proved$/;

async function start(): Promise<Workbench> {
  await cp(join(import.meta.dirname, "../test/project"), session.project, { recursive: true });
  const settings = { "security.workspace.trust.startupPrompt": "never" };
  const others = [await packageNeighbour(session.scratch)];
  const started = new Workbench(await session.start(settings, others));
  await started.command("Greet the Neighbour");
  await started.notification(GREETING).waitFor();
  return started;
}

let trusting: Promise<void> | undefined;
async function trust() {
  await code.command("Workspaces: Manage Workspace Trust");
  await page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await code.statusBar.getByText(/archive/i).waitFor();
  const dialog = page.locator(".monaco-modal-editor-block");
  await dialog
    .getByRole("button", { name: /^Close/ })
    .first()
    .click();
  await dialog.waitFor({ state: "hidden" });
}

function scenario(name: string, steps: () => Promise<void>, { isTrusted = true } = {}) {
  void test(name, async () => {
    try {
      if (isTrusted) await (trusting ??= trust());
      await code.tidy();
      await steps();
    } catch (error) {
      await code.screenshots(`failed ${name}`);
      throw error;
    }
  });
}

/** The command lines of the programs that the extension has running. */
async function programs(): Promise<string[]> {
  const ids = (await readdir("/proc")).filter((name) => /^\d+$/.test(name));
  const read = (id: string) => readFile(`/proc/${id}/cmdline`, "utf8").catch(() => "");
  const lines = await Promise.all(ids.map(read));
  return lines.filter((line) => line.startsWith(join(session.scratch, "extensions")));
}

async function workersEnd() {
  await eventually(async () => assert.doesNotMatch((await programs()).join(), /--run-model/));
}

/** Waits until these are tokens of their own, each in another colour. */
async function distinctColours(...tokens: string[]) {
  await eventually(async () => {
    const colours = await Promise.all(tokens.map((token) => code.colour(token)));
    assert.equal(new Set(colours.filter(Boolean)).size, tokens.length, colours.join("; "));
  });
}

async function undoes(before: string) {
  await code.editor.locator(".view-line").first().click();
  await code.press("Control+Z");
  await eventually(async () => assert.equal(await code.text(), before));
}

async function model(name: string) {
  await code.command("Testing: Focus on Test Explorer View");
  return page.locator(".test-explorer .monaco-list-row").filter({ hasText: name });
}

async function run(name: string) {
  const row = await model(name);
  await row.hover();
  await row.getByRole("button", { name: "Run Test" }).click();
  return row;
}

scenario(
  "an untrusted folder is highlighted, and nothing is run",
  async () => {
    await code.open("Counter.cfg");
    // Only the extension, once it is active, can tell a configuration from another `.cfg`.
    await code.statusBar.getByText("TLA+ Configuration").waitFor();
    await distinctColours("SPECIFICATION", "Top", "3");
    await code.statusBar.getByText("Restricted Mode").waitFor();
    assert.deepEqual(await programs(), []);
    await (trusting ??= trust());
    await eventually(async () => assert.match((await programs()).join(), /bin\/tlacert\0lsp/));
  },
  { isTrusted: false },
);

scenario(
  "modules and PlusCal are highlighted, and another program's .cfg is left alone",
  async () => {
    await code.open("Counter.tla");
    await distinctColours(
      "THEOREM",
      "BY",
      "<1>1",
      "Squares",
      "\\* The counter never passes its top.",
    );
    await code.open("Steps.tla");
    await distinctColours("variable", "while", "Climb:", "3", "(* A comment in words.");
    await code.screenshots("pluscal");
    await code.open("setup.cfg");
    await code.statusBar.getByText(/^(Properties|Ini)$/).waitFor();
  },
);

scenario("the gutter and the obligation follow the cursor and each edit", async () => {
  await code.open("Counter.tla");
  await code.marks(COUNTER);
  await code.command("tlacert: Show Obligation");
  const panel = code.webview("side");
  await code.goTo(24, 3);
  await panel.getByRole("heading", { name: "<2>2. CASE Reset \\/ Jump" }).waitFor();
  assert.match(await panel.locator(".sequent").innerText(), /Reset \\\/ Jump.*PROVE\s+Small'/s);
  await panel.locator(".reason", { hasText: "Jump" }).waitFor();
  await code.screenshots("proof");

  await code.goTo(25, 99);
  await page.keyboard.type(",");
  await code.marks(/^pending( pending)+$/);
  await panel.getByText("while the module has errors").waitFor();
  await page.keyboard.type(" Jump");
  await code.marks(ALL_PROVED);
  await panel.locator(".verdict.proved").waitFor();
});

scenario("hover, definition, rename and quick fix work", async () => {
  await code.open("Counter.tla");
  await code.marks(COUNTER);
  await code.goTo(25, 8);
  await code.codeAction("Jump");
  await code.marks(ALL_PROVED);
  await code.goTo(18, 30);
  await code.command("Show or Focus Hover");
  await page.locator(".monaco-hover").getByText("never passes its top").waitFor();
  await code.press("Escape", "F12");
  await code.statusBar.getByText("Ln 15, Col 1").waitFor();
  await code.goTo(9);
  await code.press("F2");
  await page.locator(".rename-box input").fill("Clear");
  await code.press("Enter");
  await code.shows(/Next == Up \\\/ Clear.*DEF Small, Clear/s);
});

scenario("a diagnostic's code opens the terminal's rendering", async () => {
  await code.open("Counter.tla");
  await code.marks(COUNTER);
  await code.goTo(25, 8);
  await eventually(async () => {
    await code.press("Escape");
    await code.command("Show or Focus Hover");
    await page
      .locator(".monaco-hover")
      .getByText("tlacert::proof::unproved")
      .click({ timeout: 5000 });
  });
  await code.shows(/error\[tlacert::proof::unproved\].*Counter\.tla:25:5.*\^\^\^/s);
  await code.screenshots("rendering");
});

scenario("an untitled file is recognised, proved and completed", async () => {
  await code.command("File: New Untitled Text File");
  await code.editor.and(page.locator('[data-uri^="untitled:"].focused')).waitFor();
  await code.paste("---- MODULE Draft ----\nYes == TRUE\n(* 😀 *)\tTHEOREM Yes OBVIOUS\n====");
  await code.marks(/^failed$/);
  await code.goTo(3, 20);
  await code.command("tlacert: Complete This Proof");
  await code.shows(/THEOREM Yes BY DEF Yes\n/);
  await code.marks(/^proved$/);

  await code.command("tlacert: New Module");
  await code.shows(/MODULE Name/);
  await code.press("Tab");
  await code.paste("THEOREM 1 + 1 = 2 OBVIOUS");
  await code.marks(/^proved$/);
});

scenario("a proof is completed in one undoable edit, in a file from Windows", async () => {
  const text = (await readFile(file("Counter.tla"), "utf8")).replace(/<1>1\..*/s, "====\n");
  const windows = "\ufeff" + text.replace("Counter", "Windows").replaceAll("\n", "\r\n");
  await writeFile(file("Windows.tla"), windows);
  await code.open("Windows.tla");
  await code.marks(/^missing$/);
  await code.goTo(18);
  const before = await code.text();
  await code.codeAction("Complete this proof");
  await code.notification("wrote 1 proof").waitFor();
  await code.marks(ALL_PROVED);
  await undoes(before);
  await code.marks(/^missing$/);
});

scenario("a step is split from the side panel", async () => {
  await code.open("Counter.tla");
  await code.marks(COUNTER);
  await code.command("tlacert: Show Obligation");
  await code.goTo(24, 3);
  const [before, panel] = [await code.text(), code.webview("side")];
  await panel.getByRole("heading", { name: "<2>2." }).waitFor();
  await panel.getByRole("button", { name: "Split this step" }).click();
  await code.shows(/<3>1\. CASE Reset.*<3>2\. CASE Jump/s);
  await code.marks(ALL_PROVED);
  await undoes(before);
});

scenario("unused citations are removed", async () => {
  await code.open("Counter.tla");
  await code.goTo(20, 99);
  await code.paste(", Next, Up");
  await code.shows(/DEF Init, Small, Next, Up\n/);
  await code.marks(COUNTER);
  const before = await code.text();
  await code.codeAction("Remove unused citations");
  await code.notification("removed 2 citations").waitFor();
  await code.shows(/BY TopIsNat DEF Init, Small\n/);
  await undoes(before);
});

scenario("an invariant is inferred, and proves its theorem", async () => {
  await code.open("Lock.tla");
  await code.marks(/^missing$/);
  await code.goTo(12);
  const before = await code.text();
  await code.codeAction("Infer an invariant");
  await code.notification("found 1 lemma (rechecked); wrote 1 proof").waitFor();
  await code.shows(/Inferred ==/);
  await code.marks(ALL_PROVED);
  await code.screenshots("inferred");
  await undoes(before);
});

scenario(
  "a long search shows its progress, and ends when it is cancelled or overtaken",
  async () => {
    const slow = (await readFile(file("Endless.tla"), "utf8")).replace("Endless", "Slow");
    const text = slow.replace("20000", "20000000").replace("====", "Safe == n >= 0\n====");
    await writeFile(file("Slow.tla"), text);
    await code.open("Slow.tla");
    await code.goTo(7);
    const progress = code.notification("Cancel");
    const begin = async () => {
      await code.codeAction("Infer an invariant");
      await progress.getByText("Infer an invariant").waitFor();
      await eventually(async () => assert.match((await programs()).join(), /--run-model/));
    };
    await begin();
    await progress.getByRole("button", { name: "Cancel" }).click();
    await workersEnd();
    await code.goTo(7);
    await begin();
    await page.keyboard.type(" ");
    await code.notification("the text has changed meanwhile").waitFor();
    await workersEnd();
    assert.doesNotMatch(await code.text(), /Inferred/);
  },
);

scenario("a model passes in the Testing view, and an action never taken is marked", async () => {
  await code.open("Counter.tla");
  const row = await run("Counter.cfg");
  await row.getByText(/ok: 4 states.*\(rechecked\)/).waitFor();
  await row.locator(".codicon-testing-passed-icon").waitFor();
  const faded = code.editor.locator(".squiggly-inline-unnecessary");
  await faded.getByText("Jump").waitFor();
  await code.screenshots("models");
  await code.goTo(10);
  await page.keyboard.type(" ");
  await faded.first().waitFor({ state: "detached" });
  await row.locator(".retired").waitFor();
  await row.getByText("changed since it was run").waitFor();
});

scenario("a verdict is outdated when the data of its model changes", async () => {
  const text = (await readFile(file("Counter.tla"), "utf8")).replace("Counter", "Sums");
  const reading = text.replace("TLAPS", 'TLAPS, Json\nASSUME JsonDeserialize("sums.json").ok');
  await writeFile(file("sums.json"), '{"ok": true}');
  await writeFile(file("Sums.tla"), reading);
  await cp(file("Counter.cfg"), file("Sums.cfg"));
  const row = await run("Sums.cfg");
  await row.getByText(/ok: 4 states/).waitFor();
  await writeFile(file("sums.json"), '{"ok": false}');
  await row.getByText("changed since it was run").waitFor();
});

scenario("a model counts its states until it is stopped", async () => {
  const row = await run("Endless.cfg");
  const count = async () => Number(/(\d+) states/.exec(await row.innerText())?.[1] ?? 0);
  await row.getByText(/\d+ states/).waitFor();
  const first = await count();
  await eventually(async () => assert.ok((await count()) > first));
  await page
    .locator(".part.sidebar")
    .getByRole("button", { name: /^Cancel Test Run/ })
    .click();
  await row.getByText("stopped").waitFor();
  await workersEnd();
});

scenario("a trace shows trees, changes and its loop, and leads to the action", async () => {
  await code.open("Post.tla");
  await code.editor.locator(".codelens-decoration").getByText("Run Post.cfg").click();
  const viewer = code.webview("editor");
  await viewer.getByRole("heading", { name: /Arrives/ }).waitFor();
  await (await model("Post.cfg")).locator(".codicon-testing-failed-icon").waitFor();
  const [sent, lost] = [viewer.locator(".state").nth(1), viewer.locator(".state").nth(2)];
  assert.match(await sent.locator(".parts > .changed").innerText(), /sent\s*TRUE/);
  assert.match(await lost.locator(".removed").innerText(), /to \|-> "b"/);
  await sent.locator(".added > summary").click();
  await sent.locator(".added .parts").getByText('"<img src=x> [run](command:x)"').waitFor();
  assert.equal(await viewer.locator("img, a").count(), 0);
  assert.equal(await viewer.locator(".state.loop").count(), 2);
  assert.match(await viewer.locator(".ending").innerText(), /Back to state 2/);
  await code.screenshots("trace");

  await viewer.getByLabel("Show only what changes").check();
  await lost.locator("> .same").waitFor({ state: "hidden" });
  await lost.getByRole("button", { name: "Lose" }).click();
  await code.statusBar.getByText(/Ln 8, Col \d+ \(\d+ selected\)/).waitFor();
  await code.goTo(5);
  await page.keyboard.type(" ");
  await viewer.getByText("A file has changed since").waitFor();
});

scenario("a selection is evaluated, and its value stays text", async () => {
  await code.open("Counter.tla");
  await code.goTo(16, 12);
  await code.press("Shift+End");
  await code.command("tlacert: Evaluate Selection");
  await code.notification(/\{1, 4, 9\}.*Counter\.cfg/).waitFor();
  await code.open("Post.tla");
  await code.goTo(4, 2);
  await code.command("tlacert: Evaluate Selection");
  const value = code.notification("<img src=x> [run]");
  await value.waitFor();
  assert.equal(await value.locator(".notification-list-item-message").locator("a, img").count(), 0);
});

scenario("PlusCal is translated on save", async () => {
  await code.open("Steps.tla");
  await code.goTo(8, 23);
  await page.keyboard.type("0");
  await code.press("Control+S");
  await eventually(async () => {
    assert.match(
      await readFile(file("Steps.tla"), "utf8"),
      /BEGIN TRANSLATION.*total' = total \+ 10/s,
    );
  });
  await code.goTo(8, 5);
  await page.keyboard.type(":");
  await code.press("Control+S");
  await code.notification("PlusCal is not translated: line 8").waitFor();
});

scenario("a save does not replace a translation that has no checksum", async () => {
  const algorithm = "(* --algorithm A variable y = 0; begin l: skip; end algorithm *)";
  const translation = "\\* BEGIN TRANSLATION\nMine == 42\n\\* END TRANSLATION";
  await writeFile(
    file("Saved.tla"),
    `---- MODULE Saved ----\n${algorithm}\n${translation}\n====\n`,
  );
  await code.open("Saved.tla");
  await code.goTo(1, 99);
  await page.keyboard.type(" ");
  await code.press("Control+S");
  await code.notification("has no checksum").waitFor();
  assert.match(await code.text(), /Mine == 42/);
  await code.command("tlacert: Translate PlusCal");
  await code.shows(/chksum.*VARIABLES/s);
});

scenario("the status bar tells whether the archive is current", async () => {
  await writeFile(
    file("tlacert.toml"),
    'exclude = ["Counter.*", "Endless.*", "Post.*", "S*", "s*", "W*"]',
  );
  const shows = (text: string) => code.statusBar.getByText(text);
  await shows("No archive").click();
  await shows("Archive current").waitFor();
  assert.deepEqual(await readdir(file("certificates")), ["Lock.model.tlacert"]);
  await appendFile(file("Lock.cfg"), "CHECK_DEADLOCK FALSE\n");
  await shows("Archive stale").waitFor();
  await code.screenshots("archive");
  await shows("Archive stale").click();
  await shows("Archive current").waitFor();
  await rename(file("certificates"), join(session.scratch, "certificates"));
  await shows("No archive").waitFor();
});

scenario("the server comes back once a wrong setting is put right", async () => {
  await code.open("Counter.tla");
  await code.goTo(19);
  await code.marks(/^failed proved/);
  await mkdir(file(".vscode"));
  const settings = file(".vscode/settings.json");
  await writeFile(settings, JSON.stringify({ "tlacert.path": file("absent") }));
  await code.notification("tlacert").waitFor();
  await code.marks(/^$/);
  await writeFile(settings, "{}");
  await code.marks(/^failed proved/);
});

void test("the window has asked no other host for anything", () => {
  assert.deepEqual(session.strays, []);
});
