"""Tell the line breaks of hard-wrapped prose from those that end a heading, a bullet or a paragraph.

Some breaks plainly fall inside a sentence, and the lengths of their lines show how wide the text is wrapped. A
doubtful break nearby is a wrap too if the next word would not have fitted in that width.
"""

import re
from bisect import bisect_left
from itertools import pairwise

from knockon.ontology.words import word_set

BULLET = re.compile(r"\s*(?:[-*+•▪◦‣·–>]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))\s+")

NARROWEST_WRAP, WIDEST_WRAP = 12, 170
USUAL_WRAP, LONGEST_HEADLINE = 45, 68  # for a line with no plain wrap near it
FULL = 0.8  # of the width: in a proportional font, full lines differ in length
SAMPLES, REACH = 4, 60  # the width is that of so many plain wraps on each side, within so many lines

_FINISHED = re.compile(r"[.!?…][\"'”’)\]]*$")
_ABBREVIATED = re.compile(r"(?:\b(?:\w\.\w|[A-Z][a-z]{0,3}|etc|vs|al)\.|[!?.][\"'”’)\]]+)$")
_LOWER_CASE_WORD = re.compile(r"[(\"“‘]?[a-zà-ÿ]+(?![\w]*[A-Z])")  # not iPhone or mRNA
_DANGLING = re.compile(r"(?:[,(/]|\w[-–—]|\b(?:an?|the|of|and|or|than|its|their|whose|between|Mrs?\.|Ms\.|Dr\.))$")
_BULLET_LOOK_ALIKE = re.compile(r"[-–] [a-z]|(?!1\b)\d{1,2}[.)] ")


def unwrapped(text: str) -> str:
    """Turn each line break inside a paragraph into a space, so that no offset moves."""
    written = text.replace("\r\n", " \n").replace("\r", "\n").replace("\f", "\n").split("\n")
    lines = [line.strip() for line in written]
    breaks = [at for at, (line, following) in enumerate(pairwise(lines)) if line and following]
    plain = [at for at in breaks if _is_plain_wrap(lines[at], lines[at + 1])]
    ends, first = ["\n"] * (len(lines) - 1) + [""], 0
    for at in breaks:
        if ends[at - 1] != " ":
            first = at
        middle = bisect_left(plain, at)
        near = plain[max(0, middle - SAMPLES) : middle + SAMPLES]
        width = max((len(lines[other]) for other in near if abs(other - at) <= REACH), default=0)
        if _runs_on(lines, first, at, width):
            ends[at] = " "
    return "".join(line + end for line, end in zip(written, ends, strict=True))


def _is_plain_wrap(line: str, following: str) -> bool:
    is_open = len(line) > LONGEST_HEADLINE and line.rsplit(maxsplit=1)[-1] in word_set("function")
    return (
        NARROWEST_WRAP <= len(line) <= WIDEST_WRAP
        and (is_open or _dangles(line) or (line[-1] not in ".:" and bool(_LOWER_CASE_WORD.match(following))))
        and _needed(line, following) >= FULL * len(following)
        and not BULLET.match(following)
    )


def _runs_on(lines: list[str], first: int, at: int, width: int) -> bool:
    """Whether the paragraph that starts at line `first` goes on past line `at`. `width` is 0 where nothing shows it."""
    line, following = lines[at], lines[at + 1]
    if line.startswith("#") or line[-1] in "=|" or not any(map(str.isalnum, line)):
        return False
    is_finished = _FINISHED.search(line[-9:]) and not _dangles(line)
    if not width and not is_finished and _may_be_lone_wrap(line, following):
        width = max(len(line), USUAL_WRAP)
    is_full = _is_full(line, following, width)
    if BULLET.match(following):
        is_in_list = BULLET.match(lines[first]) or BULLET.match("".join(lines[at + 2 : at + 3]))
        is_open = not is_finished and line[-1] not in ":;"
        return is_full and is_open and not is_in_list and bool(_BULLET_LOOK_ALIKE.match(following))
    goes_on = bool(_LOWER_CASE_WORD.match(following))
    if is_finished:  # or the stop is an abbreviation's, which the splitter will know
        return is_full or (goes_on and bool(_ABBREVIATED.search(line[-9:])))
    if line[-1] == ":":
        return is_full and (goes_on or following[0] in '"“‘')
    if _dangles(line):
        return line[-1] != "," or goes_on or is_full or len(line.split(maxsplit=4)) > 4  # not "Dear Ms Lee,"
    if goes_on:
        words = len(line.split(maxsplit=6))
        is_listed = first == at and line[0].islower() and words < 6 and not _FINISHED.search(following[-9:])
        return not is_listed and (is_full or words > 2)
    opens_sentence = first == at or _FINISHED.search(lines[at - 1][-9:])
    return is_full and not (opens_sentence and _is_heading(line, following, width))


def _is_heading(line: str, following: str, width: int) -> bool:
    """Of a line that starts a sentence and happens to be about full."""
    function, words, opener = word_set("function"), line.split(), following.split(maxsplit=1)[0]
    if line.isupper():
        return not following.isupper()
    if opener.istitle() and opener != "I" and opener.lower() in function - {"may"}:
        return True
    if words[-1] in function or not opener[0].isalpha():
        return opener.startswith(("--", "==", "|"))
    is_title_case = not any(word[0].islower() and word not in function for word in words)
    return is_title_case and (len(words) > 6 or _needed(line, following) <= width)


def _may_be_lone_wrap(line: str, following: str) -> bool:
    """It is prose, and no headline over a short paragraph."""
    if len(line) > WIDEST_WRAP or not (". " in line or _FINISHED.search(following[-9:])):
        return False
    last = line.split()[-1]
    is_open = not last.islower() or last in word_set("function") or not following[0].isalpha()
    return is_open or len(line) > LONGEST_HEADLINE or "," in line or ". " in line


def _is_full(line: str, following: str, width: int) -> bool:
    longest = width * 1.2 + 12
    return width > 0 and max(len(line), len(following)) <= longest and _needed(line, following) >= FULL * width


def _needed(line: str, following: str) -> int:
    """The width in which the next word would have fitted."""
    return len(line) + 1 + len(following[:WIDEST_WRAP].split(maxsplit=1)[0])


def _dangles(line: str) -> bool:
    """It ends as no heading or sentence does."""
    ending = line[-9:]
    return bool(_DANGLING.search(ending.lower() if len(line) > 30 and line.isupper() else ending))
