// One recommendation: the prediction, its verification, and all that explains them.

import { download, get, query } from "../api.js";
import {
  candidate,
  candidateTitles,
  comparableScoreIn,
  isLoss,
  metricLabel,
  named,
  regretInWords,
  scoreIn,
  sharesNote,
} from "../catalogue.js";
import { intervalChart } from "../charts/intervals.js";
import { meter } from "../charts/scale.js";
import { h } from "../dom.js";
import { draftBehind } from "../draft.js";
import { fieldsIn, prose, verdict } from "../messages.js";
import {
  action,
  card,
  field,
  heading,
  hint,
  pairs,
  searchableTable,
  select,
  tag,
} from "../parts.js";
import { brief, capitalised, counted, duration, percent, predicted, whole } from "../words.js";
import { baseline, targetCard } from "./target.js";
import { trainingCard } from "./training.js";
import { verificationCard } from "./verification.js";

export async function answerView({ id }) {
  const answer = await get(`recommendations/${id}`);
  const { dataset } = answer;
  const draft = draftBehind(id);
  const file = draft?.file;
  const summary = [
    dataset.sheet && `Sheet “${dataset.sheet}”`,
    counted(dataset.rows, "row"),
    dataset.task === "regression"
      ? `regression on ${dataset.target}`
      : `${counted(dataset.classes, "class", "classes")} of ${dataset.target}`,
    `ranked by ${metricLabel(answer)}`,
  ]
    .filter(Boolean)
    .join(" · ");
  return [
    heading(
      dataset.name,
      summary,
      file && h("a", { class: "button", href: `#/table?from=${id}` }, "Change options"),
      h("a", { class: "button", href: "#/" }, "Another file"),
    ),
    h(
      "div",
      { class: "beside answer" },
      h(
        "div",
        { class: "stack" },
        prediction(answer),
        verificationCard(answer, file),
        trainingCard(answer, draft),
        script(answer),
      ),
      h(
        "div",
        { class: "stack" },
        warnings(answer, Boolean(file)),
        targetCard(answer, Boolean(file)),
        columns(dataset),
        similar(answer),
        influences(answer),
      ),
    ),
  ];
}

function times(row) {
  if (row.expected_fit_seconds == null)
    return [duration(row.expected_seconds), h("small", {}, "in all")];
  return [
    duration(row.expected_fit_seconds),
    h("small", {}, duration(row.expected_predict_seconds)),
  ];
}

function prediction(answer) {
  const { ranking, beyond, unranked, leaders, model, metric, task } = answer;
  const score = scoreIn(metric);
  const line = (row) => ({
    ...row,
    title: candidate(row.algorithm, task).title,
    score: row.expected_score,
    leading: leaders.tied.includes(row.algorithm),
  });
  const chart = (rows, chance) =>
    intervalChart(
      "predicted",
      rows.map(line),
      [
        { title: `Expected ${metricLabel(answer)}`, cell: (row) => predicted(score(row.score)) },
        { title: chance, cell: (row) => percent(row.probability_best) },
        { title: "Time to fit, to predict", minor: true, cell: times },
      ],
      { metric, alongside: [...ranking, ...beyond] },
    );
  return h(
    "section",
    { class: "card predicted", "aria-label": "Prediction" },
    tag("Predicted", "accent"),
    verdict(answer.verdict, task),
    chart(ranking, "Chance of best"),
    beyond.length > 0 && [
      h("h2", {}, "Beyond the paper’s nine"),
      chart(beyond, "Chance of best of all"),
    ],
    unranked.length > 0 &&
      hint(`This model has not learnt to rank ${unranked.map((each) => named(each, task)).join(", ")}.`),
    hint(
      isLoss(metric) && "Lower is better. ",
      baseline(answer),
      "A band holds the measured score 9 times in 10; the leaders are in colour. ",
      `On ${counted(model.held_out.datasets, "dataset")} that it had not seen, `,
      h("a", { href: `#/models/${model.id}` }, "this model"),
      `’s first choice trailed the best by ${regretInWords(model.held_out.mean_regret, metric)} on average.`,
    ),
  );
}

function script({ id, task }) {
  const outlet = h("div");
  const choice = select("algorithm", { "": "The winner", ...candidateTitles(task) });
  const save = () =>
    download(`recommendations/${id}/pipeline?${query({ algorithm: choice.value })}`, "pipeline.py");
  return card(
    "Take the code",
    h(
      "p",
      { class: "muted" },
      "A short script that cross-validates a candidate on your file, then fits and saves it. The winner is the measured one, or else the predicted one.",
    ),
    h(
      "div",
      { class: "inline" },
      field("Candidate", choice),
      action("Download the script", outlet, save),
    ),
    outlet,
  );
}

function warnings(answer, inHand) {
  const item = ({ message }) => {
    const option = fieldsIn(message).at(-1);
    const remedy =
      inHand && option && h("a", { href: `#/table?from=${answer.id}&option=${option}` }, "Change");
    return h("li", {}, prose(message), " ", remedy);
  };
  return (
    answer.warnings.length > 0 &&
    card("Worth knowing", h("ul", { class: "warnings" }, answer.warnings.map(item)))
  );
}

function columns(dataset) {
  const used = dataset.columns.filter((column) => column.used).length;
  const name = (column) => [
    h(column.used ? "span" : "s", {}, column.name),
    column.reason && h("small", {}, column.reason),
  ];
  return card(
    `${whole(used)} of ${counted(dataset.columns.length, "column")} used`,
    searchableTable(
      [
        { title: "Column", cell: name },
        {
          title: "Read as",
          number: true,
          cell: (column) => h("span", { class: "muted" }, column.used ? column.kind : "left out"),
        },
      ],
      dataset.columns.toSorted((a, b) => a.used - b.used),
      "column",
      12,
    ),
  );
}

const similar = ({ similar_datasets: datasets, metric, task }) =>
  card(
    "Similar datasets",
    pairs(
      datasets.map((each) => [
        [each.name, h("small", {}, `won by ${named(each.best_algorithm, task)}`)],
        h("span", { class: "muted" }, comparableScoreIn(metric)(each.best_score)),
      ]),
    ),
    sharesNote(metric) && hint(sharesNote(metric)),
  );

const influences = ({ influences: moved, task }) =>
  moved.length > 0 &&
  card(
    "What moved the ranking",
    pairs(
      moved.map(({ feature, meaning, value, typical, favours, effect }) => [
        [
          h("span", { title: feature }, meaning ? capitalised(meaning) : feature),
          h(
            "small",
            {},
            `${brief(value)}, typically ${brief(typical)}; favours ${named(favours, task)}`,
          ),
        ],
        meter(effect / moved[0].effect),
      ]),
    ),
    task === "regression" &&
      hint("Where these speak of classes or accuracy, the target was cut into quantiles."),
  );
