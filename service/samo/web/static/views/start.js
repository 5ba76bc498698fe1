// The first view: choose a file, drop one, or try the example.

import { call } from "../api.js";
import { h, svg } from "../dom.js";
import { choose } from "../draft.js";
import { action, hint } from "../parts.js";

const STEPS = [
  [
    "Rank",
    "samo measures 150 properties of your table, tries a few quick models, and ranks the candidates by what won on tables like it.",
  ],
  [
    "Verify",
    "Give it some seconds, and it cross-validates them on your rows, dropping those that fall clearly behind.",
  ],
  [
    "Train",
    "Blend the best into one predictor, and drop new rows on it. Or take a short scikit-learn script.",
  ],
];

async function tryExample() {
  choose(new File([await call("example")], "churn.csv"), { target: "churned" });
}

export function startView() {
  const outlet = h("div");
  const picker = h("input", {
    type: "file",
    hidden: true,
    onchange: () => choose(picker.files[0]),
  });
  return h(
    "div",
    { class: "start" },
    h("h1", {}, "Which algorithm suits your table?"),
    h(
      "p",
      { class: "lead" },
      "Classifiers or regressors ranked in a moment, each with the score to expect.",
    ),
    h(
      "div",
      { class: "drop" },
      svg(
        "svg",
        { viewBox: "0 0 48 48", "aria-hidden": "true" },
        svg("rect", { x: 5, y: 8, width: 38, height: 32, rx: 5 }),
        svg("path", { d: "M5 18h38M5 29h38M18 18v22M31 18v22" }),
      ),
      h("h2", {}, "Drop a table here"),
      hint("CSV, Excel, Parquet or ARFF. The answer is kept; your rows are not."),
      h(
        "div",
        { class: "actions" },
        h("button", { class: "primary", onclick: () => picker.click() }, "Choose a file"),
        action("Try the example", outlet, tryExample),
      ),
      picker,
      outlet,
    ),
    h(
      "ol",
      { class: "steps" },
      STEPS.map(([title, text]) =>
        h("li", {}, h("h2", {}, title), h("p", { class: "muted" }, text)),
      ),
    ),
  );
}

/** A file may be dropped anywhere. It is a table to rank, unless the view has a use for it. */
export function takeDrops() {
  const mark = (dragging) => document.body.classList.toggle("dragging", dragging);
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    mark(false);
    const taker = document.querySelector("[data-takes-files]");
    if (taker) taker.dispatchEvent(new CustomEvent("file", { detail: file }));
    else choose(file);
  });
}
