"""The terminal: results on stdout, progress on stderr. Users' text is never taken for markup or control codes."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from knockon.ontology.plain import to_json
from knockon.ontology.progress import Progress

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


def show(*parts: str | tuple[str, str] | Text, indent: int = 0, stderr: bool = False) -> None:
    """One paragraph. A part is plain text, or text with its style."""
    text = Text.assemble(*parts)
    text.plain = printable(text.plain)
    console = Console(stderr=stderr, highlight=False)
    if console.is_terminal:
        console.print(Padding(text, (0, 0, 0, indent), expand=False))
    else:
        print(" " * indent + text.plain, file=console.file)


def show_json(record: Any) -> None:
    print(to_json(record))


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar with the time left for each stage; in a log, a line every tenth of a long stage."""
    from rich import progress as bars

    console = Console(stderr=True)
    columns = "{task.description}", bars.BarColumn(), bars.TaskProgressColumn(), bars.TimeRemainingColumn(), "left"
    display = bars.Progress(
        *columns, console=console, transient=True, speed_estimate_period=300, disable=not console.is_terminal
    )
    logged: dict[str, int] = {}

    def report(stage: str, done: float, total: float) -> None:
        task = next((task for task in display.tasks if task.description == stage), None)
        if task is None:
            display.add_task(stage, total=total)
            return
        display.update(task.id, completed=done, total=total)
        tenths = int(10 * done / (total or 1))
        if not console.is_terminal and (task.elapsed or 0) > 10 and tenths > logged.get(stage, 0):
            logged[stage] = tenths
            show(f"{stage}: {task.percentage:.0f}%, {task.time_remaining or 0:.0f} s left", stderr=True)

    with display:
        yield report
