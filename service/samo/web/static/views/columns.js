// The columns of a draft. What this table shows is what `columnFields` sends.

import { metricTitles } from "../catalogue.js";
import { h } from "../dom.js";
import { LABELS } from "../messages.js";
import { options, searchableTable, select, tag } from "../parts.js";

const ROLES = ["target", "group", "time"];
const READINGS = { "": "Auto", categorical: "Categories", text: "Free text" };

/** The fields that mean nothing for regression. */
export const FOR_CLASSES = ["positive", "candidates"];

const roleOf = ({ fields }, { key }) => ROLES.find((role) => fields[role] === key);

/** Its place in `columns` outlives a new reading of the file. */
const choiceOf = (draft, column) => ({
  used: column.used && !column.suspected,
  reading: "",
  ...draft.columns.get(column.key),
});

export const chooseFor = (draft, key, choice) =>
  draft.columns.set(key, { ...draft.columns.get(key), ...choice });

export const columnAt = (preview, key) => preview.columns.find((column) => column.key === key);

/** The server has no opinion of a column that could hardly be a target. */
export const evidentTask = (column) =>
  column?.task ?? (Number.isFinite(Number(column?.examples[0])) ? "regression" : "classification");

export const taskOf = ({ columns, preview, fields: { target } }) =>
  columns.get(target)?.task ?? evidentTask(columnAt(preview, target));

/** What the server would choose anyway is left to it, so that the answer gives its reason. */
function taskFields(draft) {
  const [task, { target, metric }] = [taskOf(draft), draft.fields];
  const evident = columnAt(draft.preview, target)?.task && !draft.columns.get(target)?.task;
  return {
    task: evident ? null : task,
    metric: metric === Object.keys(metricTitles(task))[0] ? null : metric,
    ...(task === "regression" && Object.fromEntries(FOR_CLASSES.map((name) => [name, null]))),
  };
}

/** Nothing can be learnt from the others, such as a constant. */
const isUsable = (column) => column.used || column.kind === "identifier";

/** A ranking also looks at the target, so no doubtful column is left to its judgement. */
function columnFields(draft) {
  const fields = { exclude: [], keep: [], categorical: [], text: [] };
  for (const column of draft.preview.columns) {
    const [role, { used, reading }] = [roleOf(draft, column), choiceOf(draft, column)];
    if (role || !isUsable(column)) continue;
    if (!used) fields.exclude.push(column.key);
    else if (reading) fields[reading].push(column.key);
    else if (column.suspected || !column.used) fields.keep.push(column.key);
  }
  return fields;
}

export function columnTable(draft) {
  const isTarget = (column) => column.key === draft.fields.target;
  const change = (column, choice) => chooseFor(draft, column.key, choice);

  function use(column) {
    const role = roleOf(draft, column);
    if (role) return tag(role, "accent");
    const box = h("input", {
      type: "checkbox",
      checked: isUsable(column) && choiceOf(draft, column).used,
      disabled: !isUsable(column),
      "aria-label": `${LABELS.keep} ${column.name}`,
      onchange: () => change(column, { used: box.checked }),
    });
    return h("label", { class: "choice" }, box);
  }

  function readAs(column) {
    if (!isUsable(column) || roleOf(draft, column)) return null;
    const choice = select(null, READINGS, choiceOf(draft, column).reading);
    choice.ariaLabel = `Read ${column.name} as`;
    choice.onchange = () => change(column, { reading: choice.value });
    return choice;
  }

  const description = ({ name, kind, reason }) => [
    h("b", {}, name),
    h("small", {}, kind ? [kind, reason].filter(Boolean).join(": ") : tag("unclear", "caution")),
  ];
  return searchableTable(
    [
      { title: LABELS.keep, cell: use },
      { title: "Column", cell: description },
      {
        title: "Examples",
        minor: true,
        cell: (column) => h("span", { class: "muted" }, column.examples.join(" · ")),
      },
      { title: LABELS.categorical, number: true, cell: readAs },
    ],
    // In a long table the target comes first, so that it is always in sight.
    draft.preview.columns.toSorted((a, b) => isTarget(b) - isTarget(a)),
    "column",
  );
}

/** All that the server needs to read the table as the draft has it. */
export const fieldsOf = (draft) => ({
  file: draft.file,
  ...draft.fields,
  ...taskFields(draft),
  ...columnFields(draft),
  sheet: draft.fields.sheet || draft.preview.sheet,
});

export const columnOptions = (columns, chosen) =>
  options(
    columns.map((column) => [column.key, column.name]),
    chosen,
  );

/** Selects `wanted` if the table has it, or else the evident target. */
export function targetOptions({ columns, target: evident }, wanted) {
  const chosen = columns.some((column) => column.key === wanted) ? wanted : evident;
  const group = (label, task) => {
    const members = columns.filter((column) => column.task === task);
    return members.length > 0 && h("optgroup", { label }, columnOptions(members, chosen));
  };
  const none = h("option", { value: "" }, "Choose a column");
  return [
    none,
    group("Look like classes", "classification"),
    group("Look like amounts", "regression"),
    group("Others", null),
  ];
}
