// Draws the view that the address names.

import { here, link } from "./address.js";
import { fill, h } from "./dom.js";
import { empty, settled } from "./parts/states.js";
import { getOnce } from "./service.js";
import { askView } from "./views/ask.js";
import { checkView } from "./views/check.js";
import { documentView } from "./views/document.js";
import { exploreView } from "./views/explore.js";
import { queryView } from "./views/query.js";
import { counted, joined } from "./words.js";

const VIEWS = new Map([
  ["ask", askView],
  ["explore", exploreView],
  ["check", checkView],
  ["query", queryView],
  ["document", documentView],
]);
const main = document.querySelector("main");
const scrolled = new Map(); // by address, so that going back returns to the same quote

function missingView() {
  return empty("There is no such view.", h("a", { href: "#ask" }, "Ask a question instead."));
}

async function draw(event) {
  if (event?.oldURL) scrolled.set(event.oldURL, scrollY);
  const { view, params } = here();
  const [address, focused, returning] = [location.href, document.activeElement.id, history.state === "seen"];
  history.replaceState("seen", "");
  main.dataset.view = view;
  document.title = joined(...["cause", "effect", "phrase"].flatMap((name) => params.getAll(name)), "knockon");
  for (const tab of document.querySelectorAll("nav a")) {
    tab.href = link(tab.dataset.view);
    tab.ariaCurrent = tab.dataset.view === view ? "page" : null;
  }
  fill(main, (VIEWS.get(view) ?? missingView)(params));
  scrollTo(0, 0);
  const refocus = () => (document.getElementById(focused) ?? main).focus({ preventScroll: true });
  if (event) refocus();
  await settled();
  if (document.activeElement === main) refocus();
  if (returning && location.href === address && scrolled.has(address)) scrollTo(0, scrolled.get(address));
}

async function describeGraph() {
  const { documents, mentions, first_date, last_date } = await getOnce("info");
  const years = first_date && [...new Set([first_date.slice(0, 4), last_date.slice(0, 4)])].join("–");
  fill(document.getElementById("about"), joined(counted(documents, "document"), counted(mentions, "mention"), years));
}

history.scrollRestoration = "manual";
addEventListener("hashchange", draw);
draw();
describeGraph().catch(() => {}); // the view says what is wrong
