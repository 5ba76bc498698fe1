// The model versions. An admin can activate any of them, and train new ones.

import { get, post, query } from "../api.js";
import { meter } from "../charts/scale.js";
import { fill, h } from "../dom.js";
import { action, card, empty, heading, hint, table, tag } from "../parts.js";
import { METRICS, moment, percent, points } from "../words.js";
import { retrainingCard } from "./retraining.js";

export const titleOf = (model) =>
  `${METRICS[model.metric]}${model.probe ? "" : ", without the probe"}`;

export const activation = (model, outlet, done) =>
  model.active
    ? tag("active", "good")
    : action("Activate", outlet, () => post(`admin/models/${model.id}/activate`).then(done));

async function allVersions(cursor) {
  const page = await get(`models?${query({ limit: 1000, cursor })}`);
  return page.next_cursor ? [...page.items, ...(await allVersions(page.next_cursor))] : page.items;
}

export async function modelsView({ signal }) {
  const [lists, outlet] = [h("div", { class: "stack" }), h("div")];
  const columns = [
    {
      title: "Model",
      cell: (model) => [
        h("a", { href: `#/models/${model.id}` }, titleOf(model)),
        h("small", {}, `${model.recipe} recipe · ${moment(model.created_at)}`),
      ],
    },
    { title: "Regret", number: true, cell: (model) => points(model.held_out.mean_regret) },
    {
      title: "Single best",
      number: true,
      minor: true,
      cell: (model) => points(model.held_out.single_best_regret),
    },
    { title: "", minor: true, cell: (model) => meter(Math.max(0, model.held_out.gap_closed)) },
    {
      title: "Gap closed",
      number: true,
      minor: true,
      cell: (model) => percent(model.held_out.gap_closed),
    },
  ];
  const place = (model) => 2 * Object.keys(METRICS).indexOf(model.metric) + !model.probe;

  async function load() {
    const versions = await allVersions();
    const active = versions.filter((model) => model.active).sort((a, b) => place(a) - place(b));
    const others = versions.filter((model) => !model.active);
    fill(
      lists,
      others.length > 0 &&
        card(
          "Not in use",
          hint("Activate a version to promote it, or to roll back to it."),
          outlet,
          table(
            [
              ...columns,
              { title: "", number: true, cell: (model) => activation(model, outlet, load) },
            ],
            others,
          ),
        ),
    );
    lists.prepend(
      active.length
        ? card(
            "Active",
            table(columns, active),
            hint(
              "Regret is how many points the first choice is behind the best, on datasets that the model never saw. ",
              "Single best is the regret of always choosing the same classifier, and the gap closed is the share of it that the model saves.",
            ),
          )
        : empty("No model yet", h("p", { class: "muted" }, "Fill the meta-base, then retrain.")),
    );
  }

  await load();
  return [
    heading("Models", "One version answers for each metric, with and without the probe."),
    h("div", { class: "beside answer" }, lists, retrainingCard(signal, load)),
  ];
}
