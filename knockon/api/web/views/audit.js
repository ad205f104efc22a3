// An audit: each arrow's status, and what the map lacks.

import { h, section } from "../dom.js";
import { arrowRow, ends } from "../parts/arrows.js";
import { route } from "../parts/chain.js";
import { download } from "../parts/download.js";
import { notes, readings, undatedNote } from "../parts/matched.js";
import { stage } from "../parts/picture.js";
import { quotes } from "../parts/quotes.js";
import { counted } from "../words.js";

const STATUSES = ["contradicted", "reversed", "no_evidence", "not_covered", "supported"]; // the most pressing first

export function audit(found, fetchAs) {
  const withStatus = (status) => found.findings.filter((finding) => finding.status === status);
  const overview = () => [
    h("h3", `${counted(found.findings.length, "arrow")} checked`),
    h(
      "ul.tally",
      STATUSES.map(
        (status) => withStatus(status).length > 0 && h("li", badge(status), h("b", withStatus(status).length)),
      ),
    ),
    h("p.faint", "Choose an arrow for its quotes."),
    section("Save", [download([{ name: "html", extension: ".html" }], fetchAs)]),
    notes(found.notes),
  ];
  const details = (finding) => [ends(finding), h("p", badge(finding.status)), reasons(finding)];
  const row = (finding) =>
    h("details.route", h("summary", ends(finding), badge(finding.status)), h("div.inside", reasons(finding)));
  return [
    undatedNote(found.undated),
    stage(found.svg, { nothing: overview, arrow: (number) => details(found.findings[number]) }),
    section("The map's arrows", STATUSES.flatMap(withStatus).map(row)),
    section("Arrows that the map lacks", found.missing_arrows.map(arrowRow)),
    section(
      "Factors that the map lacks",
      found.missing_factors.map(({ name, arrows }) => [h("h3", name), arrows.map(arrowRow)]),
    ),
    readings(found.matched),
  ];
}

function badge(status) {
  return h(`span.status.${status}`, status.replace("_", " "));
}

function reasons(finding) {
  const sides = [section("For", quotes(finding.evidence)), section("Against", quotes(finding.against))];
  return [
    h("p", finding.summary),
    section("The reverse", quotes(finding.reverse)),
    finding.status === "contradicted" ? sides.reverse() : sides,
    section("No direction given", quotes(finding.undirected)),
    section(
      "By a chain",
      finding.paths.map((path) => route(path, true)),
    ),
  ];
}
