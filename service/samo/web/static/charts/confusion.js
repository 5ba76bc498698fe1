// Counts by true and predicted class, as a shaded table.

import { h } from "../dom.js";
import { whole } from "../words.js";

export function confusionMatrix({ labels, counts }) {
  function line(row, truth) {
    const total = row.reduce((sum, count) => sum + count, 0) || 1;
    const cells = row.map((count, said) => {
      const cell = h("td", { class: said === truth ? "right" : "wrong" }, whole(count));
      cell.style.setProperty("--share", count / total);
      return cell;
    });
    return h("tr", {}, h("th", { scope: "row" }, labels[truth]), cells);
  }

  return h(
    "div",
    { class: "scrolling", tabindex: 0, role: "group", "aria-label": "Confusion matrix" },
    h(
      "table",
      { class: "confusion" },
      h(
        "thead",
        {},
        h(
          "tr",
          {},
          h("th", { rowspan: 2, scope: "col" }, "True class"),
          h("th", { colspan: labels.length, scope: "colgroup" }, "Predicted class"),
        ),
        h(
          "tr",
          {},
          labels.map((label) => h("th", { scope: "col" }, label)),
        ),
      ),
      h("tbody", {}, counts.map(line)),
    ),
  );
}
