// What the models learn from: who wins how often, and where.

import { get, query } from "../api.js";
import { meter } from "../charts/scale.js";
import { scatter } from "../charts/scatter.js";
import { fill, h } from "../dom.js";
import {
  card,
  empty,
  field,
  heading,
  hint,
  problem,
  prose,
  searchableTable,
  select,
  table,
} from "../parts.js";
import { ALGORITHMS, METRICS, counted, named, points, score, whole } from "../words.js";

export async function metaBaseView({ parameters }) {
  const metric = select("metric", METRICS, parameters.get("metric"));
  const content = h("div", { class: "stack" });

  async function load() {
    const overview = await get(`meta-base?${query({ metric: metric.value })}`);
    if (overview.metric === metric.value) fill(content, overviewOf(overview));
  }

  metric.onchange = () => {
    history.replaceState(null, "", `#/meta-base?${query({ metric: metric.value })}`);
    load().catch((error) => fill(content, problem(error)));
  };
  await load();
  return [
    heading(
      "Meta-base",
      "The datasets that samo learns from. All nine classifiers were cross-validated on each.",
      field("Metric", metric),
    ),
    content,
  ];
}

function overviewOf({ candidates, datasets }) {
  if (!datasets.length) {
    return empty(
      "The meta-base is empty",
      h("p", { class: "muted" }, prose("Add datasets with `samo metabase add`.")),
    );
  }
  const map = h("div");
  const show = (algorithm) => fill(map, mapOf(datasets, algorithm));
  show(candidates[0].algorithm);
  return [
    h(
      "div",
      { class: "halves" },
      card(
        `Wins on ${counted(datasets.length, "dataset")}`,
        wins(candidates, show),
        hint(
          "Tied winners share a win. Regret is how many points a classifier is behind the best, on average.",
        ),
      ),
      card("Map of the datasets", map),
    ),
    card("Datasets", searchableTable(DATASET_COLUMNS, datasets, "dataset", 15)),
  ];
}

function wins(candidates, show) {
  const choice = ({ algorithm }) =>
    h(
      "label",
      { class: "choice" },
      h("input", {
        type: "radio",
        name: "mapped",
        checked: algorithm === candidates[0].algorithm,
        onchange: () => show(algorithm),
      }),
      ALGORITHMS[algorithm],
    );
  return table(
    [
      { title: "Show on the map", cell: choice },
      {
        title: "",
        minor: true,
        cell: (each) => meter(each.wins / candidates[0].wins, "good wide"),
      },
      { title: "Wins", number: true, cell: (each) => whole(each.wins) },
      { title: "Regret", number: true, cell: (each) => points(each.mean_regret) },
    ],
    candidates,
  );
}

function mapOf(datasets, algorithm) {
  const dots = datasets.map(({ name, position: [x, y], winners, rows, columns }) => ({
    x,
    y,
    tone: winners.includes(algorithm) ? "good" : "",
    label: `${name}: ${counted(rows, "row")}, ${counted(columns, "column")}; won by ${winners.join(", ")}.`,
  }));
  return scatter(
    dots.toSorted((a, b) => a.tone.length - b.tone.length),
    {
      description: `Datasets with similar meta-features lie together. In colour: where ${named(algorithm)} wins.`,
    },
  );
}

const DATASET_COLUMNS = [
  { title: "Name", cell: (each) => each.name },
  { title: "Rows used", number: true, minor: true, cell: (each) => whole(each.rows) },
  { title: "Columns", number: true, minor: true, cell: (each) => whole(each.columns) },
  { title: "Classes", number: true, minor: true, cell: (each) => whole(each.classes) },
  {
    title: "Best",
    number: true,
    cell: ({ winners }) =>
      winners.length > 2 ? `${winners.length} tied` : h("code", {}, winners.join(", ")),
  },
  { title: "Score", number: true, cell: (each) => score(each.best_score) },
];
