"""Which rows a server holds, as digests kept in its KnockonLedger nodes.

A page is added in the transaction that writes its rows, so the ledger is exact wherever a push was stopped.
It holds hashes only: the words of a removed document do not linger in it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from knockon.kg.source import Ids

Entries = NDArray[np.void]
Mask = NDArray[np.bool_]
# The numbers of an edge's two keys, or of a node's key and 0; the sign that tells INFLUENCES apart; all of the row.
ENTRY = np.dtype([("start", "<i8"), ("finish", "<i8"), ("sign", "i1"), ("digest", "<u8")])
REMOVED = 0  # as a digest
ENTRIES_PER_PAGE = 100_000
SPARE_PAGES = 100


class Ledger:
    """One kind of node or edge, as it stood when the push began."""

    def __init__(self, pages: Sequence[bytes]) -> None:
        self._log = np.frombuffer(b"".join(pages), ENTRY)[::-1]  # the newest first
        identities, latest = np.unique(_identities(self._log), return_index=True)
        digests = self._log["digest"][latest]
        held = digests != REMOVED
        self._at, self._identities, self._digests = latest[held], identities[held], digests[held]
        self._wanted = np.zeros(len(self), bool)
        self.is_untidy = len(self._log) > 2 * len(self) + 1000 or len(pages) > len(self) // 1000 + SPARE_PAGES

    def __len__(self) -> int:
        return len(self._at)

    def compare(self, entries: Entries) -> tuple[Mask, Mask]:
        """Which of these are new, and which are held with other values. All of them are noted as still wanted."""
        if not len(self):
            return np.ones(len(entries), bool), np.zeros(len(entries), bool)
        identities = _identities(entries)
        at = np.searchsorted(self._identities, identities).clip(max=len(self) - 1)
        held = self._identities[at] == identities
        self._wanted[at[held]] = True
        return ~held, held & (self._digests[at] != entries["digest"])

    def unwanted(self) -> Entries:
        """What was never compared, marked as removed."""
        entries = self._log[self._at[~self._wanted]]
        entries["digest"] = REMOVED
        return entries

    def pages(self) -> list[bytes]:
        firsts = range(0, len(self), ENTRIES_PER_PAGE)
        return [self._log[self._at[first : first + ENTRIES_PER_PAGE]].tobytes() for first in firsts]


def _identities(entries: Entries) -> Ids:
    return entries["start"] + entries["finish"] * 0x2545F4914F6CDD1D + entries["sign"]  # it may wrap round
