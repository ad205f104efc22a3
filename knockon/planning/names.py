"""Names that stay apart, whatever a format does to them."""

from collections.abc import Callable, Iterable, Iterator


def distinct(
    names: Iterable[str], identity: Callable[[str], str] = str.casefold, reserved: Iterable[str] = ()
) -> Iterator[str]:
    """Each name, with a number after it if an earlier one has the same `identity`."""
    taken = set(map(identity, reserved))
    for name in names:
        given, number = name, 1
        while identity(given) in taken:
            number += 1
            given = f"{name} ({number})"
        taken.add(identity(given))
        yield given
