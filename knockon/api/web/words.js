// Numbers, dates and signs in words.

export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function day(date) {
  const style = { day: "numeric", month: "short", year: "numeric", timeZone: "UTC" };
  return date && new Date(date).toLocaleDateString("en-GB", style);
}

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function joined(...parts) {
  return parts.filter(Boolean).join(" · ");
}

export const SIGNS = { 1: "+", "-1": "−", 0: "?" };
export const SIGN_WORDS = { 1: "raises", "-1": "lowers", 0: "affects" };
export const TRENDS = { 1: "↑", "-1": "↓", 0: "~" };
export const TREND_WORDS = { 1: "up", "-1": "down", 0: "no one direction" };

/** A concept as a phrase that moves one way. */
export function moving(name, trend) {
  return trend < 0 ? `less ${name}` : name;
}
