// Between the file and its ranking: the target, the metric, and how to read the columns.

import { upload } from "../api.js";
import { fill, h } from "../dom.js";
import { draft, recommend } from "../draft.js";
import {
  action,
  attempt,
  empty,
  field,
  heading,
  hint,
  options,
  optionsIn,
  problem,
  prose,
  select,
} from "../parts.js";
import { METRICS, METRIC_HINTS, counted } from "../words.js";
import { ColumnChoices } from "./columns.js";

const READING = ["header", "sheet", "decimal", "day_first"];
const AUTOMATIC = { "": "Automatic" };
const COLUMNS_HINT =
  "Untick a column to `exclude` it, or tick one to `keep` it. " +
  "As categories marks numbers as `categorical`, for a target too.";

export async function setupView({ parameters }) {
  if (!draft.file) return location.replace("#/");
  const setup = (draft.setup ??= new Setup(draft.file, draft.target));
  await setup.firstReading;
  if (parameters.has("option")) setup.pointAt(parameters.get("option"));
  return setup.elements();
}

class Setup {
  #file;
  #target;
  #choices = new ColumnChoices();
  #readings = 0;
  #summary = h("span");
  #columns = h("section", { class: "card" });
  #outlet = h("div");
  #sheets = h("datalist", { id: "sheets" });
  #submit = h("button", { class: "primary" }, "Rank the classifiers");
  #form;

  constructor(file, target) {
    this.#file = file;
    this.#target = target;
    const metricHint = hint(METRIC_HINTS.accuracy);
    const metric = select("metric", METRICS);
    metric.onchange = () => (metricHint.textContent = METRIC_HINTS[metric.value]);
    this.#form = h(
      "form",
      {
        class: "card stack",
        onsubmit: (event) => this.#rank(event),
        onchange: (event) => this.#changed(event.target),
      },
      field(
        "Target",
        h("select", { name: "target", required: true }),
        hint("The column with the classes to predict."),
      ),
      field("Metric", metric, metricHint),
      h(
        "details",
        {},
        h("summary", {}, "How to read the file"),
        h(
          "div",
          { class: "stack" },
          field(
            "First row",
            select("header", { ...AUTOMATIC, true: "Names of columns", false: "Data" }),
          ),
          field(
            "Decimal mark",
            select("decimal", { ...AUTOMATIC, ".": "Point: 1,234.5", ",": "Comma: 1.234,5" }),
          ),
          field(
            "Dates like 01/02/2024",
            select("day_first", {
              ...AUTOMATIC,
              true: "Day first: 1 February",
              false: "Month first: January 2",
            }),
          ),
          field(
            "Sheet of a workbook",
            h("input", {
              name: "sheet",
              list: "sheets",
              placeholder: "Automatic",
              autocomplete: "off",
            }),
            this.#sheets,
          ),
        ),
      ),
      h(
        "details",
        {},
        h("summary", {}, "How to judge"),
        h(
          "div",
          { class: "stack" },
          field(
            "Probe",
            select("probe", {
              true: "Try quick models on a sample",
              false: "Use meta-features alone",
            }),
          ),
          field(
            "Group column",
            h("select", { name: "group" }),
            hint("A verification keeps each group in one fold."),
          ),
          field(
            "Time column",
            h("select", { name: "time" }),
            hint("A verification trains on the past and tests on the future."),
          ),
        ),
      ),
      this.#outlet,
      this.#submit,
    );
    this.firstReading = this.#read();
  }

  /** Opens and focuses an option's control, now or when the view appears, and returns it. */
  pointAt(option) {
    const control = this.#controls.namedItem(option);
    if (!control) return null;
    control.closest("details")?.setAttribute("open", "");
    for (const other of this.#controls) other.toggleAttribute("data-arrival", other === control);
    control.focus();
    return control;
  }

  elements() {
    return [
      heading(
        this.#file.name,
        this.#summary,
        h("a", { class: "button", href: "#/" }, "Another file"),
      ),
      h("div", { class: "beside setup" }, this.#form, this.#columns),
    ];
  }

  get #controls() {
    return this.#form.elements;
  }

  async #read() {
    const reading = ++this.#readings;
    const given = Object.fromEntries(READING.map((name) => [name, this.#controls[name].value]));
    const preview = await upload("columns", { file: this.#file, ...given }).catch((error) => ({
      error,
    }));
    if (reading !== this.#readings) return;
    this.#submit.disabled = Boolean(preview.error);
    fill(this.#outlet);
    this.#form.classList.toggle("unread", Boolean(preview.error));
    if (preview.error) return this.#unreadable(preview.error);
    const { rows, columns, sheets } = preview;
    fill(
      this.#summary,
      [
        counted(rows, "row"),
        counted(columns.length, "column"),
        ...(sheets.length > 1 ? [`one of ${sheets.length} sheets`] : []),
      ].join(" · "),
    );
    fill(
      this.#sheets,
      sheets.map((value) => h("option", { value })),
    );
    if (sheets.length > 1) this.#controls.sheet.closest("details").open = true;
    this.#offer(preview);
    this.#choices.setColumns(columns);
    this.#showColumns();
    const unclear = columns.find((column) => !column.kind);
    if (unclear) this.#refuse(new Error(unclear.reason));
  }

  #unreadable(error) {
    const again = action("Try again", this.#outlet, () => this.#read());
    fill(this.#summary);
    fill(this.#columns, empty("This file cannot be read", problem(error), again));
    this.pointAt(this.#controls.sheet.value ? "sheet" : "header");
  }

  #offer({ columns, target: evident }) {
    const { target, group, time } = this.#controls;
    const choices = (wanted, chosen) =>
      options(
        columns.filter(wanted).map((column) => [column.key, column.name]),
        chosen,
      );
    const chosen = [target.value, this.#target, evident].find((key) =>
      columns.some((column) => column.key === key),
    );
    const set = (label, likely) => {
      const members = choices((column) => column.could_be_target === likely, chosen);
      return members.length > 0 && h("optgroup", { label }, members);
    };
    const none = (label) => h("option", { value: "" }, label);
    fill(target, none("Choose a column"), set("Look like classes", true), set("Others", false));
    if (!chosen) this.pointAt("target");
    fill(
      group,
      none("None"),
      choices(() => true, group.value),
    );
    fill(
      time,
      none("None"),
      choices((column) => ["date", "numeric"].includes(column.kind), time.value),
    );
  }

  #showColumns() {
    fill(
      this.#columns,
      h("h2", {}, "Columns"),
      this.#choices.table(this.#controls.target.value),
      hint(prose(COLUMNS_HINT)),
    );
  }

  #changed(control) {
    for (const marked of this.#form.querySelectorAll("[aria-invalid]")) marked.ariaInvalid = null;
    for (const note of this.#form.querySelectorAll(".problem")) note.remove();
    if (READING.includes(control.name)) this.#read();
    if (control.name === "target") this.#showColumns();
  }

  #rank(event) {
    event.preventDefault();
    const given = Object.fromEntries(new FormData(this.#form));
    const fields = {
      file: this.#file,
      ...given,
      ...this.#choices.fields([given.target, given.group, given.time]),
    };
    attempt(this.#submit, this.#outlet, () =>
      recommend(fields).catch((error) => this.#refuse(error)),
    );
  }

  /** A refusal names the option that settles it, so it is shown at that option's control. */
  #refuse(error) {
    for (const note of this.#form.querySelectorAll(".problem")) note.remove();
    const topic = error.message.match(/\b(?:the|no) (target|sheet|time|group)\b/i)?.[1];
    const option = [...optionsIn(error.message).reverse(), topic].find(
      (name) => name && this.#controls.namedItem(name),
    );
    if (!option) return fill(this.#outlet, problem(error));
    const control = this.pointAt(option);
    control.closest(".field").append(problem(error));
    control.ariaInvalid = "true";
  }
}
