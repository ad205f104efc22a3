// A map's picture, as the service drew it, with nodes and arrows that can be chosen; and a panel beside it.

import { button, fill, h } from "../dom.js";
import { SIGN_WORDS } from "../words.js";
import { viewport } from "./viewport.js";

const chosenArrows = new Map(); // by address, so that coming back from a document shows the same quotes

/** `describe` has the panel's content for a `node` by name, an `arrow` by number, and `nothing` chosen. */
export function stage(svgText, describe) {
  if (!svgText) return h("section", h("p.notice", "This map is too large to draw here."), describe.nothing());
  const svg = document.adoptNode(new DOMParser().parseFromString(svgText, "image/svg+xml").documentElement);
  const panel = h("aside.panel", { "aria-live": "polite" });
  const address = location.href;
  const shapes = [...svg.querySelectorAll(describe.node ? ".node, .arrow" : ".arrow")];

  function choose(shape, { byKey } = {}) {
    for (const other of shapes) other.classList.toggle("chosen", other === shape);
    const { name, arrow } = shape?.dataset ?? {};
    chosenArrows.set(address, arrow);
    const close = button("×", leave, { class: "close", "aria-label": "Close" });
    fill(panel, shape ? [close, name ? describe.node(name) : describe.arrow(Number(arrow))] : describe.nothing());
    panel.classList.toggle("open", Boolean(shape));
    panel.scrollTop = 0;
    if (byKey) close.focus({ preventScroll: true });
  }

  function leave() {
    svg.querySelector(".chosen")?.focus({ preventScroll: true });
    choose(null);
  }

  for (const shape of shapes) {
    const { name, cause, sign, effect } = shape.dataset;
    Object.assign(shape, { tabIndex: 0, role: "button", ariaLabel: name ?? `${cause} ${SIGN_WORDS[sign]} ${effect}` });
    shape.addEventListener("click", () => choose(shape));
    shape.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      choose(shape, { byKey: true });
    });
  }
  const frame = viewport(svg);
  tracing(frame);
  choose(svg.querySelector(`[data-arrow="${chosenArrows.get(address)}"]`));
  const onkeydown = ({ key }) => key === "Escape" && leave();
  return h("div.stage", { onkeydown }, frame, panel);
}

/** Pointing at a node fades the arrows that do not touch it, so that a crowded map can be followed. */
function tracing(frame) {
  const badges = frame.querySelectorAll(".badge"); // in the arrows' order
  const trace = (name) =>
    frame.querySelectorAll(".arrow").forEach((arrow, at) => {
      const isFaded = Boolean(name) && name !== arrow.dataset.cause && name !== arrow.dataset.effect;
      for (const shape of [arrow, badges[at]]) shape?.classList.toggle("faded", isFaded);
    });
  for (const type of ["pointerover", "focusin"]) {
    frame.addEventListener(type, ({ target }) => trace(target.closest(".node")?.dataset.name));
  }
  for (const type of ["pointerleave", "focusout"]) frame.addEventListener(type, () => trace());
}
