// One predictor: its training while that lasts, then its report and a place for new rows.

import { download, get, isUnfinished, remove } from "../api.js";
import { metricLabel } from "../catalogue.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import { problem } from "../messages.js";
import { action, card, heading, hint, progress } from "../parts.js";
import { go } from "../visit.js";
import { counted, megabytes, percent, stem } from "../words.js";
import { predictionsCard } from "./predictions.js";
import { eraser } from "./predictors.js";
import * as report from "./report.js";
import { TRACES } from "./training.js";

const STATES = {
  queued: "Waiting for its turn",
  running: "Training",
  succeeded: "Trained",
  cancelled: "The training was stopped",
  failed: "The training failed",
};

export async function predictorView({ id }) {
  const read = (options) => get(`predictors/${id}`, options);
  const first = await read();
  const { dataset } = first;
  const [outlet, content, bar] = [h("div"), h("div"), h("div")];
  const state = h("span", { role: "status" });
  const stop = action("Stop", outlet, () => remove(`jobs/${first.job_id}`));
  const watching = h("div", { class: "watching" }, bar, stop);
  const under = card(state, watching, hint(TRACES));
  content.append(under);

  function show(predictor) {
    const { status, error } = predictor;
    if (status === "succeeded") return fill(content, trained(predictor));
    if (state.textContent !== STATES[status]) fill(state, STATES[status]);
    if (!isUnfinished(predictor)) return fill(watching, error && problem(new Error(error)));
    const done = `${percent(predictor.progress)} done. It goes on if you leave this page.`;
    return fill(bar, progress(predictor), hint(done));
  }

  const watch = live(read, show, isUnfinished);
  show(first);
  if (isUnfinished(first)) watch.refresh();
  const summary = [
    `Predictor of ${dataset.target}`,
    counted(dataset.rows, "row"),
    dataset.task === "regression" ? "regression" : counted(dataset.classes, "class", "classes"),
    `trained for ${metricLabel(first)}`,
  ];
  return [
    heading(
      dataset.name,
      summary.join(" · "),
      eraser(first, outlet, () => go("#/predictors")),
    ),
    outlet,
    watch.notice,
    content,
  ];
}

const trained = (predictor) =>
  h(
    "div",
    { class: "beside answer" },
    h(
      "div",
      { class: "stack" },
      report.estimate(predictor.report, report.scoreLabel(predictor)),
      predictionsCard(predictor),
      report.leaderboard(predictor.report, report.scoreLabel(predictor)),
      report.misses(predictor.report),
    ),
    h(
      "div",
      { class: "stack" },
      report.warnings(predictor.report),
      report.importances(predictor.report),
      report.blend(predictor.report),
      file(predictor),
    ),
  );

function file({ id, dataset, bytes }) {
  const outlet = h("div");
  const name = `${stem(dataset.name)}.samo`;
  const save = () => download(`predictors/${id}/file`, name);
  return card(
    "Take it along",
    h(
      "p",
      { class: "muted" },
      `One file of ${megabytes(bytes)}, for `,
      h("code", {}, "samo predict"),
      " and ",
      h("code", {}, "samo.load"),
      ". It can hold traces of your rows, so share it as you would share them.",
    ),
    h("div", { class: "actions" }, action("Download the predictor", outlet, save)),
    outlet,
  );
}
