// Ask: could X cause Y? With one box blank, the effects or the causes of the other.

import { filters, go, link } from "../address.js";
import { button, form, h, select } from "../dom.js";
import { chosenFilters, filterFields, labelled } from "../parts/filters.js";
import { phraseBox } from "../parts/phrase-box.js";
import { empty, later } from "../parts/states.js";
import { get, getOnce } from "../service.js";
import { counted } from "../words.js";
import { answer, MOST_QUOTES } from "./answer.js";
import { ranking } from "./ranking.js";

const FIRST_QUOTES = 4; // the verdict does not wait for the rest

export function askView(params) {
  const [cause, effect, hops] = ["cause", "effect", "hops"].map((name) => (params.get(name) ?? "").trim());
  return [h("h1.unseen", "Ask"), question(cause, effect, hops), later(() => result(cause, effect, hops))];
}

function question(cause, effect, hops) {
  const ask = (data, [first, second] = ["cause", "effect"]) =>
    go(
      link("ask", { cause: data.get(first), effect: data.get(second), hops: data.get("hops"), ...chosenFilters(data) }),
    );
  const swap = ({ target }) => ask(new FormData(target.form), ["effect", "cause"]);
  const lengths = [["", "usual length"], ...[1, 2, 3, 4].map((steps) => [steps, `up to ${counted(steps, "step")}`])];
  return form(
    "form",
    ask,
    h(
      "div.question",
      h("span", "Could"),
      phraseBox("cause", "Cause", cause, "one thing"),
      h("span", "cause"),
      phraseBox("effect", "Effect", effect, "another"),
      button("⇄", swap, {
        id: "swap",
        class: "swap",
        title: "Swap cause and effect",
        "aria-label": "Swap cause and effect",
      }),
      h("button.primary", { id: "ask" }, "Ask"),
    ),
    filterFields(labelled("Chains", select({ name: "hops" }, lengths, hops))),
  );
}

async function result(cause, effect, hops) {
  const asked = { cause, effect, hops, ...filters() };
  if ((cause && effect) || cause.endsWith("?")) {
    const found = await get("ask", { ...asked, quotes: FIRST_QUOTES });
    const isCut = [found.evidence, found.against].some(({ length }) => length === FIRST_QUOTES);
    return answer(found, isCut ? get("ask", { ...asked, quotes: MOST_QUOTES }) : Promise.resolve(found));
  }
  if (cause || effect) return ranking(await get(cause ? "effects" : "causes", asked), Boolean(cause));
  return examples(await getOnce("examples"));
}

function examples(pairs) {
  if (!pairs.length) return empty("These documents hold few causal statements.", "Add more with knockon build.");
  const example = ({ cause, effect }) =>
    h(
      "li",
      h(
        "a",
        { href: link("ask", { cause, effect }) },
        "Could ",
        h("mark.cause", cause),
        " cause ",
        h("mark.effect", effect),
        "?",
      ),
    );
  return h(
    "section",
    h("h2", "Questions these documents speak to"),
    h("ul.examples", pairs.map(example)),
    h("p.faint", "Use your own words, with a direction if it matters. Leave one box blank to list causes or effects."),
  );
}
