// A document with its mentions marked, opened at one sentence.

import { button, h } from "../dom.js";
import { legend, marked } from "../parts/quotes.js";
import { later, settled } from "../parts/states.js";
import { get } from "../service.js";
import { counted, day, joined } from "../words.js";

const PASSAGE = /^.*?(?:[.!?](?=\s)|\n|$)/s;

export function documentView(params) {
  const view = later(async () => page(await get("document", { key: params.get("key") }), params), "Opening…");
  settled().then(() => {
    view.querySelector(".current")?.focus({ preventScroll: true });
    view.querySelector(".current")?.scrollIntoView({ block: "center" });
  });
  return view;
}

function page({ document: found, mentions }, params) {
  const title = found.title || found.id;
  document.title = joined(title, "knockon");
  const facts = { id: found.id, date: day(found.date), source: found.source, url: address(found.url), ...found.meta };
  const back = history.length > 1 && button("← Back", () => history.back());
  return h(
    "div.columns",
    h(
      "article",
      h("header.titled", back, h("h1", { dir: "auto", title }, title)),
      h("div.text", { dir: "auto" }, text([...found.text], mentions, params)),
    ),
    h(
      "aside",
      h(
        "dl.facts",
        Object.entries(facts).map(([name, value]) => value && [h("dt.faint", name), h("dd", value)]),
      ),
      h("p.faint", `${counted(mentions.length, "mention")} in this document.`),
      legend(""),
    ),
  );
}

/** Only web addresses become links: a document's url could be a script. */
function address(url) {
  return /^https?:\/\//i.test(url) ? h("a", { href: url, rel: "noreferrer", target: "_blank" }, url) : url;
}

function text(characters, mentions, params) {
  const part = (start, end, own = mentions) => marked(characters.slice(start, end), start, own);
  if (!params.has("at")) return part(0);
  const start = Math.max(Number(params.get("at")) || 0, 0);
  const wanted = mentions.filter(({ id }) => id === params.get("mention"));
  const sentence =
    wanted[0]?.sentence ??
    characters
      .slice(start, start + 600)
      .join("")
      .match(PASSAGE)[0];
  const end = start + [...sentence].length;
  return [part(0, start), h("span.current", { tabindex: -1 }, part(start, end, wanted)), part(end)];
}
