// Measuring the candidates on the user's rows: starting it, watching it, and its outcome.

import { get, isUnfinished, remove, upload } from "../api.js";
import { candidate, isLoss, metricLabel, reference, scoreIn } from "../catalogue.js";
import { intervalChart } from "../charts/intervals.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import { LABELS, problem, verdict } from "../messages.js";
import { action, attempt, field, folded, hint, progress, select, tag } from "../parts.js";
import { NOTHING, counted, duration, whole } from "../words.js";

const BUDGETS = { 10: "10 seconds", 30: "30 seconds", 120: "2 minutes", 600: "10 minutes" };
const METHODS = { false: "Drop those that fall behind", true: "Measure all in full" };
const FOLDS = { shuffled: "shuffled", grouped: "grouped", time_ordered: "time-ordered" };

/** Without the answer's `file`, it asks for it. */
export function verificationCard(answer, file) {
  const section = h("section", {
    class: "card measured",
    "aria-label": "Verification",
    tabindex: -1,
  });
  const begin = (verification) => {
    fill(section, race(answer, verification, starter(answer, file, begin)));
  };
  if (answer.verification) begin(answer.verification);
  else fill(section, offer(file), starter(answer, file, begin));
  section.toggleAttribute("data-arrival", isUnfinished(answer.verification));
  return section;
}

const offer = (file) => [
  h("h2", {}, "Verify it on your rows"),
  h(
    "p",
    { class: "muted" },
    "Cross-validates the candidates in the predicted order, beside simple references. ",
    !file && "samo keeps no rows, so choose the file again.",
  ),
];

function starter({ id }, file, begin) {
  const outlet = h("div");
  const submit = h("button", { class: "primary" }, "Verify");
  const form = h(
    "form",
    { class: "inline" },
    !file && field("The same file", h("input", { type: "file", name: "file", required: true })),
    field(LABELS.verify_seconds, select("verify_seconds", BUDGETS, "30")),
    field(LABELS.exhaustive, select("exhaustive", METHODS)),
    submit,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = { file, recommendation: id, ...Object.fromEntries(new FormData(form)) };
    attempt(submit, outlet, async () =>
      begin((await upload("verifications", fields)).verification),
    );
  };
  return h("div", { class: "stack" }, form, outlet);
}

function race(answer, first, form) {
  const [summary, bar, chart, outlet] = [
    h("div", { role: "status" }),
    h("span"),
    h("div"),
    h("div"),
  ];
  let current = {};
  const stop = action("Stop", outlet, () => remove(`jobs/${current.job_id}`));
  const watching = h("div", { class: "watching" }, bar, stop);
  const again = folded("Verify again", hint("The new scores take the place of these."), form);

  function show({ verification, job }) {
    // A screen reader would repeat an unchanged status at every poll.
    if (verification.verdict !== current.verdict) {
      fill(summary, verdict(verification.verdict, answer.task));
    }
    current = verification;
    const running = isUnfinished(verification);
    if (!running && watching.contains(document.activeElement)) {
      watching.closest("section").focus({ preventScroll: true });
    }
    watching.hidden = !running;
    again.hidden = running;
    fill(bar, progress(job ?? {}));
    fill(
      chart,
      verification.error && problem(new Error(verification.error)),
      hasNews(verification) && standings(verification, answer),
    );
  }

  async function read(options) {
    const { verification } = await get(`recommendations/${answer.id}`, options);
    const job = isUnfinished(verification) && (await get(`jobs/${verification.job_id}`, options));
    return { verification, job };
  }

  const watch = live(read, show, (state) => isUnfinished(state.verification));
  show({ verification: first });
  if (isUnfinished(first)) watch.refresh();
  return [tag("Measured", "good"), summary, watching, outlet, watch.notice, chart, again];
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
  return notes[row.status];
}

function standings({ results, beyond, references, scheme }, answer) {
  const lines = (rows, describe, role) =>
    rows.map((row) => ({
      ...row,
      title: describe(row.algorithm, answer.task).title,
      leading: row.tied && row.rank,
      note: [role, noteOn(row)].filter(Boolean).join(", "),
    }));
  const rows = [
    ...lines(results, candidate),
    ...lines(beyond, candidate, "beyond the nine"),
    ...lines(references, reference, "for reference"),
  ];
  const foreseen = new Map(answer.ranking.map((row) => [row.algorithm, `#${row.rank}`]));
  const score = scoreIn(answer.metric);
  const columns = [
    { title: `Measured ${metricLabel(answer)}`, cell: (row) => score(row.score) },
    {
      title: "Predicted rank",
      cell: (row) => (row.rank && foreseen.get(row.algorithm)) ?? NOTHING,
    },
    { title: "Measured fit time", minor: true, cell: (row) => duration(row.seconds) },
  ];
  return [
    intervalChart("measured", rows, columns, { metric: answer.metric }),
    scheme &&
      hint(
        isLoss(answer.metric) && "Lower is better. ",
        `Whiskers are 95% intervals, on ${FOLDS[scheme]} folds. `,
        "In colour are the winner and those not shown to be worse, which after a fold or two may ",
        "still be far behind. A candidate that stopped early keeps the score that it had then.",
      ),
  ];
}
