// The fields of a form that limit which documents count.

import { changed, filters } from "../address.js";
import { fill, h } from "../dom.js";
import { getOnce } from "../service.js";

export function labelled(label, control) {
  return h("label.field", h("span", label), control);
}

/** `extra` holds the view's own options. */
export function filterFields(...extra) {
  const { since, until, where } = filters();
  const fields = h("select", { name: "field" });
  const offer = (info) =>
    fill(
      fields,
      info.fields.toReversed().map((name) => h("option", name)),
    );
  getOnce("info").then(offer, () => {});
  const date = (name, value) => h("input", { id: name, name, value, size: 10, placeholder: "yyyy-mm" });
  const chip = (label, without) => h("a.chip", { href: changed(without), title: "Remove this filter" }, `${label} ×`);
  return h(
    "div.filters",
    h(
      "details",
      h("summary", extra.length ? "Filters and options" : "Filters"),
      h(
        "div.row",
        labelled("Since", date("since", since)),
        labelled("Until", date("until", until)),
        labelled("Where", fields),
        labelled("is", h("input", { name: "value", size: 14 })),
        extra,
        h("button", "Apply"),
      ),
    ),
    since && chip(`since ${since}`, { since: "" }),
    until && chip(`until ${until}`, { until: "" }),
    where.map((condition) => chip(condition, { where: where.filter((other) => other !== condition) })),
  );
}

export function chosenFilters(data) {
  const added = data.get("value").trim() && `${data.get("field")}=${data.get("value").trim()}`;
  return { since: data.get("since"), until: data.get("until"), where: [...new Set([...filters().where, added])] };
}
