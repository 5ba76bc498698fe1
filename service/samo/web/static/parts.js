// The pieces that several views share.

import { fill, h } from "./dom.js";
import { problem } from "./messages.js";
import { isStale } from "./visit.js";
import { counted, whole } from "./words.js";

const ROWS_AT_FIRST = 50;
let fieldCount = 0;

export const heading = (title, summary, ...actions) =>
  h(
    "div",
    { class: "heading" },
    h("div", {}, h("h1", {}, title), summary && h("p", { class: "muted" }, summary)),
    h("div", { class: "actions" }, actions),
  );

export const card = (title, ...content) =>
  h("section", { class: "card" }, h("h2", {}, title), content);

export const hint = (...content) => h("p", { class: "hint" }, content);
export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

export const empty = (title, ...content) =>
  h("div", { class: "empty" }, h("h2", {}, title), content);

export const folded = (title, ...content) =>
  h("details", {}, h("summary", {}, title), h("div", { class: "stack" }, content));

/** Lines with something at each end. */
export const pairs = (lines) =>
  h(
    "ul",
    { class: "pairs" },
    lines.map(([left, right]) => h("li", {}, h("span", {}, left), right)),
  );

export function field(label, control, ...notes) {
  control.id = `field-${++fieldCount}`;
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, notes);
}

/** A choice is a value with its label, or the title of a group with the choices in it. */
export const options = (choices, chosen) =>
  choices.map(([value, label]) =>
    typeof label === "string"
      ? h("option", { value, selected: value === chosen }, label)
      : h("optgroup", { label: value }, options(Object.entries(label), chosen)),
  );

export const select = (name, choices, chosen) =>
  h("select", { name }, options(Object.entries(choices), chosen));

export const facts = (lines) =>
  h(
    "dl",
    { class: "facts" },
    lines.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
  );

/** Runs `work` with its button marked as busy. A failure is shown in `outlet`. */
export async function attempt(button, outlet, work) {
  if (button.ariaBusy) return;
  button.ariaBusy = "true";
  fill(outlet);
  try {
    await work();
  } catch (error) {
    if (!isStale(error)) fill(outlet, problem(error));
  } finally {
    button.ariaBusy = null;
  }
}

export const action = (label, outlet, work, attributes) =>
  h(
    "button",
    {
      type: "button",
      onclick: (event) => attempt(event.currentTarget, outlet, work),
      ...attributes,
    },
    label,
  );

/** A column is `{title, cell, number, minor}`. A narrow screen leaves out the minor ones. */
export function table(columns, items) {
  const kind = ({ number, minor }) => `${number ? "number" : ""} ${minor ? "minor" : ""}`;
  const row = (item) =>
    h(
      "tr",
      {},
      columns.map((c) => h("td", { class: kind(c) }, c.cell(item))),
    );
  return h(
    "div",
    { class: "scrolling" },
    h(
      "table",
      {},
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          columns.map((c) => h("th", { scope: "col", class: kind(c) }, c.title)),
        ),
      ),
      h("tbody", {}, items.map(row)),
    ),
  );
}

/** For items that may number thousands: the first of them, and a search by name. */
export function searchableTable(columns, items, noun, limit = ROWS_AT_FIRST) {
  if (items.length <= limit) return table(columns, items);
  const results = h("div");
  const show = (wanted, most) => {
    const found = items.filter((item) => item.name.toLowerCase().includes(wanted));
    const more = h(
      "button",
      { type: "button", class: "quiet", onclick: () => show(wanted, 4 * most) },
      "Show more",
    );
    fill(
      results,
      found.length > 0 && table(columns, found.slice(0, most)),
      hint(
        `${whole(Math.min(most, found.length))} of ${counted(found.length, noun)} `,
        found.length > most && more,
      ),
    );
  };
  show("", limit);
  const search = h("input", {
    type: "search",
    placeholder: `Find a ${noun}`,
    "aria-label": `Find a ${noun}`,
    oninput: () => show(search.value.trim().toLowerCase(), limit),
  });
  return h("div", { class: "stack" }, search, results);
}

export const progress = (job) =>
  h("progress", { value: job.progress || null, "aria-label": "Progress" });
