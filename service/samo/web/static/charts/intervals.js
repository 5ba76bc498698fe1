// Scores with their intervals, as a table whose rows each hold a strip of one chart.
// A prediction is a ring in a soft band; a measurement is a solid square on whiskers.

import { metric, scoreIn } from "../catalogue.js";
import { h, svg } from "../dom.js";
import { gridLines, linearScale, tickLabels } from "./scale.js";

const anchored = (x, shape) => svg("svg", { x, y: "50%" }, shape);
const span = (x1, x2, kind) => svg("line", { class: kind, x1, x2, y1: "50%", y2: "50%" });

const MARKS = {
  predicted: (low, middle, high) => [
    span(low, high, "band"),
    anchored(middle, svg("circle", { class: "ring", r: 5 })),
  ],
  measured: (low, middle, high) => [
    span(low, high, "whisker"),
    [low, high].map((x) => anchored(x, svg("path", { class: "whisker", d: "M0 -5V5" }))),
    anchored(
      middle,
      svg("rect", { class: "square", x: -5, y: -5, width: 10, height: 10, rx: 1.5 }),
    ),
  ],
};

const name = ({ rank, algorithm, title }) =>
  h("span", { class: "runner" }, title, " ", rank && h("code", {}, algorithm));

/**
 * A row is `{rank, algorithm, title, score, interval, leading, note}`; a column is `{title, cell, minor}`.
 * The scale covers `alongside` too, so that two charts can be compared.
 */
export function intervalChart(kind, rows, columns, options) {
  const { metric: measure, alongside = [], subject = "Candidate" } = options;
  const [score, amounts] = [scoreIn(measure), metric(measure).in_units];
  const bounds = [...rows, ...alongside].flatMap((row) => row.interval ?? []);
  const scale = bounds.length ? linearScale(bounds, amounts ? 3 : 4) : { ticks: [] };
  const figure = (column) => `number ${column.minor ? "minor" : "main"}`;

  function strip({ interval, score: value }) {
    if (!interval) return svg("svg", { "aria-hidden": "true" }, gridLines(scale));
    const range = `From ${score(interval[0])} to ${score(interval[1])}, ${kind}`;
    return svg(
      "svg",
      { role: "img" },
      svg("title", {}, range),
      gridLines(scale),
      MARKS[kind](...[interval[0], value, interval[1]].map(scale.at)),
    );
  }

  const line = (row) =>
    h(
      "tr",
      {
        class: `${row.leading ? "leading" : ""} ${row.rank ? "" : "reference"}`,
        "data-algorithm": row.algorithm,
      },
      h("td", { class: "rank" }, row.rank),
      h("th", { scope: "row" }, name(row), row.note && h("small", {}, row.note)),
      h("td", { class: "strip" }, strip(row)),
      columns.map((column) => h("td", { class: figure(column) }, column.cell(row))),
    );

  return h(
    "table",
    { class: `intervals ${kind} ${amounts ? "amounts" : ""}` },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("th", { scope: "col", class: "rank" }, rows.some((row) => row.rank) && "#"),
        h("th", { scope: "col" }, subject),
        h(
          "th",
          { scope: "col", class: "strip", "aria-label": "Interval" },
          svg("svg", { "aria-hidden": "true" }, tickLabels(scale, 13)),
        ),
        columns.map((column) => h("th", { scope: "col", class: figure(column) }, column.title)),
      ),
    ),
    h("tbody", {}, rows.map(line)),
  );
}
