// Loading, empty and failed.

import { button, fill, h } from "../dom.js";

const pending = new Set();

/** A place that says it is loading, then holds what `load` returns or why that failed. */
export function later(load, waiting = "Reading the documents…") {
  const place = h("div.later");
  const attempt = () => {
    fill(place, waiting && h("p.loading", { role: "status" }, waiting)).ariaBusy = "true";
    const done = load()
      .catch((error) => h("div.failure", h("p", { role: "alert" }, error.message), button("Try again", attempt)))
      .then((content) => {
        fill(place, content).ariaBusy = "false";
        pending.delete(done);
      });
    pending.add(done);
  };
  attempt();
  return place;
}

export async function settled() {
  while (pending.size) await Promise.all(pending);
}

export function empty(headline, advice) {
  return h("div.empty", { role: "status" }, h("p", headline), advice && h("p.faint", advice));
}
