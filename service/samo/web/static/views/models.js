// The model versions. An admin can activate any of them, and train new ones.

import { list } from "../api.js";
import { placeOfMetric, regret } from "../catalogue.js";
import { meter } from "../charts/scale.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import { card, empty, heading, hint, table } from "../parts.js";
import { percent } from "../words.js";
import { retrainingCard } from "./retraining.js";
import { activation, provenance, titleOf } from "./versions.js";

const COLUMNS = [
  {
    title: "Model",
    cell: (model) => [
      h("a", { href: `#/models/${model.id}` }, titleOf(model)),
      h("small", {}, provenance(model)),
    ],
  },
  {
    title: "Regret",
    number: true,
    cell: (model) => regret(model.held_out.mean_regret, model.metric),
  },
  {
    title: "Single best",
    number: true,
    minor: true,
    cell: (model) => regret(model.held_out.single_best_regret, model.metric),
  },
  { title: "", minor: true, cell: (model) => meter(Math.max(0, model.held_out.gap_closed)) },
  {
    title: "Gap closed",
    number: true,
    minor: true,
    cell: (model) => percent(model.held_out.gap_closed),
  },
];

function activeCard(models) {
  if (!models.length) {
    return empty("No model yet", h("p", { class: "muted" }, "Fill the meta-base, then retrain."));
  }
  const place = (model) => 2 * placeOfMetric(model.metric) + !model.probe;
  return card(
    "Active",
    table(
      COLUMNS,
      models.toSorted((a, b) => place(a) - place(b)),
    ),
    hint(
      "Regret is how far the first choice is behind the best, on datasets that the model never saw. ",
      "It is in points where a score is a share, and for RMSE and MAE a share of the baseline’s error. ",
      "Single best is the regret of always choosing the same candidate, and the gap closed is the share of it that the model saves.",
    ),
  );
}

export async function modelsView() {
  const [lists, outlet] = [h("div", { class: "stack" }), h("div")];
  const versions = live((options) => list("models", {}, options), show);
  const activate = (model) => activation(model, outlet, versions.refresh);

  function show({ items }) {
    const others = items.filter((model) => !model.active);
    fill(
      lists,
      activeCard(items.filter((model) => model.active)),
      others.length > 0 &&
        card(
          "Not in use",
          hint("Activate a version to promote it, or to roll back to it."),
          outlet,
          table([...COLUMNS, { title: "", number: true, cell: activate }], others),
        ),
    );
  }

  await versions.refresh();
  return [
    heading("Models", "One version answers for each metric, with and without the probe."),
    versions.notice,
    h("div", { class: "beside answer" }, lists, retrainingCard(versions.refresh)),
  ];
}
