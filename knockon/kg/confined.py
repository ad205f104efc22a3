"""Call a function in a child process with limits on time and memory.

The embedded query engines cannot be limited from inside, and some queries crash them. The child is a bare
interpreter that imports only the function's module: it starts quickly and never runs the caller's script again.
"""

import faulthandler
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from knockon.ontology.errors import KnockonError, UsageError

Result = TypeVar("Result")
MEGABYTE = 2**20
DEFAULT_MEMORY, LARGEST_RESULT = 2048, 64  # megabytes
CHECK_EVERY, GRACE = 0.02, 5  # seconds
ADVICE = "narrow it, or start it from a key"


def memory_limit() -> int:
    """In bytes."""
    setting = os.environ.get("KNOCKON_QUERY_MEMORY") or str(DEFAULT_MEMORY)
    if not setting.isdecimal() or int(setting) < 256:
        raise UsageError(f"KNOCKON_QUERY_MEMORY is {setting!r}; give a number of megabytes, 256 or more.")
    return int(setting) * MEGABYTE


def out_of_memory() -> UsageError:
    megabytes = memory_limit() // MEGABYTE
    return UsageError(f"The query needed more than {megabytes:,} MB (KNOCKON_QUERY_MEMORY); {ADVICE}.")


def confined(function: Callable[..., Result], *arguments: Any, timeout: float) -> Result:
    """The function's result, or the KnockonError that it raised."""
    import psutil

    memory, deadline = memory_limit(), time.monotonic() + timeout
    call = pickle.dumps((function, arguments, timeout))
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment) as child,
        ThreadPoolExecutor(1) as thread,
    ):
        try:
            exchange = thread.submit(child.communicate, call)
            while wait([exchange], CHECK_EVERY).not_done:
                if time.monotonic() > deadline:
                    raise UsageError(f"The query passed its time limit of {timeout:g} s; {ADVICE}.")
                with suppress(psutil.Error):  # it has just ended
                    if psutil.Process(child.pid).memory_info().rss > memory:
                        raise out_of_memory()
        finally:
            child.kill()
    if child.returncode:
        raise UsageError("The query stopped the engine that ran it; write it more simply.")
    outcome = pickle.loads(exchange.result()[0])
    if isinstance(outcome, KnockonError):
        raise outcome
    return outcome


def _serve() -> None:
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever an engine prints must not mix with the reply
    function, arguments, timeout = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(timeout + GRACE, exit=True)  # in case the parent has died
    if sys.platform != "win32":
        import resource

        for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_CORE):  # no byte may be written to a file
            resource.setrlimit(limit, (0, 0))
    try:
        outcome = pickle.dumps(function(*arguments))
        if len(outcome) > LARGEST_RESULT * MEGABYTE:
            raise UsageError(f"The query's result is over {LARGEST_RESULT} MB; ask for fewer rows or columns.")
    except KnockonError as error:
        outcome = pickle.dumps(error)
    reply.write(outcome)
    reply.close()
    os._exit(0)  # closing a store that was only read is wasted time


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    _serve()
