// Starting a retrain, and what came of it.

import { post } from "../api.js";
import { metricsByTask } from "../catalogue.js";
import { h } from "../dom.js";
import { card, field, folded, pairs, select, tag } from "../parts.js";
import { jobForm } from "./jobs.js";
import { grounds, titleOf } from "./versions.js";

const RECIPES = { default: "Default", paper: "As in the paper", fusion: "With fusion networks" };

const number = (name, value, min, max) =>
  h("input", { name, type: "number", value, min, max, required: true });

const report = ({ models }) =>
  pairs(
    models.map((model) => [
      [h("a", { href: `#/models/${model.id}` }, titleOf(model)), h("small", {}, grounds(model))],
      model.promoted ? tag("promoted", "good") : tag("set aside"),
    ]),
  );

export const retrainingCard = (onNews) =>
  card(
    "Retrain",
    h(
      "p",
      { class: "muted" },
      "For admins. A new model takes over only if it is no worse than the active one.",
    ),
    jobForm(
      {
        kind: "retrain",
        admin: true,
        verb: "Retrain",
        noun: "Retraining",
        start: (json) => post("admin/retrain", { json }),
        report,
        onNews,
      },
      field("Metric", select("metrics", { ...metricsByTask(), "": "All" })),
      field("Probe", select("probe", { true: "With", false: "Without", "": "Both" })),
      folded(
        "Search",
        field("Recipe", select("recipe", RECIPES)),
        field("Ants", number("ants", 20, 2, 500)),
        field("Iterations", number("iterations", 20, 1, 2000)),
        field("Seed", number("seed", 0, 0, 2 ** 31 - 1)),
      ),
    ),
  );
