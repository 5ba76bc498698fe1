// One recommendation: the prediction, its verification, and all that explains them.

import { download, get, query } from "../api.js";
import { intervalChart } from "../charts/intervals.js";
import { meter } from "../charts/scale.js";
import { h } from "../dom.js";
import { draft, fieldsOf } from "../draft.js";
import {
  action,
  card,
  field,
  heading,
  hint,
  optionsIn,
  prose,
  searchableTable,
  select,
  tag,
  verdict,
} from "../parts.js";
import {
  ALGORITHMS,
  METRICS,
  brief,
  counted,
  duration,
  percent,
  points,
  predicted,
  score,
  whole,
} from "../words.js";
import { verificationCard } from "./verification.js";

export async function answerView({ id, signal }) {
  const answer = await get(`recommendations/${id}`);
  const { dataset } = answer;
  const inHand = draft.file !== null && fieldsOf(id)?.file === draft.file;
  const summary = [
    counted(dataset.rows, "row"),
    `${counted(dataset.classes, "class", "classes")} of ${dataset.target}`,
    `ranked by ${METRICS[answer.metric]}`,
  ].join(" · ");
  return [
    heading(
      dataset.name,
      summary,
      inHand && h("a", { class: "button", href: "#/table" }, "Change options"),
      h("a", { class: "button", href: "#/" }, "Another file"),
    ),
    h(
      "div",
      { class: "beside answer" },
      h(
        "div",
        { class: "stack" },
        prediction(answer),
        verificationCard(answer, signal),
        script(answer),
      ),
      h(
        "div",
        { class: "stack" },
        warnings(answer, inHand),
        columns(dataset),
        similar(answer),
        influences(answer),
      ),
    ),
  ];
}

function prediction({ ranking, leaders, model, metric, verdict: words }) {
  const rows = ranking.map((row) => {
    const leading = leaders.tied.includes(row.algorithm);
    return { ...row, score: row.expected_score, leading };
  });
  return h(
    "section",
    { class: "card predicted", "aria-label": "Prediction" },
    tag("Predicted", "accent"),
    verdict(words),
    intervalChart("predicted", rows, [
      { title: `Expected ${METRICS[metric]}`, cell: (row) => predicted(row.score) },
      { title: "Chance of best", cell: (row) => percent(row.probability_best) },
      { title: "Expected fit time", minor: true, cell: (row) => duration(row.expected_seconds) },
    ]),
    hint(
      "A band holds the measured score 9 times in 10; the leaders are in colour. ",
      `On ${counted(model.held_out.datasets, "dataset")} that it had not seen, `,
      h("a", { href: `#/models/${model.id}` }, "this model"),
      `’s first choice was ${points(model.held_out.mean_regret)} points behind the best on average.`,
    ),
  );
}

function script({ id, ranking }) {
  const outlet = h("div");
  const names = ranking.map(({ algorithm }) => [algorithm, ALGORITHMS[algorithm]]);
  const choice = select("algorithm", { "": "The winner", ...Object.fromEntries(names) });
  const save = () =>
    download(`recommendations/${id}/pipeline?${query({ algorithm: choice.value })}`, "pipeline.py");
  return card(
    "Take the code",
    h(
      "p",
      { class: "muted" },
      "A short script that cross-validates a classifier on your file, then fits and saves it. The winner is the measured one, or else the predicted one.",
    ),
    h(
      "div",
      { class: "inline" },
      field("Classifier", choice),
      action("Download the script", outlet, save),
    ),
    outlet,
  );
}

function warnings(answer, inHand) {
  const item = ({ message }) => {
    const option = optionsIn(message).at(-1);
    const remedy = inHand && option && h("a", { href: `#/table?option=${option}` }, "Change");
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

const similar = ({ similar_datasets: datasets }) =>
  card(
    "Similar datasets",
    h(
      "ul",
      { class: "pairs" },
      datasets.map((each) =>
        h(
          "li",
          {},
          h("span", {}, each.name),
          h(
            "span",
            { class: "muted" },
            h("code", {}, each.best_algorithm),
            ` won with ${score(each.best_score)}`,
          ),
        ),
      ),
    ),
  );

const influences = ({ influences: moved }) =>
  moved.length > 0 &&
  card(
    "What moved the ranking",
    h(
      "ul",
      { class: "pairs" },
      moved.map((each) =>
        h(
          "li",
          {},
          h(
            "span",
            {},
            h("code", {}, each.feature),
            h(
              "small",
              {},
              `${brief(each.value)}, typically ${brief(each.typical)}; favours ${each.favours}`,
            ),
          ),
          meter(each.effect / moved[0].effect),
        ),
      ),
    ),
  );
