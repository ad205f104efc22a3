// Saving a map, and saying what the format could not hold.

import { fill, form, h, select } from "../dom.js";
import { save } from "../service.js";
import { later } from "./states.js";

const NAMES = {
  html: "Web page",
  svg: "SVG picture",
  csv: "CSV table",
  graphml: "GraphML",
  gexf: "GEXF",
  gml: "GML",
  xmile: "XMILE",
  freemind: "FreeMind",
  dagitty: "DAGitty",
  causenet: "CauseNet",
  "mental-modeler": "Mental Modeler",
};

/** `fetchAs` takes a format's name and gives the service's response. */
export function download(formats, fetchAs) {
  const outcome = h("div.outcome");
  const label = (name) => NAMES[name] ?? name[0].toUpperCase() + name.slice(1);
  const fetched = async (format) => {
    const response = await fetchAs(format);
    save(await response.blob(), response.headers.get("Content-Disposition").split('"')[1]);
    return JSON.parse(response.headers.get("Knockon-Notes")).map((note) => h("p.faint", { role: "status" }, note));
  };
  const options = formats.map(({ name, extension }) => [name, `${label(name)} (${extension})`]);
  return form(
    "form.download",
    (data) =>
      fill(
        outcome,
        later(() => fetched(data.get("format")), "Writing…"),
      ),
    h("div.row", select({ name: "format", "aria-label": "Format" }, options), h("button", "Download")),
    outcome,
  );
}
