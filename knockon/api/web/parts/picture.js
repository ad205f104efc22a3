// A map's picture, as the service drew it, with nodes and arrows that can be chosen; and a panel beside it.

import { button, fill, h } from "../dom.js";
import { SIGN_WORDS } from "../words.js";

const SMALLEST_FIT = 0.66; // below it words are hard to read, so the picture scrolls instead
const ZOOM = 1.25;
const chosenArrows = new Map(); // by address, so that coming back from a document shows the same quotes

/** `describe` has the panel's content for a `node` by name, an `arrow` by number, and `nothing` chosen. */
export function stage(svgText, describe) {
  if (!svgText) return h("section", h("p.notice", "This map is too large to draw here."), describe.nothing());
  const svg = document.adoptNode(new DOMParser().parseFromString(svgText, "image/svg+xml").documentElement);
  const [canvas, panel] = [h("div.canvas.scrolls", svg), h("aside.panel", { "aria-live": "polite" })];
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
  choose(svg.querySelector(`[data-arrow="${chosenArrows.get(address)}"]`));
  const onkeydown = ({ key }) => key === "Escape" && leave();
  return h("div.stage", { onkeydown }, h("div.frame", canvas, zoomButtons(svg, canvas)), panel);
}

function zoomButtons(svg, canvas) {
  const natural = svg.viewBox.baseVal.width;
  Object.assign(svg.style, { width: "100%", minWidth: `${SMALLEST_FIT * natural}px`, maxWidth: `${natural}px` });
  const centre = new ResizeObserver(() => {
    const [focus, frame] = [svg.querySelector("[data-focus]"), canvas].map((one) => one?.getBoundingClientRect());
    if (focus) canvas.scrollLeft += focus.x + focus.width / 2 - frame.x - frame.width / 2;
    centre.disconnect();
  });
  centre.observe(canvas);
  const zoom = (factor) => () => {
    const width = Math.min(Math.max(svg.getBoundingClientRect().width * factor, 200), 3 * natural);
    Object.assign(svg.style, { width: `${width}px`, minWidth: "0", maxWidth: "none" });
  };
  return h(
    "div.zoom",
    button("−", zoom(1 / ZOOM), { "aria-label": "Zoom out" }),
    button("+", zoom(ZOOM), { "aria-label": "Zoom in" }),
  );
}
