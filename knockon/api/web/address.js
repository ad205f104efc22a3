// The page's whole state is its address: #view?name=value&…

export function here() {
  const [, view, search] = location.hash.match(/^#?([^?]*)\??(.*)$/s);
  return { view: view || "ask", params: new URLSearchParams(search) };
}

/** Lists repeat their name; blanks are left out. */
export function search(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((one) => [name, one]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}

/** The document filters in force, which follow the reader from view to view. */
export function filters(params = here().params) {
  return { since: params.get("since"), until: params.get("until"), where: params.getAll("where") };
}

export function link(view, values = {}) {
  const query = String(search({ ...filters(), ...values }));
  return query ? `#${view}?${query}` : `#${view}`;
}

/** This view, with some values changed. */
export function changed(values) {
  const { view, params } = here();
  const current = Object.fromEntries([...params.keys()].map((name) => [name, params.getAll(name)]));
  return link(view, { ...current, ...values });
}

export function go(address) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}
