// An answer: the verdict, its quotes and chains, and the figures behind it.

import { changed, here, link } from "../address.js";
import { h, section } from "../dom.js";
import { route } from "../parts/chain.js";
import { matched, undatedNote } from "../parts/matched.js";
import { legend, passage, quotes } from "../parts/quotes.js";
import { later } from "../parts/states.js";
import { timeline } from "../parts/timeline.js";
import { getOnce } from "../service.js";
import { capitalised, counted } from "../words.js";

const MARKS = { yes: "✓", no: "✕", unknown: "?" };
const LONGEST_CHAIN = "4";
export const MOST_QUOTES = 1000;

/** `whole` promises the same answer with all its quotes. */
export function answer(found, whole) {
  const [headline, sentence] = found.summary.split(/: (.*)/s);
  const cited = evidence(found, whole).filter(Boolean);
  return h(
    "div.columns",
    h(
      "article",
      h(
        `div.verdict.${found.verdict}`,
        { role: "status" },
        h("span.badge", { "aria-hidden": "true" }, MARKS[found.verdict]),
        h("div", h("h2", headline), h("p", capitalised(sentence ?? ""))),
      ),
      undatedNote(found.undated),
      found.verdict === "unknown" && nextStep(found),
      cited,
      cited.length > 0 && legend(),
    ),
    h(
      "aside",
      figures(found, whole),
      later(() => overTime(whole), ""),
      section("Read as", found.matched.map(matched)),
      onward(found),
    ),
  );
}

function evidence(found, whole) {
  const rest = (side) => later(async () => quotes((await whole)[side].slice(found[side].length), 0), "");
  const all = (side) => (found[side].length ? [quotes(found[side]), rest(side)] : []);
  const support = `For: ${counted(found.count, "mention")} from ${counted(found.sources, "source")}`;
  const sides = [section(support, all("evidence")), section("Against", all("against"))];
  const chains = found.paths.map((path, at) => route(path, found.indirect && at === 0));
  if (found.indirect) return [section("Chains", chains), ...sides];
  if (found.verdict === "no") return [...sides.reverse(), section("Chains in its favour", chains)];
  if (found.verdict === "yes")
    return [...sides, section("Also through", chains), section("The reverse is also stated", quotes(found.reverse, 1))];
  return [
    ...sides,
    section("The reverse", quotes(found.reverse)),
    section("An effect with no direction given", quotes(found.undirected)),
    section("Chains too weak to go by", chains),
    section("Nearest claims", quotes(found.nearest), "They do not answer the question."),
    section("Both phrases occur here", found.passages.map(passage), "No such link was extracted; judge for yourself."),
  ];
}

function nextStep({ matched }) {
  const strange = matched.filter(({ matches }) => !matches.length).map(({ phrase }) => `“${phrase}”`);
  if (strange.length)
    return h("p.further", `They name no cause or effect like ${strange.join(" or ")}; try other words.`);
  const further = h("a", { href: changed({ hops: LONGEST_CHAIN }) }, `Look for chains of up to ${LONGEST_CHAIN} steps`);
  return here().params.get("hops") !== LONGEST_CHAIN && h("p.further", further);
}

function figures(found, whole) {
  const sentences = (side) =>
    later(async () => {
      const length = (await whole.catch(() => null))?.[side].length;
      return length === MOST_QUOTES ? `${length - 1}+` : (length ?? "?");
    }, "");
  const figure = (value, name, title) => h("div", { title }, h("dt.faint", name), h("dd", value));
  return h(
    "dl.figures",
    figure(sentences("evidence"), "for", "Distinct sentences that support it"),
    figure(sentences("against"), "against", "Distinct sentences that deny it or state the opposite"),
    figure(...counted(found.path_count, "chain").split(" "), "Indirect routes that agree"),
    figure(found.score.toFixed(2), "score", "From 0 to 1; ranks all questions"),
  );
}

async function overTime(whole) {
  const [found, info] = await Promise.all([whole, getOnce("info")]);
  const chart = timeline(found.evidence, found.against, info);
  const note = found.against.length > 0 && h("p.faint", "Those against hang below the line.");
  return chart && section("Mentions over time", [chart, note]);
}

function onward({ cause, effect }) {
  const item = (href, label) => h("li", h("a", { href }, label));
  return section("Go on", [
    h(
      "ul.onward",
      item(link("ask", { cause }), `Effects of ${cause}`),
      item(link("ask", { effect }), `Causes of ${effect}`),
      item(link("explore", { phrase: [cause, effect] }), "Map them both"),
    ),
  ]);
}
