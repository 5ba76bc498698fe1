// Starting to train a predictor, from an answer or from the set-up.

import { upload } from "../api.js";
import { h } from "../dom.js";
import { choose } from "../draft.js";
import { LABELS } from "../messages.js";
import { action, card, field, folded, hint, select } from "../parts.js";
import { go } from "../visit.js";
import { fieldsOf } from "./columns.js";

const DEADLINES = {
  "": "None",
  10: "10 seconds",
  60: "1 minute",
  600: "10 minutes",
  3600: "1 hour",
};
const BLENDS = { true: "All that help", false: "None: the first choice alone" };

export const TRAIN = "Train a predictor";
export const TRACES =
  "The server keeps a predictor until you delete it, and it can hold traces of your rows.";

/** Its controls have no names, so they stay out of any form around them. */
export function training() {
  const seconds = select(null, DEADLINES, "");
  const blend = select(null, BLENDS, "true");
  const latency = h("input", { type: "number", min: 0, step: "any", placeholder: "No limit" });
  const test = h("input", { type: "file" });
  const controls = folded(
    "How to train",
    field(LABELS.seconds, seconds),
    field(LABELS.blend, blend),
    field(LABELS.max_latency_ms, latency),
    field(LABELS.test, test, hint("Labelled rows that it is scored on, and not trained on.")),
  );

  async function start(fields) {
    const { id } = await upload("predictors", {
      ...fields,
      seconds: seconds.value,
      blend: blend.value,
      max_latency_ms: latency.value,
      test: test.files[0],
    });
    go(`#/predictors/${id}`);
  }

  return { controls, start };
}

/** Without the `draft` behind the answer, the file must be chosen and set up again. */
export function trainingCard({ task, metric, dataset }, draft) {
  const outlet = h("div");
  const { controls, start } = training();
  const picker = h("input", {
    type: "file",
    hidden: true,
    onchange: () => choose(picker.files[0], { target: dataset.target, task, metric }),
  });
  return card(
    "Predict new rows",
    h(
      "p",
      { class: "muted" },
      "Trains the most promising candidates on your table, and blends them into one predictor. ",
      TRACES,
    ),
    draft && controls,
    h(
      "div",
      { class: "actions" },
      draft
        ? action(TRAIN, outlet, () => start(fieldsOf(draft)), { class: "primary" })
        : [h("button", { onclick: () => picker.click() }, "Choose the file to train on"), picker],
    ),
    outlet,
  );
}
