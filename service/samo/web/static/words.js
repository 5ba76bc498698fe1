// Names and numbers as the page writes them.

export const ALGORITHMS = {
  knn: "Nearest neighbours",
  rf: "Random forest",
  svm: "Support vector machine",
  lr: "Logistic regression",
  nb: "Naive Bayes",
  lda: "Linear discriminant",
  id3: "Decision tree",
  mlp: "Multilayer perceptron",
  cnn: "Convolutional network",
};

export const RUNNERS = { ...ALGORITHMS, majority: "Majority class", lightgbm: "LightGBM" };

export const METRICS = {
  accuracy: "Accuracy",
  precision: "Precision",
  recall: "Recall",
  f1: "F1",
  roc_auc: "ROC AUC",
  arr1: "ARR 10%",
  arr2: "ARR 1%",
  arr3: "ARR 0.1%",
};

const tradeOff = (share) => `Accuracy, giving up ${share} of it for a tenfold speed-up.`;

export const METRIC_HINTS = {
  accuracy: "The share of rows that are classified correctly.",
  precision: "How often a predicted class is right, averaged over the classes.",
  recall: "Balanced accuracy: every class counts the same, however rare.",
  f1: "Precision and recall in one, averaged over the classes.",
  roc_auc: "How well the rows are ordered, whatever the threshold.",
  arr1: tradeOff("10%"),
  arr2: tradeOff("1%"),
  arr3: tradeOff("0.1%"),
};

export const NOTHING = "–";

export const whole = (number) => Math.round(number).toLocaleString("en");
export const counted = (number, one, many = `${one}s`) =>
  `${whole(number)} ${number === 1 ? one : many}`;
export const score = (value) => value?.toFixed(3) ?? NOTHING;
/** Every predicted score carries the sign, and no measured one does. */
export const predicted = (value) => `≈\u202f${score(value)}`;
export const points = (value) => (100 * value).toFixed(2);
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

export const moment = (text) =>
  new Date(text).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** As it stands within a sentence. */
export const named = (algorithm) =>
  ALGORITHMS[algorithm].replace(/^./, (first) => first.toLowerCase());

/** The server's verdicts call a candidate by its short name. */
export const spelledOut = (text) =>
  text
    .replace(/\w+/g, (word) => (Object.hasOwn(ALGORITHMS, word) ? named(word) : word))
    .replace(/(?<=^|\. )./g, (first) => first.toUpperCase());
