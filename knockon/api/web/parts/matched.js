// How a phrase was read, so that a wrong reading is seen.

import { h, section } from "../dom.js";
import { counted } from "../words.js";
import { trendMark } from "./chain.js";

export function matched({ phrase, trend, concept, matches, mentions }) {
  const found = matches.length ? `${matches.join("; ")} (${counted(mentions, "mention")})` : "nothing in the documents";
  return h(
    "p.matched",
    h("b", { title: phrase }, trendMark(trend || 1), " ", concept),
    h("span.faint", `matches ${found}`),
  );
}

export function undatedNote(undated) {
  return undated > 0 && h("p.notice", `The date filter left out ${counted(undated, "undated document")}.`);
}

export function readings(factors) {
  return section("How each factor was read", [h("div.readings", factors.map(matched))]);
}

/** What a map left out. Advice that names an option of the command line is of no use here. */
export function notes(given) {
  const note = (text) => h("p.faint", text.replace(/[.;] --[a-z].*/, "."));
  return section("Notes", given.map(note));
}
