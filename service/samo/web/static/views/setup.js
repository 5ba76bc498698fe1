// Between the file and its ranking: the target, the task, the metric, and how to read the columns.

import { upload } from "../api.js";
import { TASKS, metric, metricTitles } from "../catalogue.js";
import { fill, h } from "../dom.js";
import { draftBehind, recommend } from "../draft.js";
import { LABELS, fieldsIn, problem } from "../messages.js";
import { action, attempt, empty, field, folded, heading, hint, options, select } from "../parts.js";
import { isStale, newest } from "../visit.js";
import { counted } from "../words.js";
import {
  FOR_CLASSES,
  chooseFor,
  columnAt,
  columnOptions,
  columnTable,
  fieldsOf,
  targetOptions,
  taskOf,
} from "./columns.js";
import { TRAIN, training } from "./training.js";

const READING = ["header", "sheet", "encoding", "decimal", "day_first"];
const AUTOMATIC = { "": "Automatic" };
const GROUPS = {
  "": "The nine, then the others",
  all: "All in one ranking",
  paper: "Only the paper’s nine",
};
const RANK = { classification: "Rank the classifiers", regression: "Rank the regressors" };
const TASK_HINTS = {
  classification: "Each value of the target is a class. For amounts, choose regression.",
  regression: "The target is an amount. If its numbers are codes, choose classification.",
};
const COLUMNS_HINT =
  "Only ticked columns are used. Those that look like identifiers start unticked. " +
  "Read numbers as categories if they are codes.";

export async function setupView({ parameters, place }) {
  place.draft ??= draftBehind(parameters.get("from"));
  if (!place.draft) return location.replace("#/");
  const setup = new Setup(place.draft, RANK, recommend);
  const { controls, start } = training();
  setup.offer(TRAIN, (_, fields) => start(fields), controls);
  await setup.open(parameters.get("option"));
  return setup.elements();
}

/** Edits a draft. Its button, named by `verbs` for each task, calls `send(draft, fields)`. */
export class Setup {
  #draft;
  #sends = new Map();
  #nextSignal = newest();
  #summary = h("span");
  #columns = h("section", { class: "card", tabindex: -1, "aria-label": "Columns" });
  #verbs;
  #taskHint = hint();
  #metricHint = hint();
  #labels = h("datalist", { id: "labels" });
  #outlet = h("div");
  #form;

  constructor(draft, verbs, send) {
    this.#verbs = verbs;
    this.#draft = draft;
    const choice = (name, choices, ...notes) =>
      field(LABELS[name], select(name, choices, draft.fields[name]), ...notes);
    const typed = (name, ...notes) =>
      field(
        LABELS[name],
        h("input", { name, value: draft.fields[name], autocomplete: "off" }),
        ...notes,
      );
    this.#form = h(
      "form",
      {
        class: "card stack",
        onsubmit: (event) => this.#submitted(event),
        onchange: (event) => this.#changed(event.target),
      },
      typed("sheet"),
      choice("target", {}, hint("The column to predict.")),
      choice("task", TASKS, this.#taskHint),
      choice("metric", {}, this.#metricHint),
      choice("candidates", GROUPS),
      folded(
        "How to read the file",
        choice("header", { ...AUTOMATIC, true: "Names of columns", false: "Data" }),
        choice("decimal", { ...AUTOMATIC, ".": "Point: 1,234.5", ",": "Comma: 1.234,5" }),
        choice("day_first", {
          ...AUTOMATIC,
          true: "Day first: 1 February",
          false: "Month first: January 2",
        }),
        typed(
          "encoding",
          hint("Of a text file, such as windows-1250. Leave it empty to detect it."),
        ),
      ),
      folded(
        "How to judge",
        typed(
          "positive",
          this.#labels,
          hint("With it, precision, recall and F1 are of this class, and no longer macro means."),
        ),
        choice("probe", { true: "Try quick models on a sample", false: "Use meta-features alone" }),
        choice("group", {}, hint("A verification keeps each group in one fold.")),
        choice("time", {}, hint("A verification trains on the past and tests on the future.")),
      ),
      this.#outlet,
    );
    this.offer(verbs.classification, send);
    this.#controls.target.required = true;
    this.#controls.positive.setAttribute("list", this.#labels.id);
  }

  /** Adds a button, with any controls that only it reads. */
  offer(verb, send, ...controls) {
    const button = h("button", { class: this.#sends.size ? null : "primary" }, verb);
    this.#sends.set(button, send);
    this.#outlet.before(...controls);
    this.#form.append(button);
  }

  #hold(held) {
    this.#columns.inert = held;
    for (const button of this.#sends.keys()) button.disabled = held;
  }

  /** Reads the file unless that has been done, and points at the control of `option`. */
  async open(option) {
    if (this.#draft.preview) this.#show();
    else await this.#read();
    if (option) this.#pointAt(option);
  }

  elements() {
    return [
      heading(
        this.#draft.file.name,
        this.#summary,
        h("a", { class: "button", href: "#/" }, "Another file"),
      ),
      h("div", { class: "beside setup" }, this.#form, this.#columns),
    ];
  }

  get #controls() {
    return this.#form.elements;
  }

  /** Opens and focuses the place to set an option, now or when the view appears. */
  #pointAt(option) {
    const control = this.#controls.namedItem(option) ?? this.#columns;
    control.closest("details")?.setAttribute("open", "");
    control.closest(".field")?.removeAttribute("hidden");
    for (const other of [...this.#controls, this.#columns]) {
      other.toggleAttribute("data-arrival", other === control);
    }
    control.focus();
  }

  async #read() {
    const { file, fields } = this.#draft;
    const given = Object.fromEntries(READING.map((name) => [name, fields[name]]));
    // Until the new reading is on show, the columns are not those that would run.
    this.#draft.preview = null;
    this.#hold(true);
    try {
      const signal = this.#nextSignal();
      this.#draft.preview = await upload("columns", { file, ...given }, { signal });
      this.#show();
    } catch (error) {
      if (!isStale(error)) this.#unreadable(error);
    }
  }

  #unreadable(error) {
    const again = action("Try again", this.#outlet, () => this.#read());
    this.#columns.inert = false;
    this.#form.classList.add("unread");
    this.#controls.header.closest("details").open = true;
    fill(this.#summary);
    fill(this.#columns, empty("This file cannot be read", problem(error), again));
  }

  #show() {
    const { preview, fields } = this.#draft;
    const { rows, columns, sheet } = preview;
    const { target, group, time } = this.#controls;
    this.#hold(false);
    this.#form.classList.remove("unread");
    const size = [counted(rows, "row"), counted(columns.length, "column")];
    fill(this.#summary, [sheet && `Sheet “${sheet}”`, ...size].filter(Boolean).join(" · "));
    this.#offerSheets(preview);
    const none = () => h("option", { value: "" }, "None");
    const ordered = columns.filter((column) => ["date", "numeric"].includes(column.kind));
    fill(target, targetOptions(preview, fields.target));
    fill(group, none(), columnOptions(columns, fields.group));
    fill(time, none(), columnOptions(ordered, fields.time));
    fields.target = target.value;
    this.#showTask();
    this.#showColumns();
    const unclear = columns.find((column) => !column.kind);
    if (unclear) this.#refuse(new Error(unclear.reason));
    else if (!target.value) this.#pointAt("target");
  }

  /** Without a list, the name of a hidden sheet or of a file in an archive can still be typed. */
  #offerSheets({ sheets, sheet }) {
    const control = this.#controls.sheet;
    const names = [...new Set([...sheets, sheet])].filter(Boolean);
    const place = control.closest(".field");
    place.hidden = names.length < 2 && !control.value;
    if (names.length < 2) return;
    const choices = options(
      names.map((name) => [name, name]),
      sheet,
    );
    const list = h("select", { name: "sheet", id: control.id }, choices);
    fill(place, place.firstChild, list);
  }

  /** The task follows the target, and the metrics and the other controls follow the task. */
  #showTask() {
    const task = taskOf(this.#draft);
    const metrics = Object.entries(metricTitles(task, { synonyms: true }));
    const [rank] = this.#sends.keys();
    this.#controls.task.value = task;
    fill(this.#taskHint, TASK_HINTS[task]);
    fill(this.#controls.metric, options(metrics, this.#draft.fields.metric));
    fill(rank, this.#verbs[task]);
    for (const name of FOR_CLASSES) {
      this.#controls[name].closest(".field").hidden = task === "regression";
    }
    this.#takeFields();
  }

  #takeFields() {
    Object.assign(this.#draft.fields, Object.fromEntries(new FormData(this.#form)));
    fill(this.#metricHint, metric(this.#draft.fields.metric).description);
  }

  #showColumns() {
    const { preview, fields } = this.#draft;
    const examples = columnAt(preview, fields.target)?.examples ?? [];
    fill(
      this.#labels,
      examples.map((value) => h("option", { value })),
    );
    fill(this.#columns, h("h2", {}, "Columns"), columnTable(this.#draft), hint(COLUMNS_HINT));
  }

  #clearProblems() {
    for (const marked of this.#form.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
    for (const note of this.#form.querySelectorAll(".problem")) note.remove();
  }

  #changed({ name, value }) {
    const { fields, preview } = this.#draft;
    this.#clearProblems();
    this.#takeFields();
    if (name === "task") chooseFor(this.#draft, fields.target, { task: value });
    if (READING.includes(name)) this.#read();
    if (preview && ["target", "task"].includes(name)) this.#showTask();
    if (preview && ["target", "group", "time"].includes(name)) this.#showColumns();
  }

  #submitted(event) {
    event.preventDefault();
    const draft = this.#draft;
    const send = this.#sends.get(event.submitter);
    attempt(event.submitter, this.#outlet, () =>
      send(draft, fieldsOf(draft)).catch((error) => isStale(error) || this.#refuse(error)),
    );
  }

  /** A refusal names the option that settles it, so it is shown at that option's control. */
  #refuse(error) {
    this.#clearProblems();
    const topic = error.message.match(/\b(?:the|no) (target|sheet|time|group)\b/i)?.[1];
    const control = [...fieldsIn(error.message).reverse(), topic]
      .map((name) => this.#controls.namedItem(name))
      .find(Boolean);
    if (!control) return fill(this.#outlet, problem(error));
    control.before(problem(error));
    control.ariaInvalid = "true";
    this.#pointAt(control.name);
  }
}
