// Elements are built, never parsed: a string always becomes a text node.

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value != null && value !== false)
      element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export const h = (tag, attributes, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const CONTROLS = "a[href], button:enabled, input:enabled, select:enabled, summary";
const controlsIn = (element) =>
  [...element.querySelectorAll(CONTROLS)].filter((control) => control.checkVisibility());

/** If the focus was inside, it goes to the control that now stands in its place, or the last. */
export function fill(element, ...children) {
  const focused = document.activeElement;
  const at = element.contains(focused) ? controlsIn(element).indexOf(focused) : -1;
  element.replaceChildren(...present(children));
  if (at < 0) return;
  const controls = controlsIn(element);
  if (!controls.length) element.tabIndex = -1;
  (controls[at] ?? controls.at(-1) ?? element).focus({ preventScroll: true });
}
