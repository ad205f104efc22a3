"""The command line: each module here adds a few commands to `app`."""

import atexit
import gc
import io
import os
import sys

from knockon.api.cli import asking, building, models, planning, pushing, querying, serving, teaching  # noqa: F401 - they register their commands
from knockon.api.cli.options import app
from knockon.api.cli.output import printable
from knockon.ontology.errors import KnockonError, UsageError

# --help opens with what a new user needs first.
app.registered_commands.sort(key=lambda command: command.callback.__module__ != building.__name__)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    # Questions multiply small matrices, where a pool of threads only gets in the way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)  # looking for garbage on the way out would take a tenth of a question's time
    try:
        app(prog_name="knockon")
    except KnockonError as error:
        print(printable(str(error)), file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        print(printable(f"Could not use {error.filename or 'a file'}: {error.strerror or error}."), file=sys.stderr)
        sys.exit(1)
