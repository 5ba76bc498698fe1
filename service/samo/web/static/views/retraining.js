// Starting a retrain and watching it, also after a visit to another view.

import { follow, isUnfinished, post, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { action, attempt, card, field, problem, progress, select, tag } from "../parts.js";
import { METRICS, percent, points } from "../words.js";

const STORED_AS = "samo-retrain";
const RECIPES = { default: "Default", paper: "As in the paper", fusion: "With fusion networks" };
const ENDINGS = {
  succeeded: "Retraining has finished.",
  cancelled: "Retraining was stopped.",
  failed: "Retraining failed.",
};

export function retrainingCard(signal, onNewModel) {
  const [state, outlet] = [h("div", { class: "stack" }), h("div")];
  const number = (name, value, min, max) =>
    h("input", { name, type: "number", value, min, max, required: true });
  const submit = h("button", { class: "primary" }, "Retrain");
  const stop = action("Stop", outlet, () => remove(`jobs/${sessionStorage.getItem(STORED_AS)}`), {
    hidden: true,
  });
  const form = h(
    "form",
    { class: "stack" },
    field("Metric", select("metrics", { ...METRICS, "": "All eight" })),
    field("Probe", select("probe", { true: "With", false: "Without", "": "Both" })),
    h(
      "details",
      {},
      h("summary", {}, "Search"),
      h(
        "div",
        { class: "stack" },
        field("Recipe", select("recipe", RECIPES)),
        field("Ants", number("ants", 20, 2, 500)),
        field("Iterations", number("iterations", 20, 1, 2000)),
        field("Seed", number("seed", 0, 0, 2 ** 31 - 1)),
      ),
    ),
    h("div", { class: "actions" }, submit, stop),
  );

  async function watch(id) {
    let stored = 0;
    sessionStorage.setItem(STORED_AS, id);
    try {
      await follow(id, signal, async (job) => {
        const models = job.result?.models ?? [];
        if (models.length > stored) await onNewModel();
        stored = models.length;
        stop.hidden = !isUnfinished(job);
        fill(state, report(job, models));
      });
    } finally {
      if (!signal.aborted) sessionStorage.removeItem(STORED_AS);
    }
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const json = Object.fromEntries([...new FormData(form)].filter(([, value]) => value !== ""));
    attempt(submit, outlet, async () => watch((await post("admin/retrain", { json })).id));
  };
  const unfinished = sessionStorage.getItem(STORED_AS);
  if (unfinished) attempt(submit, outlet, () => watch(unfinished));
  return card(
    "Retrain",
    h(
      "p",
      { class: "muted" },
      "For admins. A new model takes over only if it is no worse than the active one.",
    ),
    form,
    outlet,
    state,
  );
}

const report = (job, models) => [
  isUnfinished(job)
    ? [
        progress(job),
        h(
          "p",
          { class: "muted" },
          job.status === "queued" ? "Waiting for its turn." : `Training: ${percent(job.progress)}`,
        ),
      ]
    : h("p", { role: "status" }, ENDINGS[job.status]),
  job.error && problem(new Error(job.error)),
  h(
    "ul",
    { class: "pairs" },
    models.map((model) =>
      h(
        "li",
        {},
        h(
          "span",
          {},
          h("a", { href: `#/models/${model.id}` }, METRICS[model.metric]),
          h("small", {}, `Regret ${points(model.regret)}. ${model.reason}`),
        ),
        model.promoted ? tag("promoted", "good") : tag("set aside"),
      ),
    ),
  ),
];
