// A form that starts a job, above the jobs of its kind: the newest, and any that are unfinished.

import { isUnfinished, list, remove } from "../api.js";
import { fill, h } from "../dom.js";
import { live } from "../live.js";
import { problem } from "../messages.js";
import { action, attempt, hint, progress } from "../parts.js";
import { moment, percent } from "../words.js";

const MOST_WATCHED = 20;
const ENDINGS = { succeeded: "has finished", cancelled: "was stopped", failed: "failed" };

/**
 * `start(fields)` queues the job, and `report(result)` shows what it has done. `onNews` is called
 * when a job has stored something. The server has the jobs, so a reload finds them again.
 */
export function jobForm({ kind, admin, verb, noun, start, report, onNews }, ...controls) {
  const [states, outlet] = [h("div", { class: "stack" }), h("div")];
  const submit = h("button", { class: "primary" }, verb);
  const form = h("form", { class: "stack" }, controls, h("div", { class: "actions" }, submit));
  let results = null;

  const underWay = (job) => [
    h(
      "div",
      { class: "watching" },
      progress(job),
      action("Stop", outlet, () => remove(`jobs/${job.id}`, { admin })),
    ),
    hint(job.status === "queued" ? "Waiting for its turn." : `${noun}: ${percent(job.progress)}`),
  ];
  const ended = (job) => [
    h("p", { role: "status" }, `${noun} ${ENDINGS[job.status]}.`),
    hint(`Started ${moment(job.created_at)}`),
    job.error && problem(new Error(job.error)),
  ];

  function show(jobs) {
    const news = JSON.stringify(jobs.map((job) => job.result).filter(Boolean));
    if (results !== null && news !== results) onNews();
    results = news;
    fill(
      states,
      jobs.map((job) => [
        (isUnfinished(job) ? underWay : ended)(job),
        job.result && report(job.result),
      ]),
    );
  }

  async function read(options) {
    const { items } = await list("jobs", { kind, most: MOST_WATCHED }, { admin, ...options });
    return items.filter((job, at) => at === 0 || isUnfinished(job));
  }

  const watch = live(read, show, (jobs) => jobs.some(isUnfinished));
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = [...new FormData(form)].filter(([, value]) => value !== "");
    attempt(submit, outlet, () => start(Object.fromEntries(fields)).then(watch.refresh));
  };
  watch.refresh();
  return [form, outlet, watch.notice, states];
}
