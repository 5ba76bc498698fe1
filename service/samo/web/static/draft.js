// The table in hand. The server keeps no rows, so a verification sends the file again.

import { upload } from "./api.js";

export const draft = { file: null, target: null, setup: null };

const sent = new Map();

export function choose(file, target = null) {
  Object.assign(draft, { file, target, setup: null });
  if (location.hash === "#/table") dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = "#/table";
}

/** The fields behind an answer, if this tab asked for it. */
export const fieldsOf = (id) => sent.get(id);

export async function recommend(fields) {
  const origin = location.hash;
  const { id } = await upload("recommendations", fields);
  sent.set(id, fields);
  if (location.hash === origin) location.hash = `#/answers/${id}`;
}
