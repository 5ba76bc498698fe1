// The columns of the table in hand, and what the user has changed about each.

import { h } from "../dom.js";
import { searchableTable, tag } from "../parts.js";

const reading = ({ kind, reason }) =>
  kind ? [kind, reason].filter(Boolean).join(": ") : tag("unclear", "caution");

export class ColumnChoices {
  #columns = [];
  #used = new Map();
  #categorical = new Set();

  /** Choices outlive a new reading of the file, for the columns that are still there. */
  setColumns(columns) {
    this.#columns = columns;
  }

  #isUsed = (column) => this.#used.get(column.key) ?? column.used;

  /** Only what differs from the reader's own judgement. `reserved` columns are no features. */
  fields(reserved) {
    const keys = (wanted) => this.#columns.filter(wanted).map((column) => column.key);
    const changed = (column, to) =>
      !reserved.includes(column.key) && column.used !== to && this.#isUsed(column) === to;
    return {
      exclude: keys((column) => changed(column, false)),
      keep: keys((column) => changed(column, true)),
      categorical: keys((column) => this.#categorical.has(column.key)),
    };
  }

  table(target) {
    const checkbox = (label, checked, change) =>
      h("input", {
        type: "checkbox",
        checked,
        "aria-label": label,
        onchange: (event) => change(event.target.checked),
      });
    const use = (column) =>
      column.key === target
        ? tag("target", "accent")
        : checkbox(`Use ${column.name}`, this.#isUsed(column), (on) =>
            this.#used.set(column.key, on),
          );
    const asCategories = ({ key, name, kind }) =>
      kind !== "categorical" &&
      checkbox(`Read ${name} as categories`, this.#categorical.has(key), (on) =>
        this.#categorical[on ? "add" : "delete"](key),
      );
    return searchableTable(
      [
        { title: "Use", cell: use },
        {
          title: "Column",
          cell: (column) => [h("b", {}, column.name), h("small", {}, reading(column))],
        },
        {
          title: "Examples",
          minor: true,
          cell: (column) => h("span", { class: "muted" }, column.examples.join(" · ")),
        },
        { title: "As categories", number: true, cell: asCategories },
      ],
      // In a long table the target comes first, so that it is always in sight.
      this.#columns.toSorted((a, b) => (b.key === target) - (a.key === target)),
      "column",
    );
  }
}
