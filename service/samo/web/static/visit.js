// The stay at one entry of the tab's history, and all that the page remembers of its user.

const ERA = "samo-era";
let stay = new AbortController();

/** Whatever outlives a view is kept here, so that a change of key can drop it all at once. */
export const memory = new Map();

/** `signal` says when the view has gone. `place` is what Back and Forward find again. */
export const visit = { signal: stay.signal, place: {} };

const stamp = () => ({ id: Math.random(), era: sessionStorage.getItem(ERA) });
const announce = () => dispatchEvent(new PopStateEvent("popstate"));

export function arrive() {
  stay.abort();
  stay = new AbortController();
  if (!history.state) history.replaceState(stamp(), "");
  // An entry from the time of another key must not show what that key looked for.
  if (history.state.era !== sessionStorage.getItem(ERA)) {
    history.replaceState(stamp(), "", location.hash.split("?")[0]);
  }
  const { id } = history.state;
  if (!memory.has(id)) memory.set(id, {});
  return Object.assign(visit, { signal: stay.signal, place: memory.get(id) });
}

export function go(address, place = {}) {
  history.pushState(stamp(), "", address);
  memory.set(history.state.id, place);
  announce();
}

/** Changes the address of the view on show. */
export const readdress = (address) => history.replaceState(history.state, "", address);

export function forgetEverything() {
  sessionStorage.clear();
  sessionStorage.setItem(ERA, Math.random());
  memory.clear();
  document.querySelector("main").replaceChildren();
  document.title = "samo";
  announce();
}

/** Makes signals of which each ends the one before, so that only the newest reply counts. */
export function newest() {
  const { signal } = visit;
  let turn = null;
  return () => {
    turn?.abort();
    turn = new AbortController();
    return AbortSignal.any([signal, turn.signal]);
  };
}

export const isStale = (error) => error.name === "AbortError";
