// Shows the view that the address names. A view is an async function that returns its elements.

import { watchAccess } from "./access.js";
import { fill, h } from "./dom.js";
import { empty, problem } from "./parts.js";
import { answerView } from "./views/answer.js";
import { historyView } from "./views/history.js";
import { metaBaseView } from "./views/meta-base.js";
import { modelView } from "./views/model.js";
import { modelsView } from "./views/models.js";
import { setupView } from "./views/setup.js";
import { startView, takeDrops } from "./views/start.js";

const ROUTES = [
  { path: /^$/, view: startView, tab: "#/" },
  { path: /^table$/, view: setupView, tab: "#/" },
  { path: /^answers\/([\w-]+)$/, view: answerView, tab: "#/" },
  { path: /^history$/, view: historyView, tab: "#/history" },
  { path: /^meta-base$/, view: metaBaseView, tab: "#/meta-base" },
  { path: /^models$/, view: modelsView, tab: "#/models" },
  { path: /^models\/([\w-]+)$/, view: modelView, tab: "#/models" },
];

const main = document.querySelector("main");
let visit = new AbortController();

async function contentOf(route, path, search, signal) {
  const home = h("a", { class: "button", href: "#/" }, "Rank a table");
  if (!route) return empty("There is no such page", home);
  try {
    const id = path.match(route.path)[1];
    return await route.view({ id, parameters: new URLSearchParams(search), signal, refresh: show });
  } catch (error) {
    const again = h("button", { class: "primary", onclick: show }, "Try again");
    return empty(
      "This cannot be shown",
      problem(error),
      h("div", { class: "actions" }, again, home),
    );
  }
}

async function show() {
  visit.abort();
  const { signal } = (visit = new AbortController());
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const route = ROUTES.find((each) => each.path.test(path));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === route?.tab ? "page" : null;
  }
  main.ariaBusy = "true";
  const content = await contentOf(route, path, search, signal);
  if (signal.aborted) return;
  main.ariaBusy = null;
  fill(main, content);
  document.title = `${main.querySelector("h1, h2")?.textContent ?? ""} · samo`;
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  main.querySelector("[data-arrival]")?.focus();
}

watchAccess(show);
takeDrops();
addEventListener("hashchange", show);
show();
