// The caller's key, kept for as long as the tab.

const STORED_AS = "samo-key";
const dialog = document.querySelector("#access");
const form = dialog.querySelector("form");
const button = document.querySelector("#access-button");
let answer = null;

export const currentKey = () => sessionStorage.getItem(STORED_AS);

function keep(key) {
  if (key) sessionStorage.setItem(STORED_AS, key);
  else sessionStorage.removeItem(STORED_AS);
  button.textContent = key ? "Forget key" : "Enter key";
}

/** Resolves to whether a key was given. Calls that are refused together share one question. */
export function askForKey(reason) {
  answer ??= new Promise((resolve) => {
    document.querySelector("#access-reason").textContent = reason;
    dialog.returnValue = "";
    dialog.showModal();
    dialog.onclose = () => {
      answer = null;
      form.reset();
      resolve(dialog.returnValue === "given");
    };
  });
  return answer;
}

export function watchAccess(onChange) {
  keep(currentKey());
  form.onsubmit = (event) => {
    event.preventDefault();
    keep(form.elements.key.value.trim());
    dialog.close("given");
  };
  document.querySelector("#access-cancel").onclick = () => dialog.close();
  button.onclick = async () => {
    if (currentKey()) {
      keep(null);
      // What the key showed, and the file in hand, must not stay for the next person.
      location.reload();
    } else if (await askForKey("A shared server needs a key. Retraining needs the admin token.")) {
      onChange();
    }
  };
}
