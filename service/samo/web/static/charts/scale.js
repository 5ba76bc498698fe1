// Positions are percentages, so a chart fits any width without being drawn again.

import { svg } from "../dom.js";
import { numerals, powerOf } from "../words.js";

/** A range that is a smaller share of its values than this is only their rounding. */
const FLAT = 1e-12;

/** Covers the values with about `steps` round ticks. `at` and `down` place a value. */
export function linearScale(values, steps = 4) {
  let [low, high] = [Math.min(...values), Math.max(...values)];
  const size = Math.max(-low, high) || 1;
  if (high - low < FLAT * size) [low, high] = [low - size / 100, high + size / 100];
  const rough = (high - low) / steps;
  const power = 10 ** powerOf(rough);
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= 0.8 * rough);
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  const share = (value) => 4 + (92 * (value - low)) / (high - low);
  return {
    ticks: Array.from({ length: count }, (_, at) => (first + at) * step),
    label: numerals(Math.max(-low, high), step),
    at: (value) => `${share(value)}%`,
    down: (value) => `${100 - share(value)}%`,
  };
}

export const gridLines = (scale) =>
  scale.ticks.map((tick) =>
    svg("line", { class: "grid", x1: scale.at(tick), x2: scale.at(tick), y1: 0, y2: "100%" }),
  );

export const tickLabels = (scale, y) =>
  scale.ticks.map((tick) =>
    svg("text", { x: scale.at(tick), y, "text-anchor": "middle" }, scale.label(tick)),
  );

export const meter = (share, tone = "") =>
  svg(
    "svg",
    { class: `meter ${tone}`, "aria-hidden": "true" },
    svg("rect", { class: "track", width: "100%", height: "100%", rx: 3 }),
    svg("rect", { width: `${100 * share}%`, height: "100%", rx: 3 }),
  );
