// A text box that suggests the graph's own phrases.

import { fill, h } from "../dom.js";
import { get } from "../service.js";

const PAUSE = 90; // milliseconds without typing
const LAST_PHRASE = /(?:[^;\s][^;]*)?$/; // semicolons set several apart

export function phraseBox(name, label, value, placeholder) {
  const list = h("ul.suggestions", { id: `${name}-options`, role: "listbox", "aria-label": label, hidden: true });
  const roles = { role: "combobox", "aria-label": label, "aria-autocomplete": "list", "aria-controls": list.id };
  const input = h("input", { id: name, name, value, placeholder, maxlength: 1000, spellcheck: "false", ...roles });
  let [phrases, active, timer, turn] = [[], -1, 0, 0];

  function show(found) {
    phrases = found.map(({ phrase }) => phrase);
    const option = ({ phrase, mentions }, at) =>
      h(
        "li",
        { id: `${list.id}-${at}`, role: "option", onclick: () => choose(at) },
        h("span", phrase),
        h("span.faint", { title: "mentions" }, mentions.toLocaleString("en")),
      );
    fill(list, found.map(option)).hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function activate(at) {
    active = at;
    for (const [position, option] of [...list.children].entries()) option.ariaSelected = String(position === at);
    input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
  }

  function close() {
    clearTimeout(timer);
    turn += 1;
    show([]);
  }

  function choose(at) {
    input.value = input.value.replace(LAST_PHRASE, () => phrases[at]);
    close();
  }

  async function suggest() {
    const mine = ++turn;
    const found = await get("suggest", { text: input.value.match(LAST_PHRASE)[0] || " " }).catch(() => []);
    if (mine === turn) show(found);
  }

  input.addEventListener("input", () => {
    clearTimeout(timer);
    activate(-1);
    timer = setTimeout(suggest, PAUSE);
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && phrases.length) {
      event.preventDefault();
      activate((Math.max(active, step > 0 ? -1 : 0) + step + phrases.length) % phrases.length);
    } else if (active >= 0 && (event.key === "Enter" || event.key === "Tab")) {
      if (event.key === "Enter") event.preventDefault();
      choose(active);
    } else if (event.key === "Escape" || event.key === "Enter") close();
  });
  input.addEventListener("blur", close);
  list.addEventListener("mousedown", (event) => event.preventDefault()); // keeps the focus in the box
  close();
  return h(`div.phrase-box.${name}`, input, list);
}
