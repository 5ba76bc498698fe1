// The cards of a predictor's report.

import { baselineOf, candidate, isLoss, metric, metricLabel, scoreIn } from "../catalogue.js";
import { confusionMatrix } from "../charts/confusion.js";
import { intervalChart } from "../charts/intervals.js";
import { meter } from "../charts/scale.js";
import { scatter } from "../charts/scatter.js";
import { h } from "../dom.js";
import { prose } from "../messages.js";
import { card, facts, folded, hint, pairs, searchableTable, tag } from "../parts.js";
import { NOTHING, brief, capitalised, counted, duration, percent } from "../words.js";
import { amountsOf } from "./target.js";

const COLUMNS_AT_FIRST = 12;

/** A metric that also prices time is reported without that price. */
export const scoreLabel = (predictor) =>
  predictor.report.metric === predictor.metric
    ? metricLabel(predictor)
    : metric(predictor.report.metric).inSentence;

export function estimate(report, label) {
  const { estimate: expected, test } = report;
  const score = scoreIn(report.metric);
  const baseline = `Always ${baselineOf(report.metric)}`;
  const measured = (name, found, rows) => [
    { ...found, title: name, leading: true, note: `on ${counted(found.rows, rows)}` },
    { title: baseline, score: found.baseline, note: "on the same rows" },
  ];
  const rows = [
    ...measured("This predictor", expected, "held-out row"),
    ...(test ? measured("On your test file", test, "row") : []),
  ];
  const headline =
    expected.score == null
      ? `There are too few rows to estimate its ${label}`
      : `Expect ${label} ${score(expected.score)} on new rows`;
  return h(
    "section",
    { class: "card predicted", "aria-label": "Estimate" },
    tag("Measured", "good"),
    h("h2", { class: "verdict" }, headline),
    scores(report, rows, "Predictions of", [
      { title: capitalised(label), cell: (row) => score(row.score) },
    ]),
    hint(
      isLoss(report.metric) && "Lower is better. ",
      "Whiskers hold the true score 9 times in 10. What it predicts: ",
      prose(report.decision),
    ),
    facts([
      ["One row takes", `${brief(report.latency_ms)} ms`],
      ["Training took", duration(report.seconds)],
      ["Candidates blended", Object.keys(report.blend).length],
    ]),
  );
}

/** A score without an interval is drawn as a point. */
const scores = (report, rows, subject, columns) =>
  intervalChart(
    "measured",
    rows.map((row) => ({
      ...row,
      interval: row.interval ?? (row.score == null ? null : [row.score, row.score]),
    })),
    columns,
    { metric: report.metric, subject },
  );

export function leaderboard(report, label) {
  const score = scoreIn(report.metric);
  const trained = report.leaderboard.filter((row) => row.status === "trained");
  const others = report.leaderboard.filter((row) => row.status !== "trained");
  const rows = trained.map((row, at) => ({
    ...row,
    rank: at + 1,
    title: candidate(row.algorithm, report.task).title,
    leading: row.weight > 0,
  }));
  const excuse = ({ algorithm, status, reason }) => [
    [candidate(algorithm, report.task).title, reason && h("small", {}, prose(reason))],
    tag(status, status === "failed" ? "caution" : ""),
  ];
  return card(
    "Leaderboard",
    scores(report, rows, "Candidate", [
      { title: `${capitalised(label)} alone`, cell: (row) => score(row.score) },
      { title: "Share of the blend", cell: (row) => (row.weight ? percent(row.weight) : NOTHING) },
      { title: "CPU time", minor: true, cell: (row) => duration(row.fit_seconds) },
    ]),
    hint(
      `On the held-out rows of ${counted(report.folds, `${report.scheme.replace("_", "-")} fold`)}. `,
      "The members of the blend are in colour.",
    ),
    others.length > 0 && folded(`${others.length} not trained`, pairs(others.map(excuse))),
  );
}

const share = (part, largest) =>
  h("span", { class: "share" }, meter(largest ? part / largest : 0), h("span", {}, percent(part)));

export const blend = ({ blend: weights, task }) =>
  card(
    "The blend",
    pairs(
      Object.entries(weights).map(([name, part]) => [candidate(name, task).title, share(part, 1)]),
    ),
  );

export function importances({ importances: shares }) {
  const items = Object.entries(shares)
    .map(([name, part]) => ({ name, part }))
    .sort((a, b) => b.part - a.part);
  const columns = [
    { title: "Column", cell: (item) => item.name },
    { title: "Importance", number: true, cell: (item) => share(item.part, items[0].part) },
  ];
  return (
    items.length > 0 &&
    card("What it relies on", searchableTable(columns, items, "column", COLUMNS_AT_FIRST))
  );
}

/** Where its held-out predictions went right and wrong. */
export const misses = (report) => (report.scatter ? againstActual(report) : confusion(report));

function againstActual(report) {
  const [{ actual, predicted }, { target }] = [report.scatter, report.dataset];
  const write = amountsOf(report.dataset);
  const dots = actual.map((x, row) => ({
    x,
    y: predicted[row],
    tone: "accent",
    label: `Predicted ${write(predicted[row])} where it was ${write(x)}.`,
  }));
  return card(
    "Predicted against actual",
    scatter(dots, {
      axes: [`Actual ${target}`, `Predicted ${target}`],
      diagonal: true,
      description: `${counted(dots.length, "held-out row")}. A point on the diagonal is exact, and one above it was predicted too high.`,
    }),
  );
}

const confusion = (report) =>
  card(
    "Confusion matrix",
    confusionMatrix(report.confusion),
    hint(
      "Held-out rows. The shade is the share of the true class.",
      report.confusion.labels.length < report.dataset.classes && " Only the commonest are shown.",
    ),
  );

export const warnings = ({ warnings: notices }) =>
  notices.length > 0 && card("Worth knowing", warningList(notices));

export const warningList = (notices) =>
  h(
    "ul",
    { class: "warnings" },
    notices.map(({ message }) => h("li", {}, prose(capitalised(message)))),
  );
