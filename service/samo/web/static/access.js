// The caller's key and, apart from it, the admin token. Both last as long as the tab.

import { forgetEverything } from "./visit.js";

const [KEY, TOKEN, SERVED] = ["samo-key", "samo-token", "samo-served"];
const dialog = document.querySelector("#access");
const form = dialog.querySelector("form");
const button = document.querySelector("#access-button");
let answer = null;

const held = (slot) => sessionStorage.getItem(slot);
const label = () => (button.textContent = held(KEY) || held(TOKEN) ? "Forget key" : "Enter key");

export const secretFor = (admin) => (admin && held(TOKEN)) || held(KEY);

/** From now on the page may hold something that the next key must not see. */
export const noteServed = () => sessionStorage.setItem(SERVED, true);

function changeKey(key) {
  if (held(SERVED)) forgetEverything();
  if (key) sessionStorage.setItem(KEY, key);
  else sessionStorage.removeItem(KEY);
}

/** Resolves to whether a secret was given. Calls that are refused together share one question. */
function ask(reason, keep) {
  label();
  answer ??= new Promise((resolve) => {
    document.querySelector("#access-reason").textContent = reason;
    dialog.returnValue = "";
    dialog.showModal();
    form.onsubmit = (event) => {
      event.preventDefault();
      keep(form.elements.key.value.trim());
      dialog.close("given");
    };
    dialog.onclose = () => {
      answer = null;
      form.reset();
      label();
      resolve(dialog.returnValue === "given");
    };
  });
  return answer;
}

/** Drops the secret that was refused, and asks for another. Throws if none is given. */
export async function regainAccess(sent, admin, status) {
  if (sent !== secretFor(admin)) return;
  const wrongToken = admin && held(TOKEN) !== null;
  const wrongKey = !wrongToken && status === 401 && (sent !== null || !admin);
  if (wrongToken) sessionStorage.removeItem(TOKEN);
  if (wrongKey) changeKey(null);
  const needed = `This needs ${admin ? "" : "an API key or "}the admin token.`;
  const reason = sent && (wrongToken || wrongKey) ? `That key was not accepted. ${needed}` : needed;
  const keep = (secret) => sessionStorage.setItem(admin ? TOKEN : KEY, secret);
  if (!(await ask(reason, keep))) throw new Error(reason);
}

export function watchAccess(onChange) {
  label();
  document.querySelector("#access-cancel").onclick = () => dialog.close();
  button.onclick = async () => {
    if (held(KEY) || held(TOKEN)) {
      forgetEverything();
      label();
    } else if (await ask("A shared server needs a key. Admin work needs the token.", changeKey)) {
      onChange();
    }
  };
}
