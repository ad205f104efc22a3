"""Which document of a file, as it now reads, takes the place of which that the graph has from it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from operator import attrgetter

from knockon.kg.catalogue import Entry


def predecessors(old: list[Entry], read: list[Entry], is_whole: bool, is_same_content: bool) -> dict[Entry, Entry]:
    """New → old, by the surest likeness first. A text whose id has changed is known only in a file read whole."""
    likenesses: list[Callable[[Entry], Hashable]] = [lambda entry: entry, attrgetter("id", "text_hash")]
    if is_whole:  # the same words under another date are another report, unless the file is only read in a new way
        likenesses.append(attrgetter("text_hash") if is_same_content else attrgetter("text_hash", "date"))
    likenesses.append(attrgetter("id"))
    paired: dict[Entry, Entry] = {}
    for likeness in likenesses:
        waiting: dict[Hashable, deque[Entry]] = defaultdict(deque)
        taken = set(paired.values())
        for entry in old:
            if entry not in taken:
                waiting[likeness(entry)].append(entry)
        for entry in read if waiting else ():
            if entry not in paired and (alike := waiting.get(likeness(entry))):
                paired[entry] = alike.popleft()
    return paired
