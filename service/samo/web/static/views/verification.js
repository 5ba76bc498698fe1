// Measuring the candidates on the user's rows: starting it, watching it, and its outcome.

import { follow, get, isUnfinished, remove } from "../api.js";
import { intervalChart } from "../charts/intervals.js";
import { fill, h } from "../dom.js";
import { fieldsOf, recommend } from "../draft.js";
import { action, field, hint, problem, progress, select, tag, verdict } from "../parts.js";
import { METRICS, NOTHING, counted, duration, score, whole } from "../words.js";

const BUDGETS = { 10: "10 seconds", 30: "30 seconds", 120: "2 minutes", 600: "10 minutes" };
const FOLDS = { shuffled: "shuffled", grouped: "grouped", time_ordered: "time-ordered" };

export function verificationCard(answer, signal) {
  const content = answer.verification ? race(answer, signal) : offer(answer);
  const running = answer.verification !== null && isUnfinished(answer.verification);
  return h(
    "section",
    { class: "card measured", "aria-label": "Verification", tabindex: -1, "data-arrival": running },
    content,
  );
}

function offer({ id }) {
  const fields = fieldsOf(id);
  const text = fields
    ? "Cross-validates the classifiers in the predicted order, beside the majority class and LightGBM."
    : [
        "Nothing has been measured. samo keeps no rows, so ",
        h("a", { href: "#/" }, "upload the file again"),
        " to verify this ranking.",
      ];
  return [
    h("h2", {}, "Verify it on your rows"),
    h("p", { class: "muted" }, text),
    fields && starter(fields),
  ];
}

function starter(fields) {
  const outlet = h("div");
  const budget = select("verify_seconds", BUDGETS, "30");
  const mode = select("exhaustive", {
    false: "Drop those that fall behind",
    true: "Measure all in full",
  });
  const start = () =>
    recommend({ ...fields, verify_seconds: budget.value, exhaustive: mode.value });
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "inline" },
      field("At most", budget),
      field("Method", mode),
      action("Verify", outlet, start, { class: "primary" }),
    ),
    outlet,
  );
}

function race(answer, signal) {
  const { job_id: jobId } = answer.verification;
  const [summary, bar, chart, outlet] = [
    h("div", { role: "status" }),
    h("span"),
    h("div"),
    h("div"),
  ];
  const watching = h(
    "div",
    { class: "watching" },
    bar,
    action("Stop", outlet, () => remove(`jobs/${jobId}`)),
  );
  const fields = fieldsOf(answer.id);
  const again = h(
    "div",
    {},
    fields && h("details", {}, h("summary", {}, "Verify again"), starter(fields)),
  );

  let told = null;

  function show(state) {
    // A screen reader would repeat an unchanged status at every poll.
    if (state.verdict !== told) fill(summary, verdict((told = state.verdict)));
    if (!isUnfinished(state) && watching.contains(document.activeElement)) {
      watching.closest("section").focus({ preventScroll: true });
    }
    watching.hidden = !isUnfinished(state);
    again.hidden = isUnfinished(state);
    fill(
      chart,
      state.error && problem(new Error(state.error)),
      hasNews(state) && standings(state, answer),
    );
  }

  show(answer.verification);
  if (isUnfinished(answer.verification)) {
    follow(jobId, signal, async (job) => {
      fill(bar, progress(job));
      show((await get(`recommendations/${answer.id}`)).verification);
    }).catch((error) => fill(outlet, problem(error)));
  }
  return [tag("Measured", "good"), summary, watching, outlet, chart, again];
}

const hasNews = (state) =>
  state.results?.some((row) => row.score != null || ["running", "failed"].includes(row.status));

function noteOn(row) {
  const effort = `${counted(row.folds, "fold")}${row.sampled ? ` at ${whole(row.rows)} rows` : ""}`;
  const notes = {
    measured: effort,
    running: row.rows ? `running, ${effort} so far` : "waiting",
    dropped: `dropped after ${effort}`,
    timed_out: row.rows ? `stopped after ${effort}` : "stopped before a score",
    failed: `failed: ${row.reason}`,
  };
  return [!row.rank && "for reference", notes[row.status]].filter(Boolean).join(", ");
}

function standings({ results, references, scheme }, { metric, ranking }) {
  const rows = [...results, ...references].map((row) => ({
    ...row,
    leading: row.tied && row.rank,
    note: noteOn(row),
  }));
  const foreseen = new Map(ranking.map((row) => [row.algorithm, `#${row.rank}`]));
  return [
    intervalChart("measured", rows, [
      { title: `Measured ${METRICS[metric]}`, cell: (row) => score(row.score) },
      { title: "Predicted rank", cell: (row) => foreseen.get(row.algorithm) ?? NOTHING },
      { title: "Measured fit time", minor: true, cell: (row) => duration(row.seconds) },
    ]),
    scheme &&
      hint(
        `Whiskers are 95% intervals, on ${FOLDS[scheme]} folds. `,
        "In colour are the winner and those not shown to be worse, which after a fold or two may ",
        "still be far behind. A classifier that stopped early keeps the score that it had then.",
      ),
  ];
}
