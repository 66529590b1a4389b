// Draws the step at the cursor.

import { type Obligation, type Status, STATUSES, type Step } from "../protocol";
import type { ObligationPage } from "./messages";
import { button, choose, element, fill, listen, prose } from "./page";

const WORDS: Record<Status, string> = {
  proved: "proved",
  omitted: "omitted",
  missing: "without a proof",
  pending: "waiting",
  progress: "being proved",
  failed: "not proved",
};

const SAID_ABOVE = /^this step is not proved: /;

let drawn = "";

listen((message) => {
  // Drawing the same again would lose a selection, or a click that has begun.
  const text = JSON.stringify(message, (key, value: unknown) => (key === "arguments" ? 0 : value));
  if (text === drawn) return;
  drawn = text;
  const page = message as ObligationPage;
  fill("notice" in page ? [element("p", "quiet", page.notice)] : step(page.step, page.statement));
});

function step(step: Step, statement: string) {
  const { kind, status, obligations, commands, sub_count: counts } = step;
  const present = STATUSES.filter((it) => counts[it] > 0);
  const heading = element("h1", "", statement);
  if (kind === "module" && present.length === 0) {
    return [heading, element("p", "quiet", "This module has no proofs.")];
  }
  const tally = present.map((it) => element("li", `status ${it}`, `${counts[it]} ${WORDS[it]}`));
  const shown = obligations.filter((it) => it.role === "main" || it.status === "failed");
  return [
    heading,
    element("p", `status verdict ${status}`, WORDS[status]),
    counts[status] === 0 && element("p", "quiet", "It uses a theorem that is not proved."),
    ...shown.reverse().map(obligation),
    (kind === "module" || kind === "struct") &&
      element("section", "", element("h2", "", "Steps under it"), element("ul", "", ...tally)),
    element("nav", "", ...commands.map(({ title }, at) => button("", title, () => choose(at)))),
  ];
}

function obligation({ role, normalized, results }: Obligation) {
  // A clause starts with its keyword, and its text starts in the eighth column.
  const clauses = normalized.split(/^(?=ASSUME |PROVE |DEF )/m).map((clause) => {
    const text = clause.slice(7).trimEnd();
    const keyword = clause.slice(0, 7).trim();
    const formulas = text.split(/(?<=,)\n {7}/).map((formula) => element("pre", "", formula));
    return element("div", `clause ${keyword}`, element("b", "", keyword), ...formulas);
  });
  return element(
    "section",
    "",
    element("h2", "", role === "main" ? "Obligation" : "A cited formula"),
    element("div", "sequent", ...clauses),
    ...results.map(
      ({ reason }) =>
        reason !== null && element("p", "reason", ...prose(reason.replace(SAID_ABOVE, ""))),
    ),
  );
}
