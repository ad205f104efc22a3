"""Reaching Spark, and putting its failures into one sentence."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from knockon.ontology.errors import KnockonError, UsageError

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

# For a session that knockon starts: its own progress and errors take the place of Spark's, and no web page is served.
SETTINGS = {"spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.log.level": "OFF"}
ON_LOOPBACK = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}
_MASTER = re.compile(r"local(\[(\*|[1-9]\d*)(, ?\d+)?\])?|yarn|(spark|k8s)://\S+")
_EXCEPTION = re.compile(r"^(?:: |Caused by: )?(?:\w+\.)*(\w*(?:Error|Exception)): (.+)", re.MULTILINE)


@contextmanager
def spark_context(spark: "str | SparkSession") -> Iterator["SparkContext"]:
    """A session that was given is left running. One that is started for a master is stopped."""
    if isinstance(spark, str) and not _MASTER.fullmatch(spark):
        raise UsageError(f"{spark!r} is not a Spark master; give --spark one like `local[4]` or `spark://HOST:7077`.")
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise KnockonError('This needs Spark; in knockon\'s checkout, run `pip install ".[spark]"`.') from None
    if not isinstance(spark, str):
        if not hasattr(spark, "sparkContext"):
            raise UsageError("Give a master or a classic SparkSession; Spark Connect cannot run knockon's tasks.")
        with plain_failures():
            yield spark.sparkContext
        return
    if SparkSession.getActiveSession():
        raise UsageError("A Spark session is already running; give that as `spark`, in place of a master.")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    settings = SETTINGS | (ON_LOOPBACK if spark.startswith("local") else {})
    with plain_failures():
        session = SparkSession.builder.master(spark).appName("knockon").config(map=dict(settings)).getOrCreate()
        try:
            yield session.sparkContext
        finally:
            session.stop()


@contextmanager
def plain_failures() -> Iterator[None]:
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException) as error:
        raise KnockonError(_explained(str(error))) from error


def _explained(report: str) -> str:
    """Spark's report holds stack traces of Java and of Python, with the cause last."""
    if "JAVA_GATEWAY_EXITED" in report:
        return "Spark did not start; it needs Java 17 or later, on the PATH or in JAVA_HOME, and valid settings."
    kind, cause = (_EXCEPTION.findall(report) or [("", report.partition("\n")[0])])[-1]
    if kind == KnockonError.__name__:
        return cause
    if kind == "ModuleNotFoundError" or "Cannot run program" in report:
        return "An executor has no Python with knockon; install it there, and name that Python in PYSPARK_PYTHON."
    return f"Spark failed ({cause[:300].rstrip('. ')}); the last good graph is whole, so mend that and run again."
