// The candidates and the metrics, as the server describes them. The page knows none of its own.

import { get } from "./api.js";
import { capitalised, score } from "./words.js";

let catalogue = null;

export async function loadCatalogue() {
  catalogue ??= await get("catalogue");
}

/** A stored answer may name what the catalogue no longer has. */
function find(entries, name) {
  const entry = entries.find((each) => each.name === name) ?? { name, title: name };
  return { ...entry, title: capitalised(entry.title), inSentence: entry.title };
}

const titles = (entries) =>
  Object.fromEntries(entries.map(({ name, title }) => [name, capitalised(title)]));

export const candidate = (name) => find(catalogue.candidates, name);
export const reference = (name) => find(catalogue.references, name);
export const metric = (name) => find(catalogue.metrics, name);
export const isLoss = (name) => metric(name).higher_is_better === false;
export const candidateTitles = () => titles(catalogue.candidates);
export const families = () => [...new Set(catalogue.candidates.map(({ family }) => family))];

/** Every name that a user may choose, or only one for each metric. */
export const metricTitles = ({ synonyms = false } = {}) =>
  titles(catalogue.metrics.filter((each) => synonyms || !each.same_as));

/** An answer's metric as its user named it. Answers from before 0.3 have only the short name. */
export const metricLabel = (answer) => answer.metric_label || metric(answer.metric).inSentence;

export const named = (name) => candidate(name).inSentence;

/** A difference between two scores, as a bare number and in words. */
export const gap = (value, name) =>
  metric(name).in_points ? (100 * value).toFixed(2) : score(value);
export const gapInWords = (value, name) =>
  gap(value, name) + (metric(name).in_points ? " points" : "");
