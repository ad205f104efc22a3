// Calls to the service. A failure is an Error with the service's own sentence, and its `status` if it answered.

import { search } from "./address.js";

export async function request(route, values = {}, options = {}) {
  // Unlike the page's own address, its origin never holds a password, which fetch would refuse.
  const address = new URL(`${route}?${search(values)}`, location.origin + location.pathname);
  const response = await fetch(address, options).catch(() => {
    throw new Error("The service does not answer; check that it is still running.");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  throw Object.assign(new Error(problem.detail), { status: response.status });
}

export async function get(route, values) {
  return (await request(route, values)).json();
}

export function asJson(body) {
  return { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
}

export async function post(route, values, body) {
  return (await request(route, values, asJson(body))).json();
}

const remembered = new Map();

/** For what changes only when the graph is rebuilt. */
export function getOnce(route) {
  if (!remembered.has(route)) {
    remembered.set(route, get(route));
    remembered.get(route).catch(() => remembered.delete(route));
  }
  return remembered.get(route);
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
