"""Word lists, kept as text files beside this one. `#` starts a comment."""

from functools import cache
from importlib.resources import files


@cache
def word_lines(name: str) -> tuple[str, ...]:
    lines = files(__name__).joinpath(f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(content for line in lines if (content := line.partition("#")[0].strip()))


@cache
def word_set(name: str) -> frozenset[str]:
    return frozenset(word for line in word_lines(name) for word in line.split())
