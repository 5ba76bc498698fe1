// New rows for a predictor: a look at what it says, and all of that as a file.

import { download, formOf, upload } from "../api.js";
import { fill, h } from "../dom.js";
import { problem } from "../messages.js";
import { action, hint, table } from "../parts.js";
import { isStale, newest } from "../visit.js";
import { counted, percent, stem, whole } from "../words.js";
import { warningList } from "./report.js";
import { amountsOf } from "./target.js";

const ROWS_SHOWN = 8;

export function predictionsCard({ id, report }) {
  const path = `predictors/${id}/predictions`;
  const [status, results] = [h("div", { role: "status" }), h("div", { class: "stack" })];
  const nextSignal = newest();
  const picker = h("input", { type: "file", hidden: true, onchange: () => take(picker.files[0]) });

  async function take(file) {
    picker.value = ""; // or choosing the same file again would do nothing
    fill(results);
    fill(status, `Predicting ${file.name}…`);
    try {
      const reply = await upload(path, { file }, { signal: nextSignal() });
      fill(status, h("b", {}, `${counted(reply.predictions.length, "row")} of ${file.name}`));
      fill(results, glimpse(reply, report), saver(path, file));
    } catch (error) {
      if (!isStale(error)) fill(status, problem(error));
    }
  }

  return h(
    "section",
    {
      class: "card",
      "aria-label": "Predictions",
      "data-takes-files": true,
      onfile: ({ detail, currentTarget }) => {
        currentTarget.scrollIntoView({ block: "nearest" });
        take(detail);
      },
    },
    h(
      "div",
      { class: "drop" },
      h("h2", {}, "Drop new rows here"),
      hint("A file with the same columns, in any order. The server keeps none of it."),
      h(
        "div",
        { class: "actions" },
        h("button", { class: "primary", onclick: () => picker.click() }, "Choose a file"),
      ),
      picker,
    ),
    status,
    results,
  );
}

function classColumns({ predictions, probabilities }) {
  // The decision rule may prefer a class that is not the likeliest.
  const likeliest = (row) =>
    Object.entries(probabilities[row])
      .sort((a, b) => b[1] - a[1])
      .slice(0, 3)
      .map(([label, chance]) => `${label} ${percent(chance)}`)
      .join(" · ");
  return [
    { title: "Prediction", cell: (row) => h("b", {}, String(predictions[row])) },
    { title: "Probabilities", cell: likeliest },
  ];
}

function amountColumns({ predictions, intervals }, write) {
  return [
    { title: "Prediction", number: true, cell: (row) => h("b", {}, write(predictions[row])) },
    { title: "90% interval", number: true, cell: (row) => intervals[row].map(write).join(" to ") },
  ];
}

function glimpse(reply, { dataset }) {
  const { predictions, intervals, warnings } = reply;
  const rows = [...predictions.slice(0, ROWS_SHOWN).keys()];
  const columns = [
    { title: "Row", cell: (row) => whole(row + 1) },
    ...(intervals ? amountColumns(reply, amountsOf(dataset)) : classColumns(reply)),
  ];
  return [
    warningList(warnings),
    rows.length > 0 && table(columns, rows),
    predictions.length > rows.length && hint(`The first ${rows.length}. The download has all.`),
  ];
}

function saver(path, file) {
  const outlet = h("div");
  const request = { method: "POST", form: formOf({ file }) };
  const save = () => download(`${path}?format=csv`, `${stem(file.name)}-predictions.csv`, request);
  return [h("div", { class: "actions" }, action("Download the predictions", outlet, save)), outlet];
}
