// Points on two axes. Pointing at one, or touching it, names it below the chart.

import { h, svg } from "../dom.js";
import { gridLines, linearScale, tickLabels } from "./scale.js";

/**
 * A point is `{x, y, label, tone}`. Without `axes`, a pair of titles, the chart is a bare map.
 * With `diagonal`, both axes have one scale, and a line shows where they are equal.
 */
export function scatter(points, { description, axes, joined = false, diagonal = false }) {
  const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)];
  const across = linearScale(diagonal ? [...xs, ...ys] : xs);
  const up = diagonal ? across : linearScale(ys);
  const margin = Math.max(48, ...up.ticks.map((tick) => 8 + 7 * up.label(tick).length));
  const caption = h("figcaption", { class: "hint" }, description);

  const dot = (point) =>
    svg("circle", {
      class: `dot ${point.tone}`,
      cx: across.at(point.x),
      cy: up.down(point.y),
      r: diagonal ? 3.5 : 5,
      onpointerenter: () => (caption.textContent = point.label),
    });
  const link = (to, at) =>
    svg("line", {
      class: "link",
      x1: across.at(points[at].x),
      y1: up.down(points[at].y),
      x2: across.at(to.x),
      y2: up.down(to.y),
    });
  const level = (tick) => [
    svg("line", { class: "grid", x1: 0, x2: "100%", y1: up.down(tick), y2: up.down(tick) }),
    svg("text", { x: -8, y: up.down(tick), dy: 4, "text-anchor": "end" }, up.label(tick)),
  ];
  const frame = ([xTitle, yTitle]) => [
    gridLines(across),
    up.ticks.map(level),
    svg("text", { x: -margin, y: -12 }, yTitle),
    svg(
      "svg",
      { y: "100%" },
      tickLabels(across, 16),
      svg("text", { x: "100%", y: 36, "text-anchor": "end" }, xTitle),
    ),
  ];

  const figure = h(
    "figure",
    { class: `scatter ${axes ? "framed" : ""} ${diagonal ? "paired" : ""}` },
    h(
      "div",
      { onmouseleave: () => (caption.textContent = description) },
      svg(
        "svg",
        { role: "img", "aria-label": description },
        axes && frame(axes),
        joined && points.slice(1).map(link),
        points.map(dot),
        diagonal && svg("line", { class: "diagonal", x1: 0, y1: "100%", x2: "100%", y2: 0 }),
      ),
    ),
    caption,
  );
  figure.style.setProperty("--margin", `${margin}px`);
  return figure;
}
