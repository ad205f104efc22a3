// Explore: a signed map around phrases.

import { changed, filters, go, link } from "../address.js";
import { form, h, section, select } from "../dom.js";
import { exampleArrows } from "../examples.js";
import { arrowDetails } from "../parts/arrows.js";
import { download } from "../parts/download.js";
import { chosenFilters, filterFields, labelled } from "../parts/filters.js";
import { matched, notes, undatedNote } from "../parts/matched.js";
import { phraseBox } from "../parts/phrase-box.js";
import { stage } from "../parts/picture.js";
import { empty, later } from "../parts/states.js";
import { get, getOnce, request } from "../service.js";
import { counted } from "../words.js";
import { markEffects, whatIf } from "./whatif.js";

const DIRECTIONS = [
  ["", "causes and effects"],
  ["causes", "causes"],
  ["effects", "effects"],
  ["between", "routes between"],
];
const SIZES = ["10", "16", "30", "50"];
const USUAL_SIZE = "16";

export function exploreView(params) {
  const shape = {
    ...Object.fromEntries(["phrase", "expand", "hide"].map((name) => [name, params.getAll(name)])),
    direction: params.get("direction"),
    hops: params.get("hops") || "2",
    max_nodes: params.get("max_nodes") || USUAL_SIZE,
  };
  const content = () => (shape.phrase.length ? map({ ...shape, ...filters() }, params.getAll("shock")) : starts());
  return [h("h1.unseen", "Explore"), question(shape), later(content, "Drawing…")];
}

function question(shape) {
  const draw = (data) => {
    const phrase = data
      .get("phrase")
      .split(";")
      .map((one) => one.trim());
    const same = String(phrase) === String(shape.phrase);
    const options = Object.fromEntries(["direction", "hops", "max_nodes"].map((name) => [name, data.get(name)]));
    go(link("explore", { ...(same && shape), phrase, ...options, ...chosenFilters(data) }));
  };
  return form(
    "form",
    draw,
    h(
      "div.question",
      h("span", "Around"),
      phraseBox("phrase", "Phrase", shape.phrase.join("; "), "one phrase; or several"),
      h("button.primary", { id: "draw" }, "Draw"),
    ),
    filterFields(
      labelled("Show", select({ name: "direction" }, DIRECTIONS, shape.direction)),
      labelled(
        "Steps",
        select(
          { name: "hops" },
          [1, 2, 3, 4].map((hops) => [hops, hops]),
          shape.hops,
        ),
      ),
      labelled(
        "Nodes",
        select(
          { name: "max_nodes" },
          SIZES.map((size) => [size, size]),
          shape.max_nodes,
        ),
      ),
    ),
  );
}

async function starts() {
  const phrases = (await exampleArrows()).map(({ cause }) => cause);
  const start = (phrase) => h("li", h("a", { href: link("explore", { phrase }) }, h("mark.cause", phrase)));
  return (
    section("Places to start", phrases.length ? [h("ul.examples", phrases.map(start))] : []) ||
    empty("Name a phrase to map.")
  );
}

async function map(shape, shock) {
  const [chart, formats, knockOn] = await Promise.all([
    get("export", shape),
    getOnce("formats"),
    shock.length > 0 && get("export/whatif", { ...shape, shock, limit: 100 }),
  ]);
  if (!chart.arrows.length && !shape.hide.length) {
    return empty(
      `The documents link nothing to “${shape.phrase.join("” or “")}”.`,
      "Try broader words, or fewer filters.",
    );
  }
  const undo = (kind, verb) =>
    shape[kind].map((name) =>
      h(
        "a.chip",
        { href: changed({ [kind]: shape[kind].filter((other) => other !== name) }), title: "Undo" },
        `${verb} ${name} ×`,
      ),
    );
  const overview = () => [
    h("h3", `${counted(chart.nodes.length, "node")}, ${counted(chart.arrows.length, "arrow")}`),
    h("p.faint", "Choose an arrow for its quotes, or a node to expand it, hide it or run a what-if."),
    h("div.row", undo("expand", "expanded"), undo("hide", "hid")),
    section("Read as", chart.matched.map(matched)),
    section("Save", [download(formats, (format) => request("export", { ...shape, format }))]),
    notes(chart.notes),
  ];
  const drawn = stage(chart.svg, {
    nothing: knockOn ? () => whatIf(knockOn) : overview,
    node: (name) =>
      nodeDetails(
        chart.nodes.find((node) => node.name === name),
        shape,
      ),
    arrow: (number) => arrowDetails(chart.arrows[number]),
  });
  if (knockOn) markEffects(drawn, knockOn);
  return [undatedNote(chart.undated), drawn];
}

function nodeDetails({ name, mentions, paraphrases }, shape) {
  const action = (href, label) => h("a.chip", { href }, label);
  return [
    h("h3", name),
    h("p.faint", counted(mentions, "mention"), paraphrases.length > 0 && `, also as ${paraphrases.join("; ")}`),
    h(
      "div.row",
      !shape.expand.includes(name) && action(changed({ expand: [...shape.expand, name] }), "Expand"),
      action(changed({ hide: [...shape.hide, name], shock: "" }), "Hide"),
      action(link("explore", { phrase: name }), "Start from here"),
    ),
    section("What if", [
      h(
        "div.row",
        action(changed({ shock: `more ${name}` }), "↑ It rises"),
        action(changed({ shock: `less ${name}` }), "↓ It falls"),
      ),
    ]),
    section("List", [
      h(
        "div.row",
        action(link("ask", { effect: name }), "Its causes"),
        action(link("ask", { cause: name }), "Its effects"),
      ),
    ]),
  ];
}
