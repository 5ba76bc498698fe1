// Words and numbers as the page writes them.

export const NOTHING = "–";

export const whole = (number) => Math.round(number).toLocaleString("en");
export const counted = (number, one, many = `${one}s`) =>
  `${whole(number)} ${number === 1 ? one : many}`;
export const score = (value) =>
  Math.abs(value) >= 1000 ? whole(value) : (value?.toFixed(3) ?? NOTHING);
/** Every predicted score carries the sign, and no measured one does. */
export const predicted = (value) => `≈\u202f${score(value)}`;
export const brief = (value) =>
  value == null ? "undefined" : String(Number(value.toPrecision(3)));

export function percent(share) {
  if (share == null) return NOTHING;
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

export function duration(seconds) {
  if (seconds == null) return NOTHING;
  if (seconds < 0.9995) return `${whole(Math.max(1, 1000 * seconds))} ms`;
  return seconds < 120 ? `${Number(seconds.toPrecision(2))} s` : `${whole(seconds / 60)} min`;
}

export const megabytes = (bytes) =>
  bytes == null ? NOTHING : `${Number((bytes / 1e6).toPrecision(2)).toLocaleString("en")} MB`;

export const stem = (fileName) => fileName.replace(/(?<=.)\.\w+$/, "");

export const moment = (text) =>
  new Date(text).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const capitalised = (text) => text.replace(/^./, (first) => first.toUpperCase());
