"""Call a function in a child process with limits on time and memory.

The embedded query engines cannot be limited from inside, and some queries crash them. The child is a bare
interpreter that imports only the function's module: it starts quickly and never runs the caller's script again.
One that did well waits a little for the next query, since starting and opening a store take longer than most.
"""

import atexit
import faulthandler
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeVar

from knockon.ontology.errors import KnockonError, UsageError

Result = TypeVar("Result")
MEGABYTE = 2**20
DEFAULT_MEMORY, LARGEST_RESULT = 2048, 64  # megabytes
CHECK_EVERY, GRACE, WAITING = 0.02, 5, 30  # seconds
KEPT_SHARE = 0.25  # of the memory limit; a child that holds more would leave too little for the next query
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


def confined(function: Callable[..., Result], store: str, *arguments: Any, timeout: float) -> Result:
    """The function's result, or the KnockonError that it raised. A child only ever gets one `store`."""
    kind = store, memory_limit(), os.getpid()  # a forked process must not share its parent's children
    child = _take_waiting(kind) or _Child(kind)
    try:
        result = child.call(pickle.dumps((function, (store, *arguments), timeout)), timeout)
    except BaseException:
        child.end()
        raise
    if child.memory() > KEPT_SHARE * memory_limit():
        child.end()
    else:
        with _lock:
            _waiting[child] = time.monotonic()
    return result


class _Child:
    def __init__(self, kind: object) -> None:
        self.kind = kind
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        self.process: Any = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
        )

    def call(self, request: bytes, timeout: float) -> Any:
        deadline = time.monotonic() + timeout
        with ThreadPoolExecutor(1) as thread:
            exchange = thread.submit(self._exchange, request)
            try:
                while wait([exchange], CHECK_EVERY).not_done:
                    if time.monotonic() > deadline:
                        raise UsageError(f"The query passed its time limit of {timeout:g} s; {ADVICE}.")
                    if self.memory() > memory_limit():
                        raise out_of_memory()
            finally:
                if not exchange.done():
                    self.process.kill()
        if isinstance(outcome := exchange.result(), KnockonError):
            raise outcome
        return outcome

    def memory(self) -> int:
        import psutil

        with suppress(psutil.Error):  # it has just ended
            return psutil.Process(self.process.pid).memory_info().rss
        return 0

    def end(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()

    def _exchange(self, request: bytes) -> Any:
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
            return pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            return UsageError("The query stopped the engine that ran it; write it more simply.")


_waiting: dict[_Child, float] = {}  # since when
_lock = threading.Lock()


@atexit.register
def end_waiting() -> None:
    """So that no child holds a store's files."""
    with _lock:
        while _waiting:
            _waiting.popitem()[0].end()


def _take_waiting(kind: object) -> _Child | None:
    with _lock:
        for child, since in list(_waiting.items()):
            if time.monotonic() > since + WAITING or child.process.poll() is not None:
                del _waiting[child]
                child.end()
        if found := next((child for child in reversed(_waiting) if child.kind == kind), None):
            del _waiting[found]
        return found


def _serve() -> None:
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever an engine prints must not mix with the reply
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and is the parent's to act on
    if sys.platform != "win32":
        import resource

        for limit in (resource.RLIMIT_FSIZE, resource.RLIMIT_CORE):  # no byte may be written to a file
            resource.setrlimit(limit, (0, 0))
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        function, arguments, timeout = pickle.load(sys.stdin.buffer)
        faulthandler.dump_traceback_later(timeout + GRACE, exit=True)  # in case the parent has died
        reply.write(_outcome(function, arguments))
        reply.flush()
        faulthandler.dump_traceback_later(WAITING + GRACE, exit=True)  # it lets go of the store's files
    os._exit(0)  # closing a store that was only read is wasted time


def _outcome(function: Callable[..., object], arguments: tuple[object, ...]) -> bytes:
    try:
        outcome = pickle.dumps(function(*arguments))
        if len(outcome) > LARGEST_RESULT * MEGABYTE:
            raise UsageError(f"The query's result is over {LARGEST_RESULT} MB; ask for fewer rows or columns.")
    except KnockonError as error:
        return pickle.dumps(error)
    return outcome


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    _serve()
