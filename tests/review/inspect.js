// What a reader of the report sees, and what selecting a step does.
(page) => {
  const all = (selector, within = page) => [...within.querySelectorAll(selector)];
  const texts = (selector, within) => all(selector, within).map((one) => one.textContent);
  const colour = (element) => {
    const [red, green] = page.defaultView.getComputedStyle(element).color.match(/\d+/g).map(Number);
    return green > red ? "green" : green > red / 2 ? "amber" : "red";
  };

  all(".result").forEach((result) => (result.open = true));
  const [theorem, , qed] = all(".step");
  const obligation = qed.querySelector(".obligation");
  const isShown = { "at first": obligation.checkVisibility() };
  qed.querySelector("summary").click();
  isShown["unfolded"] = obligation.checkVisibility();
  theorem.querySelector("summary").click();
  isShown["folded above"] = obligation.checkVisibility();

  const boxes = all("svg rect").map((box) => box.getBoundingClientRect());
  const isInABox = (label) => {
    const { left, right, top, bottom } = label.getBoundingClientRect();
    return boxes.some((b) => b.left <= left && right <= b.right && b.top <= top && bottom <= b.bottom);
  };
  const labels = all("svg text:not(.action)");

  return {
    steps: all(".mark").map((mark) => [mark.parentNode.dataset.n, colour(mark), mark.textContent]),
    obligation: texts("code", obligation),
    isShown,
    listing: texts(".line code", theorem.parentNode).join("\n"),
    changes: texts("mark", page.querySelector(".trace")),
    actions: texts("svg .action"),
    labelsFit: labels.length == 4 && labels.every(isInABox),
    foreign: all("script, img, link, iframe, [src]").length,
    brokenLinks: all("a").filter((link) => !page.getElementById(link.hash.slice(1))).length,
    scrollsSideways: page.documentElement.scrollWidth > page.documentElement.clientWidth,
  };
}
