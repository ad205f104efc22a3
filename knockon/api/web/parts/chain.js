// Steps drawn as a chain: concepts joined by signed arrows.

import { h } from "../dom.js";
import { counted, SIGN_WORDS, SIGNS, TREND_WORDS, TRENDS } from "../words.js";
import { quote, tag } from "./quotes.js";

export function trendMark(trend) {
  return h("span.trend", { role: "img", "aria-label": TREND_WORDS[trend], title: TREND_WORDS[trend] }, TRENDS[trend]);
}

export function arrow(sign, note) {
  const label = SIGN_WORDS[sign];
  const line = h("span.line", { role: "img", "aria-label": label, title: label }, h("b", SIGNS[sign]));
  return h("span.arrow", { "data-sign": sign }, line, note && h("small", note));
}

export function chain(steps) {
  const node = (name, trend) => h("span.node", trendMark(trend), " ", name);
  return h(
    "span.chain",
    node(steps[0].cause, steps[0].trend * steps[0].sign),
    steps.map((step) => [arrow(step.sign, counted(step.sources, "source")), node(step.effect, step.trend)]),
  );
}

/** A chain that opens to show each step's quote. */
export function route({ steps, mirrored }, open = false) {
  return h(
    "details.route",
    { open },
    h("summary", chain(steps), mirrored && tag("mirrored")),
    steps.map((step) => quote(step.evidence)),
  );
}
