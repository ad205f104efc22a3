// A what-if: knock-on effects listed beside a map, and marked on it.

import { changed } from "../address.js";
import { h, section } from "../dom.js";
import { trendMark } from "../parts/chain.js";
import { notes } from "../parts/matched.js";
import { quote } from "../parts/quotes.js";
import { TRENDS } from "../words.js";

const MOVES = { up: 1, down: -1, mixed: 0 };

export function whatIf(found) {
  const cited = (push) => push.evidence && quote(push.evidence);
  const effect = ({ name, direction, route, opposite_route }) =>
    h(
      "details.effect",
      h(
        "summary",
        h("span", trendMark(MOVES[direction]), " ", name),
        route.length > 1 &&
          h(
            "span.faint",
            `through ${route
              .slice(0, -1)
              .map((push) => push.effect)
              .join(", ")}`,
          ),
      ),
      route.map(cited),
      opposite_route.length > 0 && [h("p.faint", "But the other way:"), opposite_route.map(cited)],
    );
  const loop = ({ kind, nodes }) => h("p", h("b", `${kind}: `), [...nodes, nodes[0]].join(" → "));
  return [
    h("a.close", { href: changed({ shock: "" }), "aria-label": "End the what-if" }, "×"),
    h(
      "h3",
      "What if",
      found.matched.map(({ trend, concept }) => [" ", trendMark(trend || 1), " ", concept]),
    ),
    h("p.faint", found.caveat),
    section("Knock-on effects", found.effects.map(effect)) ||
      h("p", "Nothing on this map follows from it; expand the node to look further."),
    section("Loops", found.loops.map(loop)),
    notes(found.notes),
  ];
}

export function markEffects(stage, found) {
  const moves = new Map(found.effects.map(({ name, direction }) => [name, MOVES[direction]]));
  for (const { matches, trend } of found.matched) moves.set(matches[0], trend || 1);
  for (const node of stage.querySelectorAll("g.node")) {
    const [move, box] = [moves.get(node.dataset.name), node.querySelector("rect")];
    node.dataset.move = move ?? "none";
    if (move === undefined) continue;
    const [x, y] = [box.x.baseVal.value + box.width.baseVal.value / 2, box.y.baseVal.value - 3];
    node.append(shape("circle", { cx: x, cy: y, r: 10 }), shape("text", { x, y: y + 5 }, TRENDS[move]));
  }
}

function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries({ ...attributes, class: "move" })) element.setAttribute(name, value);
  element.textContent = text;
  return element;
}
