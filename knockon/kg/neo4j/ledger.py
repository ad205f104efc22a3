"""Which rows a server holds, as digests kept in its KnockonLedger nodes.

A page is added in the transaction that writes its rows, so the ledger is exact wherever a push was stopped.
It holds hashes only: the words of a removed document do not linger in it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Ids

Entries = NDArray[np.void]
# The numbers of an edge's two keys, or of a node's key and 0; the sign that tells INFLUENCES apart; all of the row.
ENTRY = np.dtype([("start", "<i8"), ("finish", "<i8"), ("sign", "i1"), ("digest", "<u8")])
REMOVED = 0  # as a digest
ENTRIES_PER_PAGE = 100_000
SPARE_PAGES = 100


class Ledger:
    """One kind of node or edge, as it stood when the push began."""

    def __init__(self, pages: Sequence[bytes]) -> None:
        newest_first = np.frombuffer(b"".join(pages), ENTRY)[::-1]
        identities, latest = np.unique(_identities(newest_first), return_index=True)
        held = newest_first["digest"][latest] != REMOVED
        self.entries, self._identities = newest_first[latest[held]], identities[held]
        self._wanted = np.zeros(len(self.entries), bool)
        self.is_untidy = len(newest_first) > 2 * len(self) + 1000 or len(pages) > len(self) // 1000 + SPARE_PAGES

    def __len__(self) -> int:
        return len(self.entries)

    def changed(self, entries: Entries) -> NDArray[np.bool_]:
        """Which of these are new or different. All of them are noted as still wanted."""
        if not len(self):
            return np.ones(len(entries), bool)
        identities = _identities(entries)
        at = np.searchsorted(self._identities, identities).clip(max=len(self) - 1)
        held = self._identities[at] == identities
        self._wanted[at[held]] = True
        return ~held | (self.entries["digest"][at] != entries["digest"])

    def unwanted(self) -> Entries:
        """What `changed` was never asked about, marked as removed."""
        entries = self.entries[~self._wanted]
        entries["digest"] = REMOVED
        return entries

    def pages(self) -> list[bytes]:
        return [self.entries[at : at + ENTRIES_PER_PAGE].tobytes() for at in range(0, len(self), ENTRIES_PER_PAGE)]


def _identities(entries: Entries) -> Ids:
    return entries["start"] + entries["finish"] * 0x2545F4914F6CDD1D + entries["sign"]  # it may wrap round
