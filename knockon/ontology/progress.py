"""How long jobs report their progress."""

from collections.abc import Callable

Progress = Callable[[str, float, float], None]  # the stage, work done, work in all


def silent(stage: str, done: float, total: float) -> None:
    """Report nothing."""
