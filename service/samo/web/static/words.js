// Words and numbers as the page writes them.

export const NOTHING = "–";

export const whole = (number) => Math.round(number).toLocaleString("en");
export const counted = (number, one, many = `${one}s`) =>
  `${whole(number)} ${number === 1 ? one : many}`;
export const score = (value) =>
  Math.abs(value) >= 1000 ? whole(value) : (value?.toFixed(3) ?? NOTHING);
/** Every predicted score carries the sign, and no measured one does. */
export const predicted = (text) => `≈\u202f${text}`;

export const powerOf = (value) => Math.floor(Math.log10(Math.abs(value) || 1) + 1e-13);

/** Writes numbers of up to `size` alike, with their digits down to the place of `step`. */
export function numerals(size, step) {
  const [first, last] = [powerOf(size), powerOf(step)];
  const maximumSignificantDigits = Math.min(Math.max(first - last + 1, 1), 17);
  const decimals = Math.min(Math.max(0, -last), 20);
  let style = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  if (first < -3 || first > 14) style = { notation: "scientific", maximumSignificantDigits };
  else if (first > 4 && last > 2) style = { notation: "compact", maximumSignificantDigits };
  const { format } = new Intl.NumberFormat("en", { ...style, signDisplay: "negative" });
  return (value) => (value === 0 && style.notation ? "0" : format(value).replace("E", "e"));
}

/** A number in the user's unit, of any size, to four digits. */
export const amount = (value) => (value == null ? NOTHING : numerals(value, value / 1000)(value));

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
