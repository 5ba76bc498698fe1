// What an answer says of its target: the task that was taken and why, and the score to beat.

import { baselineOf, metric, metricLabel } from "../catalogue.js";
import { h } from "../dom.js";
import { prose } from "../messages.js";
import { card, pairs } from "../parts.js";
import { amount, numerals } from "../words.js";

export function targetCard({ id, task, dataset }, inHand) {
  const { task_reason: reason, target_summary: summary } = dataset;
  const change = inHand && h("a", { href: `#/table?from=${id}&option=task` }, "Change the task");
  return (
    Boolean(reason) &&
    card(
      `Taken as ${task}`,
      h("p", { class: "muted" }, prose(reason), " ", change),
      summary && spread(dataset),
    )
  );
}

/** Writes values of the target to a hundredth of its spread, or finer if most are small. */
export const amountsOf =
  ({ target_summary: { median, absolute_deviation: deviation } }) =>
  (value) => {
    const step = Math.min(deviation, Math.max(Math.abs(median), deviation / 10)) / 100;
    return numerals(Math.max(Math.abs(value), step), step)(value);
  };

function spread(dataset) {
  const [{ minimum, maximum, mean, median }, write] = [dataset.target_summary, amountsOf(dataset)];
  const lines = { Lowest: minimum, Median: median, Mean: mean, Highest: maximum };
  return pairs(
    Object.entries(lines).map(([name, value]) => [
      name,
      h("span", { class: "muted" }, write(value)),
    ]),
  );
}

export function baseline(answer) {
  const { metric: name, dataset } = answer;
  if (!dataset.target_summary) return null;
  const { absolute_deviation: absolute, standard_deviation: standard } = dataset.target_summary;
  const score = metric(name).in_units
    ? `${amount(name === "mae" ? absolute : standard)}, in the unit of ${dataset.target}`
    : "0";
  return `Always answering ${baselineOf(name)} has an ${metricLabel(answer)} of ${score}. `;
}
