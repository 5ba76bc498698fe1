// One model version: its record, and what its search chose.

import { get } from "../api.js";
import { metric, regret, sharesNote } from "../catalogue.js";
import { meter } from "../charts/scale.js";
import { scatter } from "../charts/scatter.js";
import { h } from "../dom.js";
import { card, facts, heading, hint, table } from "../parts.js";
import { brief, counted, percent } from "../words.js";
import { activation, provenance, titleOf } from "./versions.js";

export async function modelView({ id, refresh }) {
  const model = await get(`models/${id}`);
  const chosen = model.front.filter((point) => point.chosen);
  const outlet = h("div");
  return [
    heading(
      titleOf(model),
      `${model.id} · ${provenance(model)}`,
      activation(model, outlet, refresh),
    ),
    outlet,
    h(
      "div",
      { class: "stack" },
      record(model.held_out, model.metric),
      h("div", { class: "halves" }, front(model), members(model.pool, chosen)),
      features(chosen),
    ),
  ];
}

function onePoint(name) {
  if (metric(name).in_units) return "1%";
  return metric(name).in_points ? "one point" : "0.01";
}

const record = (held, name) =>
  card(
    `Record on ${counted(held.datasets, "held-out dataset")}`,
    facts([
      [
        metric(name).in_points ? "Regret, in points" : "Regret",
        [
          regret(held.mean_regret, name),
          h(
            "small",
            {},
            `95%: ${held.mean_regret_interval.map((end) => regret(end, name)).join(" to ")}`,
          ),
        ],
      ],
      [
        "Gap closed",
        [
          percent(held.gap_closed),
          h("small", {}, `of the single best’s ${regret(held.single_best_regret, name)}`),
        ],
      ],
      ["First choice is best", percent(1 - held.top1_error)],
      [`Within ${onePoint(name)}`, percent(held.within_one_point)],
      ["Best of three, regret", regret(held.top3_regret, name)],
      ["90% intervals cover", percent(held.interval_coverage)],
    ]),
    sharesNote(name) && hint(sharesNote(name)),
  );

function front({ front: ensembles, plan }) {
  const dots = ensembles.map(({ similarity, loss, features: used, weights, chosen: inUse }) => ({
    x: similarity,
    y: loss,
    tone: inUse ? "accent" : "",
    label: `Loss ${brief(loss)}: ${counted(weights.filter(Boolean).length, "member")} on ${counted(used.length, "feature")}.`,
  }));
  return card(
    "Pareto front",
    scatter(
      dots.toSorted((a, b) => a.x - b.x),
      {
        axes: [`Similarity of the members (${plan.diversity})`, "Loss in the search"],
        joined: true,
        description: `Lower is better on both axes. Each point is an ensemble, and the model averages those in colour.`,
      },
    ),
  );
}

function members(pool, chosen) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  const seated = pool
    .map((member, seat) => ({
      ...member,
      weight: sum(chosen.map(({ weights }) => weights[seat] / sum(weights))) / chosen.length,
    }))
    .filter((member) => member.weight > 0)
    .sort((a, b) => b.weight - a.weight);
  const settings = ({ parameters, sees }) =>
    sees === "mask"
      ? Object.entries(parameters)
          .map((pair) => pair.join(" "))
          .join(", ")
      : `sees ${sees === "all" ? "all" : "the key"} features`;
  return card(
    `${seated.length} of ${counted(pool.length, "member")} chosen`,
    table(
      [
        {
          title: "Member",
          cell: (member) => [
            member.kind.replaceAll("_", " "),
            " ",
            h("span", { class: "hint" }, settings(member)),
          ],
        },
        { title: "", minor: true, cell: (member) => meter(member.weight / seated[0].weight) },
        { title: "Weight", number: true, cell: (member) => percent(member.weight) },
      ],
      seated,
    ),
  );
}

function features(chosen) {
  const uses = Map.groupBy(
    chosen.flatMap((point) => point.features),
    (name) => name,
  );
  const byUse = Map.groupBy(uses.keys(), (name) => uses.get(name).length);
  const group = ([count, names], at) =>
    h(
      "details",
      { open: at === 0 },
      h(
        "summary",
        {},
        `${counted(names.length, "feature")} in ${count} of ${counted(chosen.length, "ensemble")}`,
      ),
      h(
        "ul",
        { class: "chips" },
        names.sort().map((name) => h("li", {}, h("code", {}, name))),
      ),
    );
  return card(
    `${counted(uses.size, "feature")} chosen`,
    hint(
      "The search chooses features for each ensemble. Members with a fixed view ignore that choice.",
    ),
    [...byUse].sort(([a], [b]) => b - a).map(group),
  );
}
