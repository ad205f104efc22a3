// Check a map: audit one, or draft one from a list of factors. Either is pasted or dropped in as a file.

import { changed, filters, go, link } from "../address.js";
import { button, form, h, select } from "../dom.js";
import { exampleArrows } from "../examples.js";
import { chosenFilters, filterFields, labelled } from "../parts/filters.js";
import { empty, later } from "../parts/states.js";
import { getOnce, request } from "../service.js";
import { SIGNS } from "../words.js";
import { audit } from "./audit.js";
import { draft } from "./draft.js";

const EXAMPLE_PAIRS = 3; // the factors of more would make a tangle
const FILE_TYPES = ["csv", "tsv", "txt", "xlsx", "json", "graphml", "xml", "mm", "mmp"];
const WEIGHTS = [
  ["", "all that hold"],
  ["0.6", "the better supported"],
  ["0.8", "only the best"],
];
const TASKS = {
  audit: {
    label: "Audit a map",
    about:
      "Paste arrows, one a line: cause, effect, and + or −. Or drop in a CSV, Excel, Kumu, GraphML, FreeMind or Mental Modeler file.",
    hint: "interest rates, home sales, -",
    route: "audit",
    stem: "map",
    type: "csv",
    example: (arrows) =>
      arrows.map(({ cause, effect, sign }) =>
        [cause, effect, SIGNS[sign]].map((cell) => cell.replaceAll(/[,"]/g, "")).join(", "),
      ),
    show: audit,
  },
  draft: {
    label: "Draft from factors",
    about: "Paste factors, one a line, or drop in a list or a table of them. The documents supply the arrows.",
    hint: "interest rates\nhome sales",
    route: "map",
    stem: "factors",
    type: "txt",
    example: (arrows) => arrows.slice(-EXAMPLE_PAIRS).flatMap(({ cause, effect }) => [cause, effect]),
    show: draft,
  },
};
const files = new Map(); // by name; an address cannot hold one

export function checkView(params) {
  const name = params.get("task") === "draft" ? "draft" : "audit";
  const tab = ([task, { label }]) =>
    h("a", { href: link("check", { task }), "aria-current": task === name && "true" }, label);
  return [
    h("h1.unseen", "Check a map"),
    h("div.switch", Object.entries(TASKS).map(tab)),
    input(name, params),
    (params.has("text") || params.has("file")) && later(() => result(TASKS[name], params)),
  ];
}

function input(task, params) {
  const { label, about, hint, example } = TASKS[task];
  const take = (file) => file && (files.set(file.name, file), go(link("check", { task, file: file.name })));
  const picker = h("input", { type: "file", hidden: true, onchange: () => take(picker.files[0]) });
  const text = h(
    "textarea",
    { id: "text", name: "text", rows: 6, hidden: params.has("file"), placeholder: hint, "aria-label": label },
    params.get("text"),
  );
  const tryExample = async () =>
    go(link("check", { task, text: example(await exampleArrows().catch(() => [])).join("\n") }));
  const submit = (data) =>
    go(
      link("check", {
        task,
        text: text.value,
        file: text.value ? "" : params.get("file"),
        min_weight: data.get("min_weight"),
        ...chosenFilters(data),
      }),
    );
  const options =
    task === "draft" ? [labelled("Arrows", select({ name: "min_weight" }, WEIGHTS, params.get("min_weight")))] : [];
  const zone = form(
    "form.drop",
    submit,
    h("p.faint", about),
    text,
    h(
      "div.row.actions",
      h(
        "div.row.centred",
        picker,
        button("Choose a file…", () => picker.click()),
        params.has("file")
          ? h("a.chip", { href: changed({ file: "" }) }, `${params.get("file")} ×`)
          : button("Try an example", tryExample, { class: "quiet" }),
      ),
      h("button.primary", { id: "check" }, task === "audit" ? "Audit" : "Draft"),
    ),
    filterFields(...options),
  );
  for (const type of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
  return zone;
}

async function result(task, params) {
  const [name, text] = [params.get("file"), params.get("text")];
  if (name && !files.has(name)) return empty(`Choose ${name} again.`, "A file is kept only while the page is open.");
  const type = name ? name.split(".").pop().toLowerCase() : task.type;
  if (!FILE_TYPES.includes(type)) {
    return empty(`${name} is of no kind that can be read here.`, `Give one of these: .${FILE_TYPES.join(", .")}.`);
  }
  const renamed = (error) => {
    error.message = error.message.replaceAll(`${task.stem}.${type}`, () => name || "the text"); // as its owner knows it
    throw error;
  };
  const fetchAs = (format) =>
    request(
      task.route,
      { type, format, min_weight: params.get("min_weight"), ...filters(params) },
      { method: "POST", body: name ? files.get(name) : text },
    );
  return task.show(await (await fetchAs().catch(renamed)).json(), fetchAs, await getOnce("formats"));
}
