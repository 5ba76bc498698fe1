// Keeps a part of a view in step with the server.

import { Outage } from "./api.js";
import { fill, h } from "./dom.js";
import { problem } from "./messages.js";
import { isStale, newest } from "./visit.js";

const PAUSE_MILLISECONDS = 700;
const PATIENCE_MILLISECONDS = 60_000;

/**
 * `refresh` reads a state with `read({signal})` and shows it. It reads again for as long as
 * `isChanging(state)`, and through any outage, until the next `refresh` or the end of the view.
 * `notice` is an element that says what is wrong meanwhile.
 */
export function live(read, show, isChanging = () => false) {
  const notice = h("div");
  const nextSignal = newest();
  let shown = null;

  function complain(error) {
    const note = problem(error);
    if (note.textContent !== notice.textContent) fill(notice, note);
  }

  /** Resolves to whether to go on. */
  async function step(signal) {
    try {
      const patience = AbortSignal.timeout(PATIENCE_MILLISECONDS);
      const state = await read({ signal: AbortSignal.any([signal, patience]) });
      fill(notice);
      // Drawing the same again would swallow a click, and make a screen reader repeat itself.
      if (shown !== (shown = JSON.stringify(state))) show(state);
      return isChanging(state);
    } catch (error) {
      if (isStale(error)) return false;
      const passing = error instanceof Outage || error.name === "TimeoutError";
      complain(passing ? new Error(`${error.message} The page keeps trying.`) : error);
      return passing;
    }
  }

  async function run(signal) {
    if (await step(signal)) setTimeout(run, PAUSE_MILLISECONDS, signal);
  }

  return { notice, refresh: () => run(nextSignal()) };
}
