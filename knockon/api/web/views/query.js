// Query: Cypher or SPARQL, starting from the cookbook's examples.

import { go, link } from "../address.js";
import { fill, form, h, section, select } from "../dom.js";
import { exampleArrows } from "../examples.js";
import { labelled } from "../parts/filters.js";
import { empty, later } from "../parts/states.js";
import { get, getOnce, post } from "../service.js";
import { counted } from "../words.js";

const LANGUAGES = { cypher: "Cypher", sparql: "SPARQL" };
const KINDS = [
  ["near", "is near"],
  ["param", "equals"],
];
const KEYS_SHOWN = 5;

export function queryView(params) {
  return [h("h1.unseen", "Query"), later(() => page(params), "Opening…")];
}

async function page(params) {
  const cookbook = await getOnce("cookbook");
  const language = params.get("language") === "sparql" ? "sparql" : "cypher";
  const own = params.has("query") && {
    query: params.get("query"),
    near: named(params, "near"),
    param: named(params, "param"),
  };
  const recipe = cookbook.find(({ name }) => name === params.get("recipe")) ?? cookbook[0];
  const asked = own || {
    query: recipe[language].trim(),
    near: await fittingWords(recipe.near),
    param: recipe.parameters,
  };
  const tab = ([name, label]) =>
    h(
      "a",
      {
        href: link("query", { language: name, recipe: params.get("recipe") }),
        "aria-current": name === language && "true",
      },
      label,
    );
  const entry = ({ name, title }) =>
    h(
      "li",
      h(
        "a",
        { href: link("query", { language, recipe: name }), "aria-current": !own && name === recipe.name && "true" },
        title,
      ),
    );
  return h(
    "div.columns.query",
    h(
      "article",
      h("div.switch", Object.entries(LANGUAGES).map(tab)),
      !own && h("p.faint", recipe.about),
      editor(language, asked, recipe.name),
    ),
    h("aside", section("Cookbook", [h("ul.cookbook", cookbook.map(entry))])),
    (own || params.has("recipe")) &&
      later(() => rows(language, asked), "Running… The first query on a graph takes longer."),
  );
}

function named(params, kind) {
  return Object.fromEntries(params.getAll(kind).map((pair) => pair.split(/=(.*)/s).slice(0, 2)));
}

/** The cookbook's words suit the sample. In a graph that lacks any of them, an example's take their place. */
async function fittingWords(near) {
  const isKnown = async (words) => (await get("suggest", { text: words })).some(({ phrase }) => phrase === words);
  if ((await Promise.all(Object.values(near).map(isKnown))).every(Boolean)) return near;
  const [example] = await exampleArrows();
  if (!example) return near;
  return Object.fromEntries(Object.keys(near).map((name, at) => [name, example[name] ?? Object.values(example)[at]]));
}

function editor(language, asked, recipe) {
  const rows = Math.min(Math.max(asked.query.split("\n").length + 1, 8), 20);
  const text = h(
    "textarea.code",
    { id: "query", name: "query", rows, spellcheck: "false", "aria-label": "Query" },
    asked.query,
  );
  const [bindings, made] = [h("div.row"), new Map()];
  const names = () => [...new Set(text.value.match(/(?<=\$)\w+/g))];
  const bind = () =>
    fill(
      bindings,
      names().map((name) => made.get(name) ?? made.set(name, binding(name, asked)).get(name)),
    );
  text.addEventListener("input", bind);
  text.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) text.form.requestSubmit();
  });
  const run = (data) => {
    const given = (kind) =>
      names()
        .filter((name) => data.get(`kind-${name}`) === kind)
        .map((name) => `${name}=${data.get(`value-${name}`)}`);
    go(link("query", { language, recipe, query: text.value, near: given("near"), param: given("param") }));
  };
  return form(
    "form",
    run,
    text,
    h("div.row.actions", bind(), h("button.primary", { id: "run", title: "Ctrl+Enter" }, "Run")),
  );
}

function binding(name, { near, param }) {
  const [kind, value] = Object.hasOwn(param, name)
    ? ["param", param[name]]
    : ["near", Object.hasOwn(near, name) ? near[name] : ""];
  const input = h("input", { id: `value-${name}`, name: `value-${name}`, value, size: 18, "aria-label": `$${name}` });
  return h("div.row.binding", labelled(`$${name}`, select({ name: `kind-${name}` }, KINDS, kind)), input);
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

async function rows(language, { query, near, param }) {
  const parameters = Object.fromEntries(Object.entries(param).map(([name, text]) => [name, parsed(text)]));
  const found = await post(language, {}, { query, near, parameters });
  const match = ([name, keys]) =>
    h(
      "p.faint",
      `$${name} matches ${counted(keys.length, "concept")}`,
      keys.length > 0 && [", with keys such as ", h("code", keys.slice(0, KEYS_SHOWN).join("; "))],
    );
  const numeric = found.columns.map((_, at) => found.rows.some((row) => typeof row[at] === "number") && "number");
  const table = h(
    "table",
    h(
      "thead",
      h(
        "tr",
        found.columns.map((name, at) => h("th", { scope: "col", class: numeric[at] }, name)),
      ),
    ),
    h(
      "tbody",
      found.rows.map((row) =>
        h(
          "tr",
          row.map((value, at) => h("td", { class: numeric[at] }, cell(value))),
        ),
      ),
    ),
  );
  return section(
    found.truncated
      ? `The first ${counted(found.rows.length, "row")}; there are more`
      : counted(found.rows.length, "row"),
    [
      Object.entries(found.near).map(match),
      found.rows.length
        ? h("div.scrolls", { tabindex: 0, role: "region", "aria-label": "Rows" }, table)
        : empty("The query found nothing."),
    ],
  );
}

function cell(value) {
  if (typeof value === "number") return Number.isInteger(value) ? value : Number(value.toPrecision(4));
  return value === null || typeof value === "string" ? value : JSON.stringify(value);
}
