// What the list of models, one model's view and a retrain all say of a version.

import { post } from "../api.js";
import { metric, regret } from "../catalogue.js";
import { action, tag } from "../parts.js";
import { moment } from "../words.js";

export const titleOf = (model) =>
  `${metric(model.metric).title}, ${model.probe ? "with" : "without"} the probe`;

/** Why a retrain promoted a version, or set it aside. */
export function grounds({ metric: name, reason, regret: own, previous_regret: previous }) {
  const rival = previous == null ? "" : `, against ${regret(previous, name)}`;
  return `${reason} Regret ${regret(own, name)}${rival}.`;
}

export function provenance({ shipped, training, recipe, created_at: stored }) {
  if (shipped) return `Shipped with this release, by the ${recipe} recipe.`;
  const made = `${moment(stored)}, by the ${recipe} recipe.`;
  if (!training) return `Stored ${made}`;
  return `Trained here ${made} ${training.promoted ? "Promoted" : "Set aside"}: ${grounds(training)}`;
}

export const activation = (model, outlet, done) =>
  model.active
    ? tag("active", "good")
    : action("Activate", outlet, () => post(`admin/models/${model.id}/activate`).then(done));
