// The server's sentences, in the page's terms: controls for fields, and titles for short names.

import { candidateTitles, named } from "./catalogue.js";
import { h } from "./dom.js";
import { capitalised } from "./words.js";

/** The label of the control that sets each field of the API. */
export const LABELS = {
  target: "Target",
  task: "Task",
  metric: "Metric",
  positive: "Class that matters",
  candidates: "Candidates",
  sheet: "Sheet",
  header: "First row",
  encoding: "Encoding",
  decimal: "Decimal mark",
  day_first: "Dates like 01/02/2024",
  probe: "Probe",
  group: "Group column",
  time: "Time column",
  exclude: "Use",
  keep: "Use",
  categorical: "Read as",
  text: "Read as",
  verify_seconds: "At most",
  exhaustive: "Method",
  seconds: "Deadline",
  blend: "Blend",
  max_latency_ms: "Latency limit for one row, in ms",
  test: "Test file",
  name: "Name",
  family: "Family",
  replace: "If the name is taken",
};

/** What stands for "name it in `keep`", where the API has a list and the page has a table. */
const GESTURES = {
  exclude: (columns) => `untick ${columns}`,
  keep: (columns) => `tick ${columns}`,
  categorical: (columns) => `read ${columns} as categories`,
  text: (columns) => `read ${columns} as free text`,
};
const NAMING = /\b(n)ame ([a-z ]+?) in `(exclude|keep|categorical|text)`/gi;

// Users' own text is quoted, and stays as it is.
const QUOTED = /((?<!\w)(?:'.*?'|".*?")(?!\w))/;
const mapUnquoted = (message, change) =>
  message.split(QUOTED).map((part, at) => (at % 2 ? part : change(part)));

function gesture(_, initial, columns, field) {
  const words = `${GESTURES[field](columns)} under Columns`;
  return initial === "N" ? capitalised(words) : words;
}

const term = (name) =>
  Object.hasOwn(LABELS, name) ? h("b", {}, LABELS[name]) : h("code", {}, name);

/** The server puts the names of fields, and commands, in backticks. */
export const prose = (message) =>
  mapUnquoted(message, (words) =>
    words
      .replace(NAMING, gesture)
      .split(/`([^`]+)`/)
      .map((part, at) => (at % 2 ? term(part) : part)),
  );

export const fieldsIn = (message) =>
  [...message.replace(new RegExp(QUOTED, "g"), "").matchAll(/`(\w+)`/g)]
    .map((match) => match[1])
    .filter((name) => Object.hasOwn(LABELS, name));

export const problem = (error) => h("p", { class: "problem", role: "alert" }, prose(error.message));

/** Its first sentence is the headline. */
export function verdict(text, task) {
  const titles = candidateTitles(task);
  const spelledOut = mapUnquoted(text, (words) =>
    words.replace(/\w+/g, (word) => (Object.hasOwn(titles, word) ? named(word, task) : word)),
  );
  const [headline, ...rest] = spelledOut
    .join("")
    .split(/(?<=\.) /)
    .map(capitalised);
  return [
    h("h2", { class: "verdict" }, headline.replace(/\.$/, "")),
    rest.length > 0 && h("p", { class: "muted" }, prose(rest.join(" "))),
  ];
}
