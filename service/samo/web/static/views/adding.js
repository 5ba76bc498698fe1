// Adding a table to the meta-base.

import { upload } from "../api.js";
import { TASKS, everyCandidateTitle } from "../catalogue.js";
import { fill, h } from "../dom.js";
import { LABELS, problem } from "../messages.js";
import { card, field, hint, select } from "../parts.js";
import { isStale, newest } from "../visit.js";
import { columnAt, evidentTask, targetOptions } from "./columns.js";
import { jobForm } from "./jobs.js";

const report = ({ name, unscored, error }) =>
  !error && [
    hint(`${name} is in the meta-base. The next retrain learns from it.`),
    Object.entries(unscored).map(([each, why]) =>
      hint(`${everyCandidateTitle()[each] ?? each}: ${why}`),
    ),
  ];

export function addingCard(onNews) {
  const outlet = h("div");
  const picker = h("input", { type: "file", name: "file", required: true, onchange: read });
  const target = h("select", { name: "target", required: true, onchange: followTarget });
  const task = select("task", TASKS);
  const nextSignal = newest();
  let preview = null;

  function followTarget() {
    task.value = evidentTask(columnAt(preview, target.value));
  }

  async function read() {
    const [signal, [file]] = [nextSignal(), picker.files];
    fill(outlet);
    fill(target);
    if (!file) return;
    try {
      preview = await upload("columns", { file }, { signal });
      fill(target, targetOptions(preview));
      followTarget();
    } catch (error) {
      if (!isStale(error)) fill(outlet, problem(error));
    }
  }

  return card(
    "Add a dataset",
    h(
      "p",
      { class: "muted" },
      "For admins. Every candidate of the task is cross-validated on the table, and the server keeps up to 10,000 of its rows.",
    ),
    jobForm(
      {
        kind: "benchmark",
        admin: true,
        verb: "Add",
        noun: "Adding",
        start: (fields) => upload("admin/datasets", fields),
        report,
        onNews,
      },
      h(
        "div",
        { class: "inline filters" },
        field("File", picker),
        field(LABELS.target, target),
        field(LABELS.task, task),
        field(LABELS.name, h("input", { name: "name", placeholder: "The file’s" })),
        field(LABELS.family, h("input", { name: "family", placeholder: "Its own" })),
        field(LABELS.replace, select("replace", { false: "Refuse", true: "Replace" })),
      ),
      hint("Give tables that hold the same data one family, so that none is tested on another."),
      outlet,
    ),
  );
}
