// Points on two axes. Pointing at one, or touching it, names it below the chart.

import { h, svg } from "../dom.js";
import { gridLines, linearScale, tickLabels } from "./scale.js";

/** A point is `{x, y, label, tone}`. Without `axes`, a pair of titles, the chart is a bare map. */
export function scatter(points, { description, axes, joined = false }) {
  const across = linearScale(points.map((point) => point.x));
  const up = linearScale(points.map((point) => point.y));
  const caption = h("figcaption", { class: "hint" }, description);

  const dot = (point) =>
    svg("circle", {
      class: `dot ${point.tone}`,
      cx: across.at(point.x),
      cy: up.down(point.y),
      r: 5,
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
    svg("text", { x: -48, y: -12 }, yTitle),
    svg(
      "svg",
      { y: "100%" },
      tickLabels(across, 16),
      svg("text", { x: "100%", y: 36, "text-anchor": "end" }, xTitle),
    ),
  ];

  return h(
    "figure",
    { class: axes ? "scatter framed" : "scatter" },
    h(
      "div",
      { onmouseleave: () => (caption.textContent = description) },
      svg(
        "svg",
        { role: "img", "aria-label": description },
        axes && frame(axes),
        joined && points.slice(1).map(link),
        points.map(dot),
      ),
    ),
    caption,
  );
}
