// A picture in a frame, to zoom and to drag.

import { button, h } from "../dom.js";

const SMALLEST_FIT = 0.6; // below it words are hard to read, so the picture starts larger than its frame
const ZOOM = 1.25;
const LEAST_DRAG = 4; // pixels; less is a click

export function viewport(svg) {
  const canvas = h("div.canvas.scrolls", svg);
  const natural = svg.viewBox.baseVal.width;
  Object.assign(svg.style, { width: "100%", minWidth: `${SMALLEST_FIT * natural}px`, maxWidth: `${natural}px` });
  const shown = new ResizeObserver(() => (centre(canvas), shown.disconnect()));
  shown.observe(canvas);
  draggable(canvas);

  function resize(width) {
    const middle = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    Object.assign(svg.style, { width: `${Math.min(width, 3 * natural)}px`, minWidth: "0", maxWidth: "none" });
    canvas.scrollLeft = middle * canvas.scrollWidth - canvas.clientWidth / 2;
  }

  const zoom = (factor) => () => resize(Math.max(svg.getBoundingClientRect().width * factor, 200));
  const buttons = [
    button("Fit", () => resize(Math.min(canvas.clientWidth, natural)), { title: "Show the whole map" }),
    button("−", zoom(1 / ZOOM), { "aria-label": "Zoom out" }),
    button("+", zoom(ZOOM), { "aria-label": "Zoom in" }),
  ];
  return h("div.frame", canvas, h("div.zoom", buttons));
}

function centre(canvas) {
  const [focus, frame] = [canvas.querySelector("[data-focus]"), canvas].map((one) => one?.getBoundingClientRect());
  if (focus) canvas.scrollLeft += focus.x + focus.width / 2 - frame.x - frame.width / 2;
}

/** For a mouse; a finger scrolls it anyway. Once the frame has the pointer, letting go clicks no shape. */
function draggable(canvas) {
  let from = null;
  canvas.addEventListener("pointerdown", ({ pointerType, target, clientX }) => {
    from = pointerType === "mouse" && target.closest("svg") ? { x: clientX, left: canvas.scrollLeft } : null;
  });
  canvas.addEventListener("pointermove", ({ buttons, clientX, pointerId }) => {
    if (buttons !== 1) from = null;
    if (!from || Math.abs(clientX - from.x) < LEAST_DRAG) return;
    canvas.setPointerCapture(pointerId);
    canvas.scrollLeft = from.left + from.x - clientX;
  });
}
