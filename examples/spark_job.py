"""Build a graph on a cluster: spark-submit --master MASTER examples/spark_job.py GRAPH PATH…"""

import sys

from pyspark.sql import SparkSession

from knockon import CausalGraph

graph, *paths = sys.argv[1:]
with SparkSession.builder.appName("knockon").getOrCreate() as spark:
    report = CausalGraph(graph).build(paths, spark=spark)
print(f"{report.added:,} documents added, {report.skipped:,} skipped; the graph has {report.mentions:,} mentions.")
