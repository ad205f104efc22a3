// Sentences as evidence: cause and effect marked, and where they come from.

import { link } from "../address.js";
import { button, h } from "../dom.js";
import { day, joined } from "../words.js";

const SHORT_ID = 8;
const MORE = 20;
const MENDS = ["--reject", "--reverse"];
const NOTES = {
  hedged: "The sentence says that this may happen.",
  denied: "The sentence says that this does not happen.",
  mirrored: "The sentence speaks of the cause moving the other way.",
};

/** Text from offset `first`, with the mentions' spans marked. Offsets count code points, unlike strings here. */
export function marked(characters, first, mentions) {
  const spans = mentions.flatMap((mention) => ["cause", "effect"].map((role) => ({ role, ...mention[role] })));
  const inside = (offset) => Math.min(Math.max(offset - first, 0), characters.length);
  const cuts = new Set([0, characters.length, ...spans.flatMap(({ start, end }) => [inside(start), inside(end)])]);
  return [...cuts]
    .sort((a, b) => a - b)
    .map((cut, at, all) => {
      const text = characters.slice(cut, all[at + 1]).join("");
      const role = spans.find(({ start, end }) => start <= first + cut && first + cut < end)?.role;
      return role && text ? h(`mark.${role}`, { title: role }, text) : text;
    });
}

export function tag(note, title = NOTES[note]) {
  return h("span.tag", { title }, note);
}

function cited(place, start, content, ...notes) {
  const href = link("document", { key: place.document_key, at: start, mention: place.id });
  const details = joined(place.page && `page ${place.page}`, day(place.date));
  const file = place.file && !place.document.includes(place.file) ? `${place.file}: ` : "";
  return h(
    "figure.quote",
    h("blockquote", { dir: "auto" }, h("a", { href }, content)),
    h("figcaption.faint", h("cite", place.title || file + place.document), details && h("span", details), notes),
  );
}

export function quote(mention) {
  return cited(
    mention,
    mention.sentence_start,
    marked([...mention.sentence], mention.sentence_start, [mention]),
    mention.stance !== "asserted" && tag(mention.stance),
    mention.mirrored && tag("mirrored"),
    mention.correction && tag("corrected", `An analyst’s correction: ${mention.correction}.`),
    mention.terms && tag("your terms", `Read by these terms: ${mention.terms}.`),
    mending(mention),
  );
}

/** The mention's id, which opens to the commands that correct it. The page itself never changes a graph. */
function mending({ id, correction }) {
  const short = id.slice(0, SHORT_ID);
  const options = [...MENDS, ...(correction ? ["--undo"] : [])];
  return h(
    "details.mend",
    h("summary", { title: "Wrong? Correct it." }, `#${short}`),
    options.map((option) => h("code", `knockon correct ${short} ${option}`)),
  );
}

export function passage(found) {
  return cited(found, found.start, found.text);
}

/** The first few, and a button for more. */
export function quotes(mentions, shown = 5) {
  const rest = mentions.slice(shown);
  const more = ({ target }) => {
    const next = quotes(rest, MORE);
    target.replaceWith(...next);
    next[0].querySelector("a").focus({ preventScroll: true });
  };
  const label = `Show ${Math.min(rest.length, MORE)} more`;
  return [...mentions.slice(0, shown).map(quote), ...(rest.length ? [button(label, more, { class: "quiet" })] : [])];
}

export function legend(hint = "Click a quote to see it in place.") {
  return h("p.legend.faint", h("mark.cause", "cause"), " ", h("mark.effect", "effect"), " ", hint);
}
