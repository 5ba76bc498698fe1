// Calls to /v1. A failure becomes an Error with the server's own explanation.

import { noteServed, regainAccess, secretFor } from "./access.js";
import { h } from "./dom.js";
import { visit } from "./visit.js";

const LONGEST_PAGE = 1000;
const UNREACHABLE = "The request did not reach the server. Check that it is running.";
const FILE_CHANGED = "If you have changed the file since you chose it, choose it again.";

/** A failure that may pass by itself. */
export class Outage extends Error {}

async function exchange(path, secret, { method = "GET", form, json }, signal) {
  const headers = {
    ...(secret && { Authorization: `Bearer ${secret}` }),
    ...(json && { "Content-Type": "application/json" }),
  };
  const body = form ?? JSON.stringify(json);
  try {
    // A change goes through even if nobody waits for its reply.
    const request = { method, headers, body, signal: method === "GET" ? signal : null };
    const response = await fetch(`v1/${path}`, request);
    return { ok: response.ok, status: response.status, bytes: await response.arrayBuffer() };
  } catch {
    throw new Outage(form ? `${UNREACHABLE} ${FILE_CHANGED}` : UNREACHABLE);
  }
}

const parsed = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

function failure(status, bytes) {
  const Failure = status > 500 ? Outage : Error;
  try {
    return new Failure(parsed(bytes).detail.toString());
  } catch {
    return new Failure(`The server answered with status ${status}.`);
  }
}

/** Resolves to the reply's bytes, but never once `signal` has ended: by default, the view's. */
export async function call(path, options = {}) {
  const { admin = path.startsWith("admin/"), signal = visit.signal } = options;
  for (;;) {
    signal.throwIfAborted();
    const secret = secretFor(admin);
    const { ok, status, bytes } = await exchange(path, secret, options, signal).finally(() =>
      signal.throwIfAborted(),
    );
    if (ok) {
      noteServed();
      return bytes;
    }
    if (status !== 401 && !(admin && status === 403)) throw failure(status, bytes);
    await regainAccess(secret, admin, status);
  }
}

export const get = async (path, options) => parsed(await call(path, options));
export const post = (path, options) => get(path, { method: "POST", ...options });
export const remove = (path, options) => call(path, { method: "DELETE", ...options });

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
export const formOf = (fields) => encode(new FormData(), fields);
export const upload = (path, fields, options) => post(path, { form: formOf(fields), ...options });

/** The first `most` items of a paged list, and whether there are more. */
export async function list(path, { most = Infinity, ...filters }, options) {
  const items = [];
  let cursor = null;
  do {
    const limit = Math.min(most - items.length, LONGEST_PAGE);
    const page = await get(`${path}?${query({ ...filters, limit, cursor })}`, options);
    items.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor && items.length < most);
  return { items, more: Boolean(cursor) };
}

/** A plain link could not carry the key. Like a link, it goes on when its view has gone. */
export async function download(path, name, options) {
  const bytes = await call(path, { ...options, signal: new AbortController().signal });
  const href = URL.createObjectURL(new Blob([bytes]));
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export const isUnfinished = (job) => ["queued", "running"].includes(job?.status);
