// The causes or the effects of one phrase.

import { link } from "../address.js";
import { h, section } from "../dom.js";
import { chain, trendMark } from "../parts/chain.js";
import { matched, undatedNote } from "../parts/matched.js";
import { legend, quotes, tag } from "../parts/quotes.js";
import { empty } from "../parts/states.js";
import { capitalised, counted, joined, moving } from "../words.js";

export function ranking(found, forward) {
  const [noun, { phrase }] = [forward ? "effects" : "causes", found.matched];
  const item = (line) => {
    const other = moving(line.name, line.trend);
    const href = link("ask", forward ? { cause: phrase, effect: other } : { cause: other, effect: phrase });
    const support = joined(counted(line.sources, "source"), line.denials && counted(line.denials, "denial"));
    return h(
      "li",
      h(
        "div.heading",
        h("h3", trendMark(line.trend), " ", h("a", { href }, line.name)),
        line.mirrored && tag("mirrored"),
        h("span.faint", support),
      ),
      line.paraphrases.length > 0 && h("p.faint", `Also: ${line.paraphrases.slice(0, 4).join("; ")}`),
      line.via.length > 0 && chain(line.via),
      quotes(line.evidence, 1),
    );
  };
  const list = found.lines.length
    ? [section(`${capitalised(noun)} of “${phrase}”`, [h("ol.ranking", found.lines.map(item))]), legend()]
    : empty(`The documents name no ${noun} of “${phrase}”.`, "Try broader words, or fewer filters.");
  const map = found.lines.length > 0 && h("p", h("a", { href: link("explore", { phrase }) }, "See it on a map"));
  return h(
    "div.columns",
    h("article", undatedNote(found.undated), list),
    h("aside", section("Read as", [matched(found.matched), map])),
  );
}
