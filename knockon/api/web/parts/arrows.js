// A map's arrow with its quotes.

import { h, section } from "../dom.js";
import { counted, joined } from "../words.js";
import { arrow } from "./chain.js";
import { quotes } from "./quotes.js";

export function ends({ cause, sign, effect }) {
  return h("span.chain", h("span.node", cause), arrow(sign), h("span.node", effect));
}

function support({ sources, weight, contested, via }) {
  return joined(
    counted(sources, "source"),
    `weight ${weight.toFixed(2)}`,
    contested && "contested",
    via && `by way of ${via}`,
  );
}

export function arrowDetails(one) {
  return [
    ends(one),
    h("p.faint", support(one)),
    section("For", quotes(one.evidence)),
    section("Against", quotes(one.against)),
  ];
}

/** Shut, until its quotes are wanted. */
export function arrowRow(one) {
  return h(
    "details.route",
    h("summary", ends(one), h("span.faint", support(one))),
    h("div.inside", quotes(one.evidence), section("Against", quotes(one.against))),
  );
}
