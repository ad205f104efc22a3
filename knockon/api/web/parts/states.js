// Loading, empty and failed.

import { button, fill, h } from "../dom.js";

const pending = new Set();

/** A place that says it is loading, then holds what `load` returns or why that failed. */
export function later(load, waiting = "Reading the documents…") {
  const place = h("div.later");
  const attempt = () => {
    fill(place, waiting && h("p.loading", { role: "status" }, waiting)).ariaBusy = "true";
    const done = load()
      .catch((error) => failure(error, attempt))
      .then((content) => {
        fill(place, content).ariaBusy = "false";
        pending.delete(done);
      });
    pending.add(done);
  };
  attempt();
  return place;
}

/** A request that was itself wrong would only fail again. */
function failure({ message, status = 500 }, again) {
  const words = message.split(/`([^`]*)`/).map((part, at) => (at % 2 ? h("code", part) : part));
  return h("div.failure", h("p", { role: "alert" }, words), status >= 500 && button("Try again", again));
}

export async function settled() {
  while (pending.size) await Promise.all(pending);
}

export function empty(headline, advice) {
  return h("div.empty", { role: "status" }, h("p", headline), advice && h("p.faint", advice));
}
