// The predictors that the user has trained.

import { isUnfinished, list, remove } from "../api.js";
import { scoreIn } from "../catalogue.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import { action, empty, heading, hint, table, tag } from "../parts.js";
import { counted, megabytes, moment, percent } from "../words.js";
import { scoreLabel } from "./report.js";
import { TRACES } from "./training.js";

const ROWS_AT_A_TIME = 50;

export function eraser({ id, dataset }, outlet, then, attributes) {
  const words = `Delete the predictor for ${dataset.name}`;
  const work = () => confirm(`${words}?`) && remove(`predictors/${id}`).then(then);
  return action("Delete", outlet, work, { "aria-label": words, ...attributes });
}

export async function predictorsView({ place }) {
  const [results, outlet] = [h("div", { class: "stack" }), h("div")];
  place.rows ??= ROWS_AT_A_TIME;
  const read = (options) => list("predictors", { most: place.rows }, options);
  const predictors = live(read, show, ({ items }) => items.some(isUnfinished));

  function showOlder() {
    place.rows += ROWS_AT_A_TIME;
    return predictors.refresh();
  }

  function show({ items, more }) {
    const cell = (each) => eraser(each, outlet, predictors.refresh, { class: "quiet" });
    const first = h("a", { class: "button primary", href: "#/" }, "Choose a table");
    fill(
      results,
      items.length
        ? [table([...COLUMNS, { title: "", number: true, cell }], items), hint(TRACES)]
        : empty("No predictors yet", first),
      more && action("Show older", outlet, showOlder),
    );
  }

  await predictors.refresh();
  return [
    heading("Trained predictors", "Each was trained on one of your tables, and predicts new rows."),
    h("section", { class: "card" }, outlet, predictors.notice, results),
  ];
}

function outcome(predictor) {
  const { status, progress, report } = predictor;
  if (status === "succeeded") {
    return [scoreIn(report.metric)(report.estimate.score), h("small", {}, scoreLabel(predictor))];
  }
  if (status === "running") return tag(`training, ${percent(progress)}`, "accent");
  return tag(status, status === "failed" ? "caution" : "");
}

const COLUMNS = [
  {
    title: "Table",
    cell: ({ id, dataset }) => [
      h("a", { href: `#/predictors/${id}` }, dataset.name),
      h("small", {}, `${dataset.target} · ${counted(dataset.rows, "row")}`),
    ],
  },
  { title: "When", minor: true, cell: (each) => moment(each.created_at) },
  { title: "Score", cell: outcome },
  { title: "Size", number: true, minor: true, cell: (each) => megabytes(each.bytes) },
];
