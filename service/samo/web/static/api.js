// Calls to /v1. A failure becomes an Error with the server's own explanation.

import { askForKey, currentKey } from "./access.js";
import { h } from "./dom.js";

const POLL_MILLISECONDS = 500;
const UNREACHABLE =
  "The request did not reach the server. Check that it is running. " +
  "If you have changed the file since you chose it, choose it again.";

export async function call(path, { method = "GET", form, json } = {}) {
  const key = currentKey();
  const headers = {
    ...(key && { Authorization: `Bearer ${key}` }),
    ...(json && { "Content-Type": "application/json" }),
  };
  const body = form ?? JSON.stringify(json);
  const response = await fetch(`v1/${path}`, { method, headers, body }).catch(() => {
    throw new Error(UNREACHABLE);
  });
  if (response.ok) return response;
  if ([401, 403].includes(response.status)) {
    const needed =
      path.startsWith("admin/") || response.status === 403
        ? "the admin token"
        : "an API key or the admin token";
    const reason = `${key ? "That key was not accepted. " : ""}This needs ${needed}.`;
    if (await askForKey(reason)) return call(path, { method, form, json });
    throw new Error(reason);
  }
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server answered with status ${response.status}.`);
}

export const get = async (path) => (await call(path)).json();
export const post = async (path, body) => (await call(path, { method: "POST", ...body })).json();
export const remove = (path) => call(path, { method: "DELETE" });

/** Leaves out the empty fields, and repeats a name for each item of a list. */
function encode(container, fields) {
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      if (value != null && value !== "") container.append(name, value);
    }
  }
  return container;
}

export const query = (fields) => encode(new URLSearchParams(), fields);
export const upload = (path, fields) => post(path, { form: encode(new FormData(), fields) });

/** A plain link could not carry the key. */
export async function download(path, name) {
  const href = URL.createObjectURL(await (await call(path)).blob());
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const isUnfinished = (job) => ["queued", "running"].includes(job.status);

/** Shows each state of a job until it ends, or until `signal` says that its view has gone. */
export async function follow(id, signal, show) {
  while (!signal.aborted) {
    const job = await get(`jobs/${id}`);
    if (signal.aborted) return;
    await show(job);
    if (!isUnfinished(job)) return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}
