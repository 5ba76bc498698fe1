// Shows the view that the address names. A view is an async function that returns its elements.

import { watchAccess } from "./access.js";
import { loadCatalogue } from "./catalogue.js";
import { fill, h } from "./dom.js";
import { problem } from "./messages.js";
import { empty } from "./parts.js";
import { answerView } from "./views/answer.js";
import { historyView } from "./views/history.js";
import { metaBaseView } from "./views/meta-base.js";
import { modelView } from "./views/model.js";
import { modelsView } from "./views/models.js";
import { predictorView } from "./views/predictor.js";
import { predictorsView } from "./views/predictors.js";
import { setupView } from "./views/setup.js";
import { startView, takeDrops } from "./views/start.js";
import { arrive } from "./visit.js";

const ROUTES = [
  { path: /^$/, view: startView, tab: "#/" },
  { path: /^table$/, view: setupView, tab: "#/" },
  { path: /^answers\/([\w-]+)$/, view: answerView, tab: "#/" },
  { path: /^history$/, view: historyView, tab: "#/history" },
  { path: /^predictors$/, view: predictorsView, tab: "#/predictors" },
  { path: /^predictors\/([\w-]+)$/, view: predictorView, tab: "#/predictors" },
  { path: /^meta-base$/, view: metaBaseView, tab: "#/meta-base" },
  { path: /^models$/, view: modelsView, tab: "#/models" },
  { path: /^models\/([\w-]+)$/, view: modelView, tab: "#/models" },
];

const main = document.querySelector("main");
let onShow = {};

async function contentOf(route, path, search, place) {
  const home = h("a", { class: "button", href: "#/" }, "Rank a table");
  if (!route) return empty("There is no such page", home);
  try {
    // The first view asks nothing of the server, so it needs no key.
    if (route.view !== startView) await loadCatalogue();
    const id = path.match(route.path)[1];
    return await route.view({ id, parameters: new URLSearchParams(search), place, refresh: show });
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
  Object.assign(onShow, { scroll: scrollY, link: document.activeElement.href });
  onShow = {};
  const { signal, place } = arrive();
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const route = ROUTES.find((each) => each.path.test(path));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === route?.tab ? "page" : null;
  }
  main.ariaBusy = "true";
  const content = await contentOf(route, path, search, place);
  if (signal.aborted) return;
  main.ariaBusy = null;
  fill(main, content);
  document.title = `${main.querySelector("h1, h2")?.textContent ?? ""} · samo`;
  const left = [...main.querySelectorAll("a")].find((link) => link.href === place.link);
  (left ?? main).focus({ preventScroll: true });
  scrollTo(0, place.scroll ?? 0);
  if (place.scroll == null) main.querySelector("[data-arrival]")?.focus();
  onShow = place;
}

history.scrollRestoration = "manual";
watchAccess(show);
takeDrops();
addEventListener("popstate", show);
show();
