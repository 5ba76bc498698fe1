// What the models learn from: who wins how often, and where.

import { get, query } from "../api.js";
import {
  candidate,
  comparableScoreIn,
  families,
  metric,
  metricsByTask,
  named,
  regret,
  sharesNote,
} from "../catalogue.js";
import { meter } from "../charts/scale.js";
import { scatter } from "../charts/scatter.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import {
  card,
  empty,
  field,
  heading,
  hint,
  pairs,
  searchableTable,
  select,
  table,
} from "../parts.js";
import { readdress } from "../visit.js";
import { counted, whole } from "../words.js";
import { addingCard } from "./adding.js";

const MOST_NAMED = 2;

export async function metaBaseView({ parameters }) {
  const choice = select("metric", metricsByTask(), parameters.get("metric"));
  const content = h("div", { class: "stack" });
  const address = () => `meta-base?${query({ metric: choice.value })}`;
  const overview = live(
    (options) => get(address(), options),
    (state) => fill(content, overviewOf(state)),
  );
  choice.onchange = () => {
    readdress(`#/${address()}`);
    overview.refresh();
  };
  await overview.refresh();
  return [
    heading(
      "Meta-base",
      "The datasets that samo learns from. The candidates of its task were cross-validated on each.",
      field("Metric", choice),
    ),
    h("div", { class: "stack" }, overview.notice, content, addingCard(overview.refresh)),
  ];
}

function overviewOf({ metric: name, candidates, datasets }) {
  const { task } = metric(name);
  if (!datasets.length) return empty(`The meta-base has no datasets for ${task}`);
  const map = h("div");
  const show = (algorithm) => fill(map, mapOf(datasets, algorithm, task));
  show(null);
  const unit = metric(name).in_points ? "how many points" : "how far";
  return [
    h(
      "div",
      { class: "halves" },
      card(
        `Wins on ${counted(datasets.length, "dataset")}`,
        wins(candidates, name, show),
        hint(
          `Tied winners share a win. Regret is ${unit} a candidate is behind the best, on average. `,
          sharesNote(name),
        ),
      ),
      card("Map of the datasets", map),
    ),
    card(
      "Datasets",
      searchableTable(datasetColumns(name), datasets, "dataset", 15),
      sharesNote(name) && hint(sharesNote(name)),
    ),
  ];
}

/** There are too many candidates for a colour each. */
const toneOf = (family) => `family family-${families().indexOf(family)}`;
const familyOf = (algorithm, task) => candidate(algorithm, task).family;

function wins(candidates, name, show) {
  const { task } = metric(name);
  const choice = (algorithm, label) =>
    h(
      "label",
      { class: "choice" },
      h("input", {
        type: "radio",
        name: "mapped",
        checked: !algorithm,
        onchange: () => show(algorithm),
      }),
      label,
    );
  const bar = (each) =>
    meter(each.wins / candidates[0].wins, `wide ${toneOf(familyOf(each.algorithm, task))}`);
  return table(
    [
      {
        title: choice(null, "All on the map"),
        cell: ({ algorithm }) => choice(algorithm, candidate(algorithm, task).title),
      },
      { title: "", minor: true, cell: bar },
      { title: "Wins", number: true, cell: (each) => whole(each.wins) },
      { title: "Regret", number: true, cell: (each) => regret(each.mean_regret, name) },
    ],
    candidates,
  );
}

/** Colours the wins of one candidate or, without one, those that a single family took. */
function mapOf(datasets, algorithm, task) {
  const familyAt = ({ winners }) => {
    const wanted = winners.filter((each) => each === (algorithm ?? each));
    const found = new Set(wanted.map((each) => familyOf(each, task)));
    return found.size === 1 ? [...found][0] : null;
  };
  const dots = datasets.map((each) => ({
    x: each.position[0],
    y: each.position[1],
    tone: familyAt(each) ? toneOf(familyAt(each)) : "",
    label: `${each.name}: ${counted(each.rows, "row")}, ${counted(each.columns, "column")}; won by ${each.winners.map((winner) => named(winner, task)).join(", ")}.`,
  }));
  const colours = algorithm
    ? `where ${named(algorithm, task)} wins`
    : "the family that wins, unless several tie";
  const shown = new Set(datasets.map(familyAt));
  return [
    scatter(
      dots.toSorted((a, b) => Boolean(a.tone) - Boolean(b.tone)),
      { description: `Datasets with similar meta-features lie together. In colour: ${colours}.` },
    ),
    h(
      "ul",
      { class: "legend" },
      families()
        .filter((family) => shown.has(family))
        .map((family) => h("li", { class: toneOf(family) }, family)),
    ),
  ];
}

function datasetColumns(name) {
  const [{ task }, score] = [metric(name), comparableScoreIn(name)];
  const titleOf = (algorithm) => candidate(algorithm, task).title;
  const count = (title, key) => ({
    title,
    number: true,
    minor: true,
    cell: (each) => whole(each[key]),
  });
  const withScores = (dataset) =>
    h(
      "details",
      {},
      h("summary", {}, dataset.name),
      pairs(
        Object.entries(dataset.scores).map(([algorithm, value]) => [
          titleOf(algorithm),
          h(dataset.winners.includes(algorithm) ? "b" : "span", {}, score(value)),
        ]),
      ),
    );
  return [
    { title: "Name", cell: withScores },
    count("Rows used", "rows"),
    count("Columns", "columns"),
    ...(task === "regression" ? [] : [count("Classes", "classes")]),
    {
      title: "Best",
      minor: true,
      cell: ({ winners }) =>
        winners.length > MOST_NAMED ? `${winners.length} tied` : winners.map(titleOf).join(", "),
    },
    { title: "Best score", number: true, cell: (each) => score(each.best_score) },
  ];
}
