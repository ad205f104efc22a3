// The graph's example questions, as the arrows of a map.

import { getOnce, post } from "./service.js";

/** A map's factors have no direction: "higher dollar → lower exports" is dollar → exports, with a minus. */
export async function exampleArrows() {
  const answers = await post("ask", { hops: 1, quotes: 1 }, await getOnce("examples"));
  return answers.map(({ matched: [cause, effect] }) => ({
    cause: cause.concept,
    effect: effect.concept,
    sign: (cause.trend || 1) * (effect.trend || 1),
  }));
}
