// A map drafted from an analyst's factors.

import { h, section } from "../dom.js";
import { arrowDetails, arrowRow } from "../parts/arrows.js";
import { download } from "../parts/download.js";
import { notes, readings, undatedNote } from "../parts/matched.js";
import { stage } from "../parts/picture.js";
import { counted } from "../words.js";

export function draft(chart, fetchAs, formats) {
  const overview = () => [
    h("h3", `${counted(chart.arrows.length, "arrow")} among ${counted(chart.nodes.length, "factor")}`),
    h(
      "p.faint",
      chart.arrows.length
        ? "Choose an arrow for its quotes."
        : "The documents link none of these; see how they were read.",
    ),
    section("Save", [download(formats, fetchAs)]),
    notes(chart.notes),
  ];
  return [
    undatedNote(chart.undated),
    stage(chart.svg, { nothing: overview, arrow: (number) => arrowDetails(chart.arrows[number]) }),
    section("Arrows", chart.arrows.map(arrowRow)),
    readings(chart.matched),
  ];
}
