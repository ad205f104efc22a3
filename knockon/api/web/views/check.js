// Check a map: audit one, or draft one from a list of factors. Either is pasted or dropped in as a file.

import { changed, filters, go, link } from "../address.js";
import { button, form, h } from "../dom.js";
import { chosenFilters, filterFields } from "../parts/filters.js";
import { empty, later } from "../parts/states.js";
import { getOnce, request } from "../service.js";
import { audit } from "./audit.js";
import { draft } from "./draft.js";

const TASKS = {
  audit: {
    label: "Audit a map",
    about:
      "Paste arrows, one a line: cause, effect, and + or −. Or drop in a CSV, Excel, Kumu, GraphML, FreeMind or Mental Modeler file.",
    hint: "interest rates, home sales, -",
    route: "audit",
    type: "csv",
    example: (pairs) =>
      pairs.map(({ cause, effect }) => [cause, effect].map((end) => end.replaceAll(/[,"]/g, "")).join(", ") + ", +"),
    show: audit,
  },
  draft: {
    label: "Draft from factors",
    about: "Paste factors, one a line, or drop in a list or a table of them. The documents supply the arrows.",
    hint: "interest rates\nhome sales",
    route: "map",
    type: "txt",
    example: (pairs) => pairs.flatMap(({ cause, effect }) => [cause, effect]),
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
    go(link("check", { task, text: example(await getOnce("examples").catch(() => [])).join("\n") }));
  const submit = (data) =>
    go(link("check", { task, text: text.value, file: text.value ? "" : params.get("file"), ...chosenFilters(data) }));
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
    filterFields(),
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
  const fetchAs = (format) =>
    request(task.route, { type, format, ...filters(params) }, { method: "POST", body: name ? files.get(name) : text });
  return task.show(await (await fetchAs()).json(), fetchAs, await getOnce("formats"));
}
