// Past recommendations, each beside its verification.

import { download, isUnfinished, list, query, remove } from "../api.js";
import {
  candidate,
  everyCandidateTitle,
  gapInWords,
  metricLabel,
  metricsByTask,
  scoreIn,
} from "../catalogue.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import { action, empty, field, heading, select, table, tag } from "../parts.js";
import { readdress } from "../visit.js";
import { NOTHING, capitalised, counted, moment, predicted } from "../words.js";

const ROWS_AT_A_TIME = 50;

export async function historyView({ parameters, place }) {
  const [results, outlet] = [h("div", { class: "stack" }), h("div")];
  const input = (name, type) => h("input", { name, type, value: parameters.get(name) });
  const choice = (name, choices) => select(name, { "": "Any", ...choices }, parameters.get(name));
  const form = h(
    "form",
    { class: "inline filters", role: "search" },
    field("File name", input("search", "search")),
    field("Metric", choice("metric", metricsByTask())),
    field("Predicted first", choice("top_algorithm", everyCandidateTitle())),
    field("From", input("since", "date")),
    field("Until", input("until", "date")),
  );
  const given = () => Object.fromEntries(new FormData(form));
  place.rows ??= ROWS_AT_A_TIME;

  // Every change reads the rows anew, so what is shown is always one state of the server.
  async function read(options) {
    const filters = filtersOf(given());
    const page = await list("recommendations", { ...filters, most: place.rows }, options);
    return { ...page, filtered: query(filters).size > 0 };
  }
  const entries = live(read, show, ({ items }) =>
    items.some((each) => isUnfinished(each.verification)),
  );

  function forget({ id, dataset }) {
    const words = `Delete the answer for ${dataset.name}`;
    const work = () =>
      confirm(`${words}?`) && remove(`recommendations/${id}`).then(entries.refresh);
    return action("Delete", outlet, work, { class: "quiet", "aria-label": words });
  }

  function showOlder() {
    place.rows += ROWS_AT_A_TIME;
    return entries.refresh();
  }

  function show({ items, more, filtered }) {
    const columns = [...COLUMNS, { title: "", number: true, cell: forget }];
    fill(
      results,
      items.length ? table(columns, items) : nothing(filtered),
      more && action("Show older", outlet, showOlder),
    );
  }

  form.oninput = form.onsubmit = (event) => {
    event.preventDefault();
    readdress(`#/history?${query(given())}`);
    place.rows = ROWS_AT_A_TIME;
    fill(outlet);
    entries.refresh();
  };
  await entries.refresh();
  const save = () => download(`recommendations.csv?${query(filtersOf(given()))}`, "history.csv");
  return [
    heading(
      "History",
      "Every answer, newest first, and how its prediction held up.",
      action("Export as CSV", outlet, save),
    ),
    h("section", { class: "card" }, form, outlet, entries.notice, results),
  ];
}

/** Days are the user's own, and the last one is included. */
function filtersOf({ since, until, ...others }) {
  const midnight = (day, later) => {
    const time = new Date(`${day}T00:00`);
    time.setDate(time.getDate() + later);
    return time.toJSON();
  };
  return { ...others, since: since && midnight(since, 0), before: until && midnight(until, 1) };
}

const nothing = (filtered) =>
  filtered
    ? empty("No answer matches these filters")
    : empty("No answers yet", h("a", { class: "button primary", href: "#/" }, "Rank a table"));

function outcome({ verification, top_algorithm: first, metric: name }) {
  if (!verification) return h("span", { class: "muted" }, "not verified");
  if (isUnfinished(verification) || verification.not_shown_worse == null) {
    return tag(verification.status === "succeeded" ? "no score" : verification.status);
  }
  if (!verification.not_shown_worse)
    return tag(`${gapInWords(verification.regret, name)} behind`, "caution");
  if (verification.winner !== first) return tag("not shown worse");
  return verification.status === "succeeded" ? tag("won", "good") : tag("led when stopped");
}

function scored(entry, algorithm, value, mark = String) {
  const score = mark(scoreIn(entry.metric)(value));
  return [
    candidate(algorithm, entry.dataset.task).title,
    h("small", {}, `${capitalised(metricLabel(entry))} ${score}`),
  ];
}

const COLUMNS = [
  {
    title: "Table",
    cell: ({ id, dataset }) => [
      h("a", { href: `#/answers/${id}` }, dataset.name),
      h("small", {}, `${dataset.target} · ${counted(dataset.rows, "row")}`),
    ],
  },
  { title: "When", minor: true, cell: (entry) => moment(entry.created_at) },
  {
    title: "Predicted first",
    cell: (entry) => [
      scored(entry, entry.top_algorithm, entry.ranking[0].expected_score, predicted),
      entry.verification && h("div", { class: "when-narrow" }, outcome(entry)),
    ],
  },
  {
    title: "Measured best",
    minor: true,
    cell: ({ verification: race, ...entry }) =>
      race?.winner ? scored(entry, race.winner, race.winner_score) : NOTHING,
  },
  { title: "The prediction", minor: true, cell: outcome },
];
