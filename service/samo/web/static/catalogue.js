// The candidates and the metrics, as the server describes them. The page knows none of its own.

import { get } from "./api.js";
import { amount, capitalised, score } from "./words.js";

export const TASKS = { classification: "Classification", regression: "Regression" };

let catalogue = null;

export async function loadCatalogue() {
  catalogue ??= await get("catalogue");
}

/** A stored answer may name what the catalogue no longer has. */
function find(entries, name) {
  const entry = entries.find((each) => each.name === name) ?? { name, title: name };
  return { ...entry, title: capitalised(entry.title), inSentence: entry.title };
}

const of = (task, entries) => entries.filter((each) => each.task === task);
const titles = (entries) =>
  Object.fromEntries(entries.map(({ name, title }) => [name, capitalised(title)]));

/** A name means something only within its task: `lr` is logistic or linear regression. */
export const candidate = (name, task) => find(of(task, catalogue.candidates), name);
export const reference = (name, task) => find(of(task, catalogue.references), name);
export const named = (name, task) => candidate(name, task).inSentence;
export const candidateTitles = (task) => titles(of(task, catalogue.candidates));
export const families = () => [...new Set(catalogue.candidates.map(({ family }) => family))];

/** For a choice by name alone, whatever the task. */
export function everyCandidateTitle() {
  const merged = ([name, entries]) => ({
    name,
    title: [...new Set(entries.map(({ title }) => title))].join(" or "),
  });
  return titles([...Map.groupBy(catalogue.candidates, ({ name }) => name)].map(merged));
}

export const metric = (name) => find(catalogue.metrics, name);
export const isLoss = (name) => metric(name).higher_is_better === false;
export const placeOfMetric = (name) => catalogue.metrics.findIndex((each) => each.name === name);

/** Every name that a user may choose, or only one for each metric. The first is the default. */
export const metricTitles = (task, { synonyms = false } = {}) =>
  titles(of(task, catalogue.metrics).filter((each) => synonyms || !each.same_as));

export const metricsByTask = () =>
  Object.fromEntries(Object.entries(TASKS).map(([task, title]) => [title, metricTitles(task)]));

/** An answer's metric as its user named it. Answers from before 0.3 have only the short name. */
export const metricLabel = (answer) => answer.metric_label || metric(answer.metric).inSentence;

/** What the simplest predictor always answers. */
export function baselineOf(name) {
  if (metric(name).task !== "regression") return "the majority class";
  return name === "mae" ? "the median" : "the mean";
}

/** On the user's own table, an error is in the target's unit. */
export const scoreIn = (name) => (metric(name).in_units ? amount : score);

/** Across datasets, an error is a share of the baseline's. */
export const comparableScoreIn = (name) =>
  metric(name).in_units ? (share) => `${(100 * share).toFixed(1)}%` : score;

export const sharesNote = (name) =>
  metric(name).in_units &&
  `${metric(name).title} is given as a share of the error of always answering ${baselineOf(name)}.`;

const inPoints = (value) => (100 * value).toFixed(2);

/** A difference between two scores on the user's table. */
export const gapInWords = (value, name) =>
  metric(name).in_points ? `${inPoints(value)} points` : scoreIn(name)(value);

/** A difference across datasets, as a bare number and in words. */
export const regret = (value, name) =>
  metric(name).in_points ? inPoints(value) : comparableScoreIn(name)(value);
export const regretInWords = (value, name) =>
  metric(name).in_units ? `${regret(value, name)} of the baseline’s error` : gapInWords(value, name);
