// Elements are only ever made here, from strings that stay text: nothing in the page parses HTML.

/** h("p.faint", {title: "…", onclick}, children…). Children that are false or missing are left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** A form that hands its fields to `submit` instead of leaving the page. */
export function form(selector, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(new FormData(event.target));
  };
  return h(selector, { onsubmit, autocomplete: "off" }, children);
}

export function select(attributes, options, chosen) {
  const option = ([value, label]) => h("option", { value, selected: String(value) === chosen }, label);
  return h("select", attributes, options.map(option));
}

/** A titled part of a result; nothing if it has no items. */
export function section(title, items, note) {
  return items.length > 0 && h("section", h("h2", title), note && h("p.faint", note), items);
}
