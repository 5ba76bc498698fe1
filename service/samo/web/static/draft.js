// A table in hand, with what the user has said about it. The server keeps no rows.

import { upload } from "./api.js";
import { go, memory } from "./visit.js";

/** `fields` are the form's, `columns` the choices by key, and `preview` the server's reading. */
export const draftOf = (file, { task, ...fields } = {}) => ({
  file,
  fields,
  columns: new Map(task && [[fields.target, { task }]]),
  preview: null,
});

export const choose = (file, fields) => go("#/table", { draft: draftOf(file, fields) });

/** The draft behind an answer as it was then, if this tab asked for it. */
export const draftBehind = (id) => structuredClone(memory.get(id));

export async function recommend(draft, fields) {
  const asked = structuredClone(draft);
  const { id } = await upload("recommendations", fields);
  memory.set(id, asked);
  go(`#/answers/${id}`);
}
