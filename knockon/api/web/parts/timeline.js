// Quotes over time, as bars: those for above the line, those against below it. A bar filters to its period.

import { changed, filters } from "../address.js";
import { h } from "../dom.js";
import { day } from "../words.js";

const MOST_BARS = 36;
const WIDTHS = [1, 3, 12, 24, 60, 120, 600, 1200, 6000]; // months

const monthOf = (date) => Number(date.slice(0, 4)) * 12 + Number(date.slice(5, 7)) - 1;
const written = (month) =>
  `${String(Math.floor(month / 12)).padStart(4, "0")}-${String((month % 12) + 1).padStart(2, "0")}`;

/** The axis runs over all the dates that were searched, so that silence shows too. */
export function timeline(supporting, against, { first_date, last_date }) {
  const [ups, downs] = [supporting, against].map((all) => all.flatMap(({ date }) => (date ? [monthOf(date)] : [])));
  if (!first_date || ups.length + downs.length < 2) return false;
  const months = [...searched(first_date, last_date), ...ups, ...downs];
  const [first, last] = [Math.min(...months), Math.max(...months)];
  if (first === last) return false;
  const width = WIDTHS.find((months) => (last - first) / months < MOST_BARS);
  const bars = [];
  for (let start = first - (first % width); start <= last; start += width) {
    const within = (all) => all.filter((month) => start <= month && month < start + width).length;
    bars.push({ since: written(start), until: written(start + width - 1), up: within(ups), down: within(downs) });
  }
  const most = { "--ups": Math.max(...bars.map(({ up }) => up)), "--downs": Math.max(...bars.map(({ down }) => down)) };
  const end = (month) => (width < 12 ? day(`${written(month)}-01`).slice(2) : written(month).slice(0, 4));
  const period = { 1: "a month", 3: "a quarter", 12: "a year" }[width] ?? `${width / 12} years`;
  return h(
    "figure.timeline",
    h("div.bars", { style: most }, bars.map(bar)),
    h(
      "figcaption.faint",
      h("span", end(first)),
      h("span", `up to ${Math.max(...Object.values(most))} in ${period}`),
      h("span", end(last)),
    ),
  );
}

function searched(first, last) {
  const limit = (date, month) => (/^\d{4}(-\d\d|$)/.test(date) ? [monthOf(`${date}-${month}`)] : []);
  const { since, until } = filters();
  return [Math.max(monthOf(first), ...limit(since, "01")), Math.min(monthOf(last), ...limit(until, "12"))];
}

function bar({ since, until, up, down }) {
  const title = `${since === until ? since : `${since} to ${until}`}: ${up} for, ${down} against`;
  const attributes = {
    href: changed({ since, until }),
    title,
    "aria-label": title,
    style: { "--up": up, "--down": down },
  };
  return up + down ? h("a", attributes, h("span.up"), h("span.down")) : h("span");
}
