// Past recommendations, each beside its verification.

import { download, get, isUnfinished, query, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { action, empty, field, heading, problem, select, table, tag } from "../parts.js";
import {
  ALGORITHMS,
  METRICS,
  NOTHING,
  counted,
  moment,
  points,
  predicted,
  score,
} from "../words.js";

export async function historyView({ parameters }) {
  const [results, outlet] = [h("div", { class: "stack" }), h("div")];
  const input = (name, type) => h("input", { name, type, value: parameters.get(name) });
  const choice = (name, choices) => select(name, { "": "Any", ...choices }, parameters.get(name));
  const form = h(
    "form",
    { class: "inline filters", role: "search" },
    field("Exact file name", input("dataset", "search")),
    field("Metric", choice("metric", METRICS)),
    field("Predicted first", choice("top_algorithm", ALGORITHMS)),
    field("From", input("since", "date")),
    field("Until", input("until", "date")),
  );
  const given = () => Object.fromEntries(new FormData(form));
  let latest = 0;

  async function load(earlier = [], cursor = null) {
    const request = ++latest;
    const page = await get(`recommendations?${query({ ...filtersOf(given()), cursor })}`);
    if (request === latest) show([...earlier, ...page.items], page.next_cursor);
  }

  function show(entries, cursor) {
    const forget = (entry) =>
      action(
        "Delete",
        outlet,
        async () => {
          if (!confirm(`Delete the answer for ${entry.dataset.name}?`)) return;
          await remove(`recommendations/${entry.id}`);
          show(
            entries.filter((each) => each !== entry),
            cursor,
          );
        },
        { class: "quiet", "aria-label": `Delete the answer for ${entry.dataset.name}` },
      );
    fill(
      results,
      entries.length
        ? table([...COLUMNS, { title: "", number: true, cell: forget }], entries)
        : nothing(query(given()).size > 0),
      cursor && action("Show older", outlet, () => load(entries, cursor)),
    );
  }

  form.onchange = form.onsubmit = (event) => {
    event.preventDefault();
    history.replaceState(null, "", `#/history?${query(given())}`);
    fill(outlet);
    load().catch((error) => fill(outlet, problem(error)));
  };
  await load();
  const save = () => download(`recommendations.csv?${query(filtersOf(given()))}`, "history.csv");
  return [
    heading(
      "History",
      "Every answer, newest first, and how its prediction held up.",
      action("Export as CSV", outlet, save),
    ),
    h("section", { class: "card" }, form, outlet, results),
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

function outcome({ verification, top_algorithm: first }) {
  if (!verification) return h("span", { class: "muted" }, "not verified");
  if (isUnfinished(verification) || verification.not_shown_worse == null) {
    return tag(verification.status === "succeeded" ? "no score" : verification.status);
  }
  if (!verification.not_shown_worse)
    return tag(`${points(verification.regret)} points behind`, "caution");
  if (verification.winner !== first) return tag("not shown worse");
  return verification.status === "succeeded" ? tag("won", "good") : tag("led when stopped");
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
      ALGORITHMS[entry.top_algorithm],
      h("small", {}, `${METRICS[entry.metric]} ${predicted(entry.ranking[0].expected_score)}`),
      entry.verification && h("div", { class: "when-narrow" }, outcome(entry)),
    ],
  },
  {
    title: "Measured best",
    minor: true,
    cell: ({ verification: race, metric }) =>
      race?.winner
        ? [
            ALGORITHMS[race.winner],
            h("small", {}, `${METRICS[metric]} ${score(race.winner_score)}`),
          ]
        : NOTHING,
  },
  { title: "The prediction", minor: true, cell: outcome },
];
